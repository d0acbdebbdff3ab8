package prfruntime.util;

/**
 * Work that a probe needs done once, but must not do on the application's thread: that thread may hold
 * locks, or have a full stack, where initializing a class breaks the class for good. A short-lived helper
 * thread does the work, and probes wait for it a bounded time.
 */
public abstract class Errand implements Runnable {
    protected static final long USUAL_PATIENCE_NANOS = 3_000_000_000L;
    private static final String HELPER_NAME = "prf-start";
    private static final long WAIT_MILLIS = 50;
    /** A longer wait means that the whole JVM stood still, for a collection or in a stopped container. */
    private static final long LONGEST_WAIT_NANOS = 2 * WAIT_MILLIS * 1_000_000;

    private final long patienceNanos;
    /** The thread that is making the helper. */
    private volatile Thread spawner;
    private volatile boolean hasHelper;
    private volatile boolean isLate;
    private volatile boolean isDone;
    private boolean isClaimed;

    protected Errand(long patienceNanos) {
        this.patienceNanos = patienceNanos;
    }

    protected abstract void work() throws Exception;

    /** Takes what the work threw, or the reason why there can be no helper. */
    protected abstract void fail(Throwable cause);

    /** Does the work on the calling thread, unless another thread has begun it. */
    @Override
    public final void run() {
        synchronized (this) {
            if (isClaimed) {
                return;
            }
            isClaimed = true;
        }
        Throwable failure = null;
        try {
            work();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        finish(failure);
    }

    /** Has the work done, and tells whether it has ended, well or badly. */
    public final boolean await() {
        if (isDone || isOwnWork()) {
            return isDone;
        }
        for (long waited = 0; !isDone && (hasHelper ? !isLate : spawn());) {
            waited += pause();
            if (waited > patienceNanos) {
                isLate = true;
            }
        }
        return isDone;
    }

    /** Whether the runtime's own work has reached traced code, such as a class loader. It must not wait. */
    protected final boolean isOwnWork() {
        Thread current = Thread.currentThread();
        return current == spawner || HELPER_NAME.equals(current.getName());
    }

    /** Tells whether to wait. If the heap or the stack is full, the next probe tries again. */
    private boolean spawn() {
        synchronized (this) {
            if (spawner != null || hasHelper) {
                return !isLate;
            }
            isLate = false;
            spawner = Thread.currentThread();
        }
        try {
            Thread helper = new Thread(this, HELPER_NAME);
            helper.setDaemon(true);
            helper.setContextClassLoader(null);
            helper.start();
            hasHelper = true;
        } catch (RuntimeException refused) {
            finish(refused);
        } catch (OutOfMemoryError full) {
            // There is no helper to wait for.
        } finally {
            spawner = null;
        }
        return hasHelper;
    }

    private void finish(Throwable failure) {
        try {
            if (failure != null) {
                fail(failure);
            }
        } finally {
            synchronized (this) {
                isDone = true;
                notifyAll();
            }
        }
    }

    /** Leaves the processor to the helper, and returns the nanoseconds that this gave it. */
    private long pause() {
        long start = System.nanoTime();
        Thread current = Thread.currentThread();
        // Parking would use up the thread's permit, and a subclass may override what restores an interrupt.
        if (current.getClass() != Thread.class || current.isInterrupted()) {
            Thread.yield();
        } else {
            try {
                synchronized (this) {
                    if (!isDone) {
                        wait(WAIT_MILLIS);
                    }
                }
            } catch (InterruptedException meanwhile) {
                current.interrupt();
            }
        }
        long paused = System.nanoTime() - start;
        return paused < LONGEST_WAIT_NANOS ? paused : LONGEST_WAIT_NANOS;
    }
}
