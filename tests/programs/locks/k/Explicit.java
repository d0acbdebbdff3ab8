package k;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;

/** The locks of java.util.concurrent. A scenario is named after the method that creates its lock. */
final class Explicit {
    private Explicit() {}

    static void run() throws Exception {
        warmUp();
        reentrant();
        fair();
        refused();
        readWrite();
        busyReader();
        stamped();
        converted();
        stampedViews();
        semaphore();
        latch();
        condition();
        overridden();
        if (Measured.hasProbes) {
            custom();
        }
        quiet();
        busy();
        idlePool();
        virtual();
    }

    static void warmUp() throws Exception {
        Duel.run("warmUp/lock", Guards.of(new ReentrantLock()));
    }

    static void reentrant() throws Exception {
        Lock lock = new ReentrantLock();
        for (int i = 0; i < 3; i++) {
            Duel.run("reentrant/lock", inside -> Guards.locked(lock, () -> Guards.locked(lock, inside)));
        }
        Ledger.count("reentrant/lock", "acquisitions", 12);
    }

    static void fair() throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        StringBuilder order = new StringBuilder();
        Thread[] queue = new Thread[5];
        lock.lock();
        for (int i = 0; i < queue.length; i++) {
            int place = i;
            queue[i] = Ledger.start("queued-" + i, () -> Guards.locked(lock, () -> order.append(place)));
            while (!lock.hasQueuedThread(queue[i])) {
                Thread.yield();
            }
        }
        lock.unlock();
        Guards.locked(lock, () -> order.append('!'));
        for (Thread thread : queue) {
            thread.join();
        }
        if (!order.toString().equals("01234!")) {
            throw new AssertionError(order);
        }
        Ledger.count("fair/lock", "hold_count", 7);
        Ledger.add("fair/lock", "contention_count", 5, 6);
    }

    static void refused() throws Exception {
        Lock lock = new ReentrantLock();
        long[] blocked = new long[1];
        Duel.hold("refused/lock", Guards.of(lock), () -> {
            Ledger
                .start("timed",
                       () -> {
                           long start = System.nanoTime();
                           boolean got = lock.tryLock() || lock.tryLock(Ledger.HOLD_MILLIS, MILLISECONDS);
                           Ledger.add("refused/lock", "contention_ns", Ledger.HOLD_MILLIS * 1_000_000,
                                      System.nanoTime() - start);
                           Ledger.count("refused/lock", "failed", got ? 0 : 2);
                       })
                .join();
            Thread interrupted = Ledger.start("interrupted", () -> {
                long start = System.nanoTime();
                try {
                    lock.lockInterruptibly();
                } catch (InterruptedException expected) {
                    Ledger.add("refused/lock", "contention_ns", blocked[0], System.nanoTime() - start);
                    Ledger.count("refused/lock", "interrupted", 1);
                }
            });
            while (!((ReentrantLock)lock).hasQueuedThread(interrupted)) {
                Thread.yield();
            }
            long start = System.nanoTime();
            Thread.sleep(Ledger.HOLD_MILLIS);
            blocked[0] = System.nanoTime() - start;
            interrupted.interrupt();
            interrupted.join();
        });
        Ledger.count("refused/lock", "contention_count", 2);
        Ledger.count("refused/lock", "acquisitions", 1);
    }

    static void readWrite() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Duel.Guard read = Guards.of(lock.readLock());
        Duel.Guard write = Guards.of(lock.writeLock());
        Duel.run("readWrite/write", write, "readWrite/read", read);
        Duel.run("readWrite/read",
                 inside -> read.around(() -> read.around(inside)), "readWrite/write", write);
        Duel.hold("readWrite/read", read,
                  () -> Ledger.start("reader", () -> Duel.hold("readWrite/read", read, () -> {})).join());
        Ledger.count("readWrite/read", "acquisitions", 5);
    }

    /** The profiler keeps a frequent reader's holds in another place. */
    static void busyReader() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        for (int i = 0; i < 1000; i++) {
            Duel.hold("busyReader/read", Guards.of(lock.readLock()), () -> {});
        }
        Duel.run("busyReader/read", Guards.of(lock.readLock()), "busyReader/write",
                 Guards.of(lock.writeLock()));
    }

    static void stamped() throws Exception {
        StampedLock lock = new StampedLock();
        Duel.Guard read = inside -> {
            long stamp = lock.readLock();
            inside.run();
            lock.unlock(stamp);
        };
        Duel.Guard write = inside -> {
            long stamp = lock.tryWriteLock(100_000, MILLISECONDS);
            inside.run();
            lock.unlockWrite(stamp);
        };
        Duel.run("stamped/write", write, "stamped/read", read);
        Duel.run("stamped/read", read, "stamped/write", write);
    }

    static void converted() {
        StampedLock lock = new StampedLock();
        long stamp = lock.tryConvertToWriteLock(lock.readLock());
        Ledger.count("converted/read", "failed", lock.tryReadLock() == 0 ? 1 : 0);
        lock.tryConvertToOptimisticRead(lock.tryConvertToReadLock(stamp));
        Ledger.count("converted/read", "hold_count", 2);
        Ledger.count("converted/write", "hold_count", 1);
    }

    static void stampedViews() throws Exception {
        ReadWriteLock lock = new StampedLock().asReadWriteLock();
        Duel.run("stampedViews/write", Guards.of(lock.writeLock()), "stampedViews/read",
                 Guards.of(lock.readLock()));
    }

    static void semaphore() throws Exception {
        Semaphore permits = new Semaphore(1);
        Duel.run("semaphore/semaphore", inside -> {
            permits.acquire();
            inside.run();
            permits.release();
        });
    }

    static void latch() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        long start = System.nanoTime();
        latch.await(Ledger.HOLD_MILLIS, MILLISECONDS);
        Ledger.add("latch/latch", "wait_ns", Ledger.HOLD_MILLIS * 1_000_000, System.nanoTime() - start);
        Ledger.count("latch/latch", "wait_count", 1);
    }

    static void condition() throws Exception {
        Lock lock = new ReentrantLock();
        Condition never = lock.newCondition();
        Monitors.waitInside("condition/lock", Guards.of(lock),
                            () -> never.await(Ledger.HOLD_MILLIS, MILLISECONDS));
    }

    static final class Eager extends ReentrantLock {
        private static final long serialVersionUID = 1;

        @Override
        public void lock() {
            if (!tryLock()) {
                super.lock();
            }
        }
    }

    static void overridden() throws Exception {
        Lock lock = new Eager();
        Duel.run("overridden/lock", inside -> Guards.locked(lock, () -> Guards.locked(lock, inside)));
        Ledger.count("overridden/lock", "acquisitions", 4);
        Ledger.count("overridden/lock", "failed", 1);
    }

    static void custom() throws Exception {
        Duel.run("custom/custom", Guards.of(new Mutex.AsLock()));
        Ledger.count("custom/custom", "acquisitions", 2);
    }

    /** However the threads interleave, no acquisition is lost or counted twice. */
    static void busy() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Ledger.start("busy-" + i, () -> {
                for (int round = 0; round < 10_000; round++) {
                    Guards.locked(round % 4 == 0 ? lock.writeLock() : lock.readLock(), () -> {});
                }
            });
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Ledger.count("busy/write", "hold_count", 10_000);
        Ledger.count("busy/read", "hold_count", 30_000);
        Ledger.add("busy/write", "contention_count", 0, 10_000);
        Ledger.add("busy/read", "contention_count", 0, 30_000);
    }

    static void quiet() throws Exception {
        Lock lock = new ReentrantLock();
        for (int i = 0; i < 100_000; i++) {
            Guards.locked(lock, () -> {});
        }
        Ledger.count("quiet/lock", "hold_count", 100_000);
    }

    static void idlePool() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        for (int i = 0; i < 3; i++) {
            Ledger.awaitBlocked(pool.submit(Thread::currentThread).get());
            Thread.sleep(Ledger.HOLD_MILLIS);
        }
        // The worker is kept busy, or it would contend for the pool's main lock during the shutdown.
        AtomicBoolean isShutDown = new AtomicBoolean();
        pool.execute(() -> {
            while (!isShutDown.get()) {
                Thread.yield();
            }
        });
        pool.shutdown();
        isShutDown.set(true);
    }

    static void virtual() throws Exception {
        ThreadFactory factory;
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            factory =
                (ThreadFactory)Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        } catch (NoSuchMethodException beforeJava21) {
            return;
        }
        Function<Runnable, Thread> platform = Duel.threads;
        Duel.threads = factory::newThread;
        Duel.run("virtual/lock", Guards.of(new ReentrantLock()));
        if (Measured.hasProbes) {
            Object monitor = new Object();
            Duel.run("virtual/monitor", inside -> Guards.block(monitor, inside));
        }
        Duel.threads = platform;
        Lock crowded = crowd();
        Thread[] threads = new Thread[2000];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = factory.newThread(Ledger.unchecked(() -> Guards.locked(crowded, Thread::yield)));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Ledger.count("crowd/lock", "hold_count", threads.length);
        Ledger.add("crowd/lock", "contention_count", 0, threads.length);
    }

    private static Lock crowd() {
        return new ReentrantLock();
    }
}
