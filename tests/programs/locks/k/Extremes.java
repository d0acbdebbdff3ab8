package k;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** What a profiler must outlast. The argument chooses. */
public final class Extremes {
    private static final Object MONITOR = new Object();

    private Extremes() {}

    public static void main(String[] arguments) throws Exception {
        Extremes.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    /** A lock that matters comes after all the others. */
    static void million() throws Exception {
        for (int i = 0; i < 500_000; i++) {
            Guards.locked(new ReentrantLock(), () -> {});
            Guards.block(new Object(), () -> {});
        }
        late();
    }

    /** Too many contended locks and thread names to tell apart, and then a hot lock of the same kind. */
    static void flood() throws Exception {
        Lock[] locks = new Lock[3000];
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantLock();
            locks[i].lock();
        }
        Ledger
            .start("",
                   () -> {
                       for (int i = 0; i < locks.length + 1000; i++) {
                           Thread.currentThread().setName("request-" + i);
                           locks[Math.min(i, locks.length - 1)].tryLock(0, TimeUnit.SECONDS);
                       }
                   })
            .join();
    }

    /** Only the read side of the last lock is contended. */
    static void sides() throws Exception {
        ReadWriteLock lock = null;
        for (int i = 0; i < 100; i++) {
            lock = new ReentrantReadWriteLock();
            Guards.locked(lock.writeLock(), () -> {});
        }
        Duel.run("", Guards.of(lock.writeLock()), "", Guards.of(lock.readLock()));
    }

    private static void late() throws Exception {
        Duel.run("", Guards.of(new ReentrantLock()));
    }

    static void deadlock() throws Exception {
        Lock lock = new ReentrantLock();
        CyclicBarrier bothHoldOne = new CyclicBarrier(2);
        Thread left = Ledger.start("left", () -> Guards.locked(lock, () -> {
            bothHoldOne.await();
            Guards.block(MONITOR, () -> {});
        }));
        Thread right = Ledger.start("right", () -> Guards.block(MONITOR, () -> {
            bothHoldOne.await();
            Guards.locked(lock, () -> {});
        }));
        while (!((ReentrantLock)lock).hasQueuedThread(right) || !waitsAtBlock(left)) {
            Thread.sleep(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static boolean waitsAtBlock(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("block") &&
            thread.getState() == Thread.State.BLOCKED;
    }

    private static synchronized void descend() {
        synchronized (MONITOR) {
            descend();
        }
    }

    /** Afterwards, this thread or another gets both monitors at once. */
    static void overflow() throws Exception {
        for (int i = 0; i < 20; i++) {
            try {
                descend();
            } catch (StackOverflowError expected) {
                Ledger.Work both = () -> {
                    Thread.sleep(1); // Right after another's hold, even a brief pause would be contention.
                    Guards.block(Extremes.class, () -> Guards.block(MONITOR, () -> {}));
                };
                if (i % 2 == 0) {
                    both.run();
                }
                Ledger.start("next", both).join();
                if (i % 2 != 0) {
                    both.run();
                }
            }
        }
        System.out.println("done");
    }
}
