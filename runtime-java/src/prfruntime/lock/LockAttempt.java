package prfruntime.lock;

import prfruntime.call.Frame;
import prfruntime.file.Key;

/** An operation on a lock that has begun, and its token. */
final class LockAttempt extends LockToken {
    final Locks locks;
    final LockThread thread;
    LockAccount account;
    char action;
    String point;
    /** The thread's contended time when it began. */
    long contended;
    /** It ended with nothing to record but a hold, and so can stand for the thread's next operation. */
    boolean isSpare;
    long start;
    /** Its event, if that has begun. */
    Frame frame;
    boolean foundTaken;
    int stack = Key.NONE;
    /** A long delay is no sign of an unseen holder. */
    boolean excusesDelay;
    /** It got a lock whose last hold was not seen to end, so that may have been long over. */
    boolean followsLostHold;
    /**
     * Of a lock whose own methods may have probes, and count this very acquisition: how often it was held.
     */
    int heldBefore = -1;
    /** Of a map: the identity hash of the bin. */
    int bin;
    /** Of a synchronizer: the name of the thread that had it, or null. */
    String owner;
    /** Of a wait: the hold that it interrupts. */
    int depth;
    String holdPoint;

    LockAttempt(Locks locks, LockThread thread, LockAccount account, char action, String point) {
        this.locks = locks;
        this.thread = thread;
        this.account = account;
        this.action = action;
        this.point = point;
        contended = thread.contended;
    }

    /** Most of these stores would change nothing, and each costs a collector barrier. */
    void reuse(LockAccount lock, char what, String where) {
        if (account != lock) {
            account = lock;
        }
        if (point != where) {
            point = where;
        }
        action = what;
        contended = thread.contended;
        isSpare = excusesDelay = false;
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
        if (thread.inside == account.state) {
            thread.inside = null;
        }
        try {
            locks.end(this, succeeded, thrown, view);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            locks.miss();
        }
    }
}
