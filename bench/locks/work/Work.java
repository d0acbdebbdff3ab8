package work;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** One increment under each kind of lock. Only this class is rewritten. */
public final class Work {
    private static final int MANY = 64;

    private final Lock lock = new ReentrantLock();
    private final ReentrantReadWriteLock sides = new ReentrantReadWriteLock();
    private final Lock readLock = sides.readLock();
    private final Lock writeLock = sides.writeLock();
    private final Object monitor = new Object();
    private final Lock[] locks = new Lock[MANY];
    private final Object[] monitors = new Object[MANY];
    private final BlockingQueue<Object> queue = new ArrayBlockingQueue<>(1);
    private final ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>();
    private Lock newest;
    private int count;

    public Work() {
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new ReentrantLock();
            monitors[i] = new Object();
        }
    }

    private int under(Lock guard) {
        guard.lock();
        try {
            return ++count;
        } finally {
            guard.unlock();
        }
    }

    private int inside(Object guard) {
        synchronized (guard) {
            return ++count;
        }
    }

    private synchronized int increment() {
        return ++count;
    }

    public int lock() {
        return under(lock);
    }

    public int readLock() {
        return under(readLock);
    }

    public int writeLock() {
        return under(writeLock);
    }

    public int block() {
        return inside(monitor);
    }

    public int method() {
        return increment();
    }

    public int manyLocks() {
        return under(locks[count & (MANY - 1)]);
    }

    public int manyMonitors() {
        return inside(monitors[count & (MANY - 1)]);
    }

    public int newLock() {
        newest = new ReentrantLock();
        return under(newest);
    }

    public Object queue() {
        return queue.peek();
    }

    public Object bin() {
        return map.put(monitor, lock);
    }
}
