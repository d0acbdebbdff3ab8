package prfruntime.v1;

import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** An operation on a lock that has begun, and its token. The interfaces are the probes that end it. */
final class LockAttempt implements IntConsumer, Consumer<Throwable>, ObjIntConsumer<Object> {
    final Locks locks;
    final LockThread thread;
    final LockAccount account;
    final char action;
    final String point;
    final int contentions;
    long start;
    /** Its event, if that has begun. */
    Frame frame;
    boolean foundTaken;
    /** The first call of a synchronized method may also load and initialize classes. */
    boolean mayHaveLinked;
    /** It is one of the JDK's lock methods, and those that it calls are not to count. */
    boolean isInside;
    int bin;
    /** Of a wait: the hold that it interrupts. */
    int depth;
    String holdPoint;

    LockAttempt(Locks locks, LockThread thread, LockAccount account, char action, String point) {
        this.locks = locks;
        this.thread = thread;
        this.account = account;
        this.action = action;
        this.point = point;
        contentions = thread.contentions;
    }

    /** The operation returned: 0 if it did not get the lock. */
    @Override
    public void accept(int outcome) {
        end(outcome != 0, null, null);
    }

    @Override
    public void accept(Throwable thrown) {
        end(false, thrown, null);
    }

    @Override
    public void accept(Object view, int unused) {
        end(true, null, view);
    }

    private void end(boolean succeeded, Throwable thrown, Object view) {
        if (isInside) {
            thread.inside = null;
        }
        try {
            locks.end(this, succeeded, thrown, view);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            locks.miss();
        }
    }
}
