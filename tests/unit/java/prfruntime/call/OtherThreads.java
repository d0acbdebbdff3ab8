package prfruntime.call;

import static org.junit.Assert.assertNull;

import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Runs a test's steps on new threads, and waits for the collector. */
public final class OtherThreads {
    private OtherThreads() {}

    public static <T> T call(Callable<T> work) {
        return call(Thread::new, work);
    }

    /** The thread has ended when this returns. */
    public static <T> T call(Function<Runnable, Thread> factory, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = factory.apply(task);
        thread.start();
        try {
            thread.join();
            return task.get();
        } catch (InterruptedException | ExecutionException failure) {
            throw new AssertionError(failure);
        }
    }

    public static void assertCollected(WeakReference<?> reference) {
        for (int tries = 0; tries < 100 && reference.get() != null; tries++) {
            // The JVM holds a thread for a moment after its end, and a class while it compiles a method.
            LockSupport.parkNanos(tries * 2_000_000L);
            System.gc();
        }
        assertNull(reference.get());
    }
}
