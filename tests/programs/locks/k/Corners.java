package k;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Uses of locks that are easy to count wrongly. The argument chooses. */
public final class Corners {
    private Corners() {}

    public static void main(String[] arguments) throws Exception {
        Corners.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    interface Facade {
        void lock();

        void unlock();
    }

    static final class Named extends ReentrantLock implements Facade {
        private static final long serialVersionUID = 1;

        void lock(String reason) {
            super.lock();
        }
    }

    static void disguised() {
        Named named = new Named();
        named.lock("an overload");
        named.unlock();
        Facade facade = named;
        facade.lock();
        facade.unlock();
    }

    /** The usual way to make tryLock() fair. */
    static final class Fair extends ReentrantLock {
        private static final long serialVersionUID = 1;

        @Override
        public boolean tryLock() {
            try {
                return super.tryLock(0, TimeUnit.SECONDS);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    static void passedOn() throws Exception {
        Lock lock = new Fair();
        Guards.locked(lock, () -> Ledger.start("other", () -> lock.tryLock()).join());
    }

    /** Prints the nanoseconds that the hold and its wait took together. */
    static void forwarded() throws Exception {
        Lock lock = new Forwarding(new Forwarding(new ReentrantLock()));
        Condition never = lock.newCondition();
        long start = System.nanoTime();
        Guards.locked(lock, () -> never.await(500, TimeUnit.MILLISECONDS));
        System.out.println(System.nanoTime() - start);
    }

    /**
     * The waiter is blocked for 20 ms or more on the lock's inner monitor, and for 300 ms longer than that on
     * the lock. Prints the most nanoseconds that the first part can have taken.
     */
    static void builtOnMonitor() throws Exception {
        Object monitor = new Object();
        Lock lock = new Forwarding(null) {
            private boolean isTaken;

            @Override
            public void lock() {
                Ledger.unchecked(() -> Guards.block(monitor, this::take)).run();
            }

            private void take() throws InterruptedException {
                while (isTaken) {
                    monitor.wait();
                }
                isTaken = true;
            }

            @Override
            public void unlock() {
                synchronized (monitor) {
                    isTaken = false;
                    monitor.notifyAll();
                }
            }
        };
        lock.lock();
        Thread waiter;
        long start = System.nanoTime();
        synchronized (monitor) {
            waiter = Ledger.start("waiter", () -> Guards.locked(lock, () -> {}));
            Ledger.awaitBlocked(waiter);
            Thread.sleep(20);
        }
        while (waiter.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        long onMonitor = System.nanoTime() - start;
        Thread.sleep(300 + onMonitor / 1_000_000);
        lock.unlock();
        waiter.join();
        System.out.println(onMonitor);
    }

    /** Both holds are of one order of magnitude, and the last thread waits for both. Prints their lengths. */
    static void longerHolder() throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        Thread[] queue = new Thread[3];
        long[] held = new long[queue.length];
        lock.lock();
        for (int i = 0; i < queue.length; i++) {
            int place = i;
            long millis = new long[] {220, 70, 0}[i];
            queue[i] = Ledger.start("holds-" + millis, () -> {
                if (millis == 0) {
                    lock.lockInterruptibly();
                } else {
                    lock.lock();
                }
                long start = System.nanoTime();
                Thread.sleep(millis);
                held[place] = System.nanoTime() - start;
                lock.unlock();
            });
            while (!lock.hasQueuedThread(queue[i])) {
                Thread.yield();
            }
        }
        lock.unlock();
        queue[2].join();
        System.out.println(held[0] + " " + held[1]);
    }

    static void unseenRelease() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        lock.writeLock().lock();
        Lock.class.getMethod("unlock").invoke(lock.writeLock());
        Ledger.Work reads = () -> {
            for (int i = 0; i < 100; i++) {
                Guards.locked(lock.readLock(), () -> {});
            }
        };
        Ledger.start("reader", reads).join();
    }

    static void manyAtOnce() {
        ReadWriteLock[] locks = new ReadWriteLock[300];
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantReadWriteLock();
            locks[i].readLock().lock();
        }
        for (ReadWriteLock lock : locks) {
            lock.readLock().unlock();
        }
    }

    /** As in a cache with a lock for each entry. The program alone needs about 25 MB. */
    static void manyAlive() throws Exception {
        ReadWriteLock[] locks = new ReadWriteLock[200_000];
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantReadWriteLock();
            Guards.locked(locks[i].readLock(), () -> {});
            Guards.locked(locks[i].writeLock(), () -> {});
        }
    }

    /** The last permit is out, and the last monitor in a wait, while many other locks come and go. */
    static void outlasting() throws Exception {
        Semaphore permits = null;
        Object last = null;
        for (int i = 0; i < 100; i++) {
            permits = new Semaphore(1);
            permits.acquire();
            permits.release();
            Guards.block(last = new Object(), () -> {});
        }
        Object monitor = last;
        permits.acquire();
        Thread waiter = Ledger.start("waiter", () -> Guards.block(monitor, () -> monitor.wait()));
        while (waiter.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        crowd();
        Guards.block(monitor, () -> monitor.notify());
        waiter.join();
        permits.release();
    }

    private static void crowd() throws Exception {
        Lock[] locks = new Lock[20_000];
        for (int i = 0; i < locks.length; i++) {
            Guards.locked(locks[i] = new ReentrantLock(), () -> {});
            Guards.block(locks[i], () -> {});
        }
    }

    /** The test sets the level to off after the first line, and answers. */
    static void switchedOff() throws Exception {
        Lock lock = new ReentrantLock();
        Condition never = lock.newCondition();
        Semaphore signals = new Semaphore(2);
        signals.acquire();
        Guards.locked(lock, () -> {
            System.out.println("held");
            System.in.read();
            long start = System.nanoTime();
            never.await(300, TimeUnit.MILLISECONDS);
            long waited = System.nanoTime() - start;
            Guards.locked(lock, () -> {});
            Thread.sleep(600);
            System.out.println(waited);
        });
        signals.acquire();
        Guards.locked(lock, () -> {});
    }

    /** Reflection on this class has to load {@link Unused}. */
    public static final class Worker extends Thread {
        public Worker(Runnable work) {
            super(work);
        }

        public Unused unused() {
            return null;
        }
    }

    public static final class Unused {}

    /** The worker's first event comes while it holds a lock that its class loader waits for. */
    static void loaderNeedsLock() throws Exception {
        Lock lock = new ReentrantLock();
        CountDownLatch isLoading = new CountDownLatch(1);
        URL[] path = {Corners.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(path, null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals("absent")) {
                    isLoading.countDown();
                    Ledger.unchecked(() -> Guards.locked(lock, () -> {})).run();
                }
                return super.findClass(name);
            }
        };
        Lock other = new ReentrantLock();
        CountDownLatch isHeld = new CountDownLatch(1);
        Runnable work = Ledger.unchecked(() -> Guards.locked(lock, () -> {
            isHeld.countDown();
            isLoading.await();
            other.tryLock(1, TimeUnit.MILLISECONDS);
        }));
        other.lock();
        Thread worker =
            (Thread)loader.loadClass("k.Corners$Worker").getConstructor(Runnable.class).newInstance(work);
        worker.start();
        isHeld.await();
        try {
            loader.loadClass("absent");
        } catch (ClassNotFoundException expected) {
            worker.join();
        }
    }
}
