package k;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** A synchronizer of the application's own. */
final class Mutex extends AbstractQueuedSynchronizer {
    private static final long serialVersionUID = 1;

    @Override
    protected boolean tryAcquire(int unused) {
        boolean isTaken = compareAndSetState(0, 1);
        if (isTaken) {
            setExclusiveOwnerThread(Thread.currentThread());
        }
        return isTaken;
    }

    @Override
    protected boolean tryRelease(int unused) {
        setExclusiveOwnerThread(null);
        setState(0);
        return true;
    }

    static final class AsLock implements Lock {
        private final Mutex mutex = new Mutex();

        @Override
        public void lock() {
            if (!tryLock()) {
                mutex.acquire(1);
            }
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            mutex.acquireInterruptibly(1);
        }

        @Override
        public boolean tryLock() {
            return mutex.tryAcquire(1);
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            return mutex.tryAcquireNanos(1, unit.toNanos(time));
        }

        @Override
        public void unlock() {
            mutex.release(1);
        }

        @Override
        public Condition newCondition() {
            throw new UnsupportedOperationException();
        }
    }
}
