package prfruntime.lock;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import prfruntime.file.Key;

/**
 * What a lock is and who holds it. The two sides of a read-write lock have one state.
 * The lock itself guards the fields of an exclusive hold.
 */
final class LockState extends HoldHistory {
    static final AtomicIntegerFieldUpdater<LockState> READERS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "readers");
    static final AtomicIntegerFieldUpdater<LockState> WAITERS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "waiters");
    static final AtomicIntegerFieldUpdater<LockState> PINS =
        AtomicIntegerFieldUpdater.newUpdater(LockState.class, "pins");

    /** The beginning of the lock's name: AQS, STAMP, LOCK, MON or CHM. */
    final String family;
    final String type;
    final boolean isReentrant;
    /** The point that created the lock, or null. */
    String creation;
    int creationStack = Key.NONE;
    /** The lock's key in the trace, once it has one of its own. */
    int key = Key.NONE;

    /** The number of the thread that holds the lock exclusively, or 0. */
    int owner;
    int depth;
    /** How many threads hold a custom lock or a read lock. Busy readers are in the history instead. */
    volatile int readers;
    /** The lock was seen to have two holders at once. */
    boolean wasShared;
    /** How many threads found the lock taken and still wait. */
    volatile int waiters;
    /** The time until which stack walks have used up their budget, or 0; see {@link Stacks}. */
    long walkBudgetUsedUntil;

    /** The two sides of a read-write lock. Any other lock has only the first. */
    ProfiledLock main, read;
    /** A bit for each view, such as the read lock, that the index has linked to this lock. */
    int views;

    /** How many waits and permits must find the lock in the index again when they end. */
    volatile int pins;
    /** The lock was used since the last sweep. */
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

    /** A reader has got the lock, so the last writer must have released it unseen. */
    void forgetOwner() {
        owner = 0;
        exclusive.isOpen = false;
    }

    boolean hasReaders() {
        return readers > 0 || hasBusyReader();
    }

    void take(ProfiledThread holder, String point, long now, int times) {
        owner = holder.number;
        depth = times;
        exclusive.set(holder, point, now);
        exclusive.isOpen = true;
    }

    /** Ends the exclusive hold, and gives its length. */
    long giveUp(long now) {
        owner = 0;
        noteEnd(exclusive, now);
        return now - exclusive.start;
    }
}
