package prfruntime.util;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.Test;

public class ErrandTest {
    private static final long FOREVER = Long.MAX_VALUE;

    private static final class Job extends Errand {
        final List<Thread> workers = new CopyOnWriteArrayList<>();
        private final Callable<?> body;
        volatile Throwable failure;

        Job(long patienceNanos, Callable<?> body) {
            super(patienceNanos);
            this.body = body;
        }

        @Override
        protected void work() throws Exception {
            workers.add(Thread.currentThread());
            body.call();
        }

        @Override
        protected void fail(Throwable cause) {
            failure = cause;
        }
    }

    @Test(timeout = 20_000)
    public void manyWaitersShareOneHelper() {
        Job job = new Job(FOREVER, () -> null);
        assertTrue(IntStream.range(0, 50).parallel().allMatch(each -> job.await()));
        assertEquals(1, job.workers.size());
        assertNotSame(Thread.currentThread(), job.workers.get(0));
        assertTrue(job.workers.get(0).isDaemon());
    }

    @Test(timeout = 20_000)
    public void aFailureEndsTheWait() {
        Error error = new LinkageError();
        Job job = new Job(FOREVER, () -> { throw error; });
        assertTrue(job.await());
        assertSame(error, job.failure);
    }

    @Test(timeout = 20_000)
    public void lateWorkIsNotAwaitedAgainButStillCounts() throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        Job job = new Job(1, () -> {
            release.await();
            return null;
        });
        for (int i = 0; i < 10_000; i++) {
            assertFalse(job.await());
        }
        release.countDown();
        while (!job.await()) {
            Thread.sleep(1);
        }
        assertEquals(1, job.workers.size());
    }

    @Test(timeout = 20_000)
    public void aHelperNeitherStartsNorAwaitsAnotherErrand() {
        Job inner = new Job(FOREVER, () -> null);
        assertTrue(new Job(FOREVER, inner::await).await());
        assertEquals(List.of(), inner.workers);
    }

    @Test(timeout = 20_000)
    public void anInterruptIsKept() {
        Thread.currentThread().interrupt();
        assertTrue(new Job(FOREVER, () -> null).await());
        assertTrue(Thread.interrupted());
    }
}
