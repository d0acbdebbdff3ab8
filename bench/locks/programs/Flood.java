import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Fills a trace with contention: threads time out on many held locks, by many paths. Usage: Flood ATTEMPTS
 */
public final class Flood {
    private static final int THREADS = 8;
    private static final int PATH_BITS = 6;

    private Flood() {}

    public static void main(String[] arguments) throws InterruptedException {
        Lock[] locks = new Lock[2000];
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantLock();
            locks[i].lock();
        }
        for (int i = 0; i < THREADS; i++) {
            Random random = new Random(i);
            Thread thread = new Thread(() -> {
                for (int left = Integer.parseInt(arguments[0]) / THREADS; left > 0; left--) {
                    attempt(locks[random.nextInt(locks.length)],
                            random.nextInt(1 << PATH_BITS) | 1 << PATH_BITS);
                }
            });
            thread.start();
        }
    }

    private static void attempt(Lock lock, int path) {
        if (path == 1) {
            try {
                lock.tryLock(0, TimeUnit.SECONDS);
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        } else if (path % 2 == 0) {
            attempt(lock, path / 2);
        } else {
            attempt(lock, (path - 1) / 2);
        }
    }
}
