package prfruntime.lock;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import prfruntime.file.Key;

/** One lock: what it is, and who has it. The lock itself guards the fields of an exclusive hold. */
final class LockState extends LockHistory {
    static final AtomicIntegerFieldUpdater<LockState> READERS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "readers");
    static final AtomicIntegerFieldUpdater<LockState> WAITERS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "waiters");
    static final AtomicIntegerFieldUpdater<LockState> PINS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "pins");

    /** How its name begins: AQS, STAMP, LOCK, MON or CHM. */
    final String family;
    final String type;
    final boolean isReentrant;
    /** The point that created it, or null. */
    String creation;
    int creationStack = Key.NONE;
    /** Its key, once it has one of its own. */
    int key = Key.NONE;

    /** The number of the thread that holds it exclusively, or 0. */
    int owner;
    int depth;
    /** The holders of a read lock, other than its busy readers, or of a custom lock. */
    volatile int readers;
    /** It was seen to have two at once. */
    boolean wasShared;
    /** The threads that found it taken and still wait. */
    volatile int waiters;
    /** When it will have made up for the time spent on its stacks; 0 at first. */
    long walksPaidAt;

    /** The two sides of a read-write lock. Any other lock has only the first. */
    LockAccount main, read;
    /** A bit for each view that leads here. */
    int views;

    /** The waits and permits that must find it again when they end. */
    volatile int pins;
    /** It was used since the last sweep. */
    boolean isRecent = true;
    private int lastSweep;
    private boolean isIdle;

    LockState(String family, String type, boolean isReentrant) {
        this.family = family;
        this.type = type;
        this.isReentrant = isReentrant;
    }

    /** A sweep gets one answer for the lock and all its views, so that they stay or go together. */
    boolean isIdle(int sweep) {
        if (sweep != lastSweep) {
            lastSweep = sweep;
            isIdle = !isRecent && key == Key.NONE && (owner | readers | waiters | pins) == 0;
            isRecent = false;
        }
        return isIdle;
    }

    /** For a thread that has got the lock, and so knows that the last writer's release was not seen. */
    void forgetOwner() {
        owner = 0;
        exclusive.isOpen = false;
    }

    boolean hasReaders() {
        return readers > 0 || hasBusyReader();
    }

    void take(LockThread holder, String point, long now, int times) {
        owner = holder.number;
        depth = times;
        exclusive.set(holder, point, now);
        exclusive.isOpen = true;
    }

    /** Gives the length of the hold. */
    long giveUp(long now) {
        owner = 0;
        noteEnd(exclusive, now);
        return now - exclusive.start;
    }
}
