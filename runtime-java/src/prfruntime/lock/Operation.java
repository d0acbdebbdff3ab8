package prfruntime.lock;

import prfruntime.call.Frame;
import prfruntime.file.Key;

/** An operation on a lock that has begun, such as an attempt to take it or a wait. It is its own token. */
final class Operation extends LockToken {
    private final LockProfiler profiler;
    final ProfiledThread thread;
    ProfiledLock lock;
    char action;
    String point;
    /** The thread's contended time when the operation began. */
    long contendedBefore;
    /** The operation ended with no delay to record, so this object can serve the thread's next one. */
    boolean isReusable;
    long start;
    /** The call that shows the delay in the other views, or null if none has begun. */
    Frame frame;
    boolean foundTaken;
    int stack = Key.NONE;
    /** A long delay of this operation is no sign of an unseen holder. */
    boolean isDelayExplained;
    /** The last hold of the lock was not seen to end, so it may have been over long before this began. */
    boolean followsUnseenRelease;
    /**
     * How often the thread held the lock beforehand, or -1 for one of the JDK's. Another lock's methods may
     * have probes that count this very acquisition.
     */
    int heldBefore = -1;
    /** The identity hash of the bin, if the lock is a map. */
    int bin;
    /** The name of the owner, if the lock is a synchronizer that had one, and else null. */
    String owner;
    /** The depth and point of the hold that a wait interrupts. */
    int depth;
    String holdPoint;

    Operation(LockProfiler profiler, ProfiledThread thread, ProfiledLock lock, char action, String point) {
        this.profiler = profiler;
        this.thread = thread;
        this.lock = lock;
        this.action = action;
        this.point = point;
        contendedBefore = thread.contendedTime;
    }

    /** References are stored only if they change, since each store costs a collector barrier. */
    void reuse(ProfiledLock newLock, char newAction, String newPoint) {
        if (lock != newLock) {
            lock = newLock;
        }
        if (point != newPoint) {
            point = newPoint;
        }
        action = newAction;
        contendedBefore = thread.contendedTime;
        isReusable = isDelayExplained = false;
        bin = 0;
        heldBefore = -1;
    }

    @Override
    public void complete(boolean gotLock) {
        end(gotLock, null, null);
    }

    @Override
    public void fail(Throwable thrown) {
        end(false, thrown, null);
    }

    @Override
    public void end(Object view) {
        end(true, null, view);
    }

    private void end(boolean succeeded, Throwable thrown, Object view) {
        if (thread.insideLock == lock.state) {
            thread.insideLock = null;
        }
        try {
            profiler.end(this, succeeded, thrown, view);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            profiler.countMissed();
        }
    }
}
