package prfruntime.lock;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import prfruntime.call.Attachment;
import prfruntime.call.Threads;
import prfruntime.contract.LockKind;

/** What the lock profiler knows of one thread. Only that thread changes it. */
final class ProfiledThread extends Attachment {
    /**
     * Beyond these numbers, the oldest shared hold is forgotten: a release may have no probe, and permits and
     * stamps need not come back.
     */
    private static final int MOST_SHARED_HOLDS = 1024, MOST_PERMITS = 64;
    /** So many shared holds are kept after their end, for the rows that they may have earned. */
    private static final int KEPT_SHARED_HOLDS = 8;
    private static final SharedHold[] NO_SHARED_HOLDS = {};

    private static final AtomicInteger COUNT = new AtomicInteger();
    /** Stands for the threads that schedule virtual threads, whose locks are not profiled. */
    private static final ProfiledThread SCHEDULER = new ProfiledThread(true);

    /** Stands for the thread as a lock's owner. It is never 0. */
    final int number = COUNT.incrementAndGet() | Integer.MIN_VALUE;
    String name = "";
    /** Its probes do nothing, because it is inside the profiler or schedules virtual threads. */
    boolean isIgnored;
    /** The total time of its contentions so far. */
    long contendedTime;

    /** A cache of the two monitors and two locks that it used last, as hashing a locked object is slow. */
    WeakTable.Entry<ProfiledLock> lastMonitor, earlierMonitor, lastLock, earlierLock;
    Operation lastOperation;
    /** The exclusive lock that it took last. */
    ProfiledLock lastTaken;

    /** The thread's last call that may reach a synchronized method; see {@link SynchronizedCalls}. */
    String call;
    String receiverClass;
    long callStart;
    /** A method that is known to have the signature of that call, or null. */
    String callee;

    // Only the JDK patch uses these three.
    /** The call site that is about to call a method of one of the JDK's locks, or null. */
    String callSite;
    /** The StampedLock whose method is running, or null. */
    LockState insideLock;
    /** The thread's attempt on a custom lock while that lasts, and else null. */
    Operation customAttempt;

    private SharedHold[] sharedHolds = NO_SHARED_HOLDS;
    private int sharedCount;

    private ProfiledThread(boolean isIgnored) {
        this.isIgnored = isIgnored;
    }

    static ProfiledThread current() {
        ProfiledThread known = (ProfiledThread)Threads.attached(ProfiledThread.class);
        if (known != null) {
            return known;
        }
        return schedulesVirtualThreads() ? SCHEDULER
                                         : (ProfiledThread)Threads.attach(new ProfiledThread(false));
    }

    /** Such a thread must not wait for our monitors: a virtual thread may be next in line, and need it. */
    private static boolean schedulesVirtualThreads() {
        Thread thread = Thread.currentThread();
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread") ||
            "VirtualThread-unblocker".equals(thread.getName());
    }

    void noteName() {
        String present = Thread.currentThread().getName();
        if (name != present && present != null) {
            name = present;
        }
    }

    boolean holdsLastTaken() {
        return lastTaken != null && lastTaken.state.owner == number;
    }

    int timesHeld(ProfiledLock lock) {
        int times = lock.isExclusive && lock.state.owner == number ? lock.state.depth : 0;
        for (int i = 0; i < sharedCount; i++) {
            times += sharedHolds[i].lock == lock ? sharedHolds[i].depth : 0;
        }
        return times;
    }

    /** Gives the newest open shared hold of that lock, or null. */
    SharedHold openSharedHold(ProfiledLock lock) {
        for (int i = sharedCount - 1; i >= 0; i--) {
            if (sharedHolds[i].lock == lock && sharedHolds[i].depth > 0) {
                return sharedHolds[i];
            }
        }
        return null;
    }

    /** Gives the holds of custom locks that a wait on {@code held} gives up, one after the other. */
    SharedHold nextGivenUpWith(ProfiledLock held, SharedHold previous) {
        boolean isPast = previous == null;
        for (int i = 0; i < sharedCount; i++) {
            SharedHold shared = sharedHolds[i];
            if (isPast && shared.depth > 0 && shared.lock.kind == LockKind.CUSTOM &&
                (shared.lock == held || shared.wrapped == held)) {
                return shared;
            }
            isPast |= shared == previous;
        }
        return null;
    }

    /** Gives an object for a new shared hold of that lock. */
    SharedHold unusedSharedHold(ProfiledLock lock) {
        for (int i = sharedCount - 1; i >= 0; i--) {
            SharedHold shared = sharedHolds[i];
            if (shared.lock == lock) {
                if (shared.depth == 0) {
                    return shared;
                }
                break; // The new hold must come after this open one.
            }
        }
        SharedHold shared = new SharedHold(lock);
        for (int spare; sharedCount >= KEPT_SHARED_HOLDS && (spare = leastNeeded()) >= 0;) {
            sharedHolds[spare].unpin();
            System.arraycopy(sharedHolds, spare + 1, sharedHolds, spare, --sharedCount - spare);
            sharedHolds[sharedCount] = null;
        }
        if (sharedCount == sharedHolds.length) {
            sharedHolds = Arrays.copyOf(sharedHolds, Math.max(2, 2 * sharedCount));
        }
        sharedHolds[sharedCount++] = shared;
        return shared;
    }

    /** Gives the place of a shared hold to forget, or -1. */
    private int leastNeeded() {
        int closed = -1;
        int oldestPermit = -1;
        int permits = 0;
        for (int i = 0; i < sharedCount; i++) {
            if (sharedHolds[i].depth == 0) {
                closed = closed < 0 || sharedHolds[i].uses < sharedHolds[closed].uses ? i : closed;
            } else if (!sharedHolds[i].lock.state.isReentrant && permits++ == 0) {
                oldestPermit = i;
            }
        }
        if (closed >= 0) {
            return closed;
        }
        if (permits >= MOST_PERMITS) {
            return oldestPermit;
        }
        return sharedCount == MOST_SHARED_HOLDS ? 0 : -1;
    }
}
