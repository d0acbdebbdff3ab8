package site;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Ways to get work() done on another thread. Each answers with what the program can see of it. */
final class HandOffs {
    private static final Semaphore DONE = new Semaphore(0);

    private static final class Job implements Runnable, Callable<String> {
        @Override
        public void run() {
            work();
        }

        @Override
        public String call() {
            return work();
        }
    }

    private interface Urgent extends Runnable {
        default int rank() {
            return 1;
        }
    }

    /** Sees the tasks that it is given. */
    private static final class Watching extends ThreadPoolExecutor {
        volatile Object seen;

        Watching() {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        }

        @Override
        protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
            seen = task;
            return super.newTaskFor(task);
        }

        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
            seen = task instanceof FutureTask ? seen : task;
        }
    }

    private HandOffs() {}

    static String work() {
        DONE.release();
        return "done";
    }

    static Object run(String way) throws Exception {
        ExecutorService pool = way.startsWith("watched") ? new Watching()
                               : way.equals("schedule")  ? new ScheduledThreadPoolExecutor(1)
                                                         : Executors.newFixedThreadPool(1);
        try {
            Object answer = hand(way, pool);
            DONE.acquire();
            return answer;
        } finally {
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    private static Object hand(String way, ExecutorService pool) throws Exception {
        Job job = new Job();
        Runnable kept = HandOffs::work;
        switch (way) {
        case "submit":
            return pool.submit(() -> work()).get();
        case "failing":
            try {
                return pool.submit(() -> { throw new java.io.IOException(work()); }).get();
            } catch (ExecutionException e) {
                return e.getCause();
            }
        case "all":
            return pool.invokeAll(Arrays.<Callable<String>>asList(HandOffs::work)).get(0).get();
        case "schedule":
            return ((ScheduledThreadPoolExecutor)pool).schedule(() -> work(), 1, TimeUnit.MILLISECONDS).get();
        case "future":
            return CompletableFuture.supplyAsync(() -> "a", pool)
                .thenApplyAsync(a -> a + "b", pool)
                .handleAsync((ab, failure) -> ab + work(), pool)
                .get();
        case "literal":
            pool.execute(() -> work());
            return "";
        case "typed":
            ((ThreadPoolExecutor)pool)
                .setRejectedExecutionHandler((task, full) -> DONE.release(((Urgent)task).rank()));
            pool.shutdown();
            pool.execute((Urgent)() -> work());
            return "";
        case "job":
            pool.execute(job);
            return "";
        case "kept":
            pool.execute(kept);
            return "";
        case "thread":
            Thread thread = new Thread() {
                @Override
                public void run() {
                    work();
                }
            };
            thread.start();
            thread.join();
            return "";
        case "stream":
            Arrays.asList(1, 2).parallelStream().forEach(number -> DONE.release());
            return "";
        case "watchedsubmit":
            pool.submit((Callable<String>)job).get();
            return ((Watching)pool).seen == job;
        case "watchedliteral":
            pool.execute(() -> work());
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.MINUTES);
            return ((Watching)pool).seen.getClass().isSynthetic();
        default:
            try {
                return pool.submit((Runnable)null);
            } catch (NullPointerException e) {
                return work();
            }
        }
    }
}
