package k;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Prints what probes must not change. */
public final class Behaviour {
    private static Lock noLock;
    private static Object noMonitor;

    private Behaviour() {}

    /** Its serialVersionUID is computed from its members and their flags. */
    @SuppressWarnings("serial")
    static final class Hot implements Serializable {
        private final transient ReentrantLock lock = new ReentrantLock();
        private int count;

        synchronized int method(int step) {
            return count += step;
        }

        static synchronized long staticMethod(long value) {
            return value + 1;
        }

        long blocks(int step) {
            synchronized (this) {
                synchronized (Hot.class) {
                    if (step % 100 == 0) {
                        throw new IllegalStateException();
                    }
                    return method(step) + staticMethod(step);
                }
            }
        }

        int calls(int step) throws InterruptedException {
            if (!lock.tryLock(1, TimeUnit.SECONDS)) {
                return 0;
            }
            try {
                synchronized (lock) {
                    return count + step;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** A profiler has no business calling these. */
    static final class Touchy extends ReentrantLock {
        private static final long serialVersionUID = 1;

        @Override
        public int hashCode() {
            throw new AssertionError();
        }

        @Override
        public boolean equals(Object other) {
            throw new AssertionError();
        }

        @Override
        public String toString() {
            throw new AssertionError();
        }

        @Override
        public boolean isLocked() {
            throw new AssertionError();
        }
    }

    public static void main(String[] arguments) throws Exception {
        shape();
        mistakes();
        interruption();
        collection();
        compilation();
    }

    static void shape() {
        TreeSet<String> methods = new TreeSet<>();
        for (Method method : Hot.class.getDeclaredMethods()) {
            methods.add(method.toString());
        }
        System.out.println(methods + " " + ObjectStreamClass.lookup(Hot.class).getSerialVersionUID());
    }

    private static void attempt(Ledger.Work work) {
        try {
            work.run();
            System.out.println("returned");
        } catch (Exception thrown) {
            System.out.println(thrown + " at " + thrown.getStackTrace()[0]);
        }
    }

    static void mistakes() {
        attempt(() -> noLock.lock());
        attempt(() -> noLock.tryLock(1, TimeUnit.SECONDS));
        attempt(() -> noLock.unlock());
        attempt(() -> Guards.block(noMonitor, () -> {}));
        attempt(() -> noMonitor.wait(1));
        attempt(() -> ((Hot)noMonitor).method(1));
        attempt(() -> new Object().wait());
        attempt(() -> new ReentrantLock().unlock());
        attempt(() -> new ReentrantLock().newCondition().await());
        attempt(() -> new ReentrantLock().tryLock(1, null));
        attempt(() -> new ReentrantReadWriteLock().readLock().unlock());
        attempt(() -> new Semaphore(1).acquire(-1));
        Touchy touchy = new Touchy();
        attempt(() -> Guards.locked(touchy, () -> Guards.block(touchy, () -> {})));
    }

    static void interruption() throws Exception {
        Lock lock = new ReentrantLock();
        Thread.currentThread().interrupt();
        Guards.locked(lock, () -> Guards.block(lock, () -> {}));
        System.out.println("still interrupted: " + Thread.currentThread().isInterrupted());
        attempt(() -> lock.lockInterruptibly());
    }

    private static List<WeakReference<Object>> useAndForget() throws Exception {
        Lock lock = new ReentrantLock();
        Condition condition = lock.newCondition();
        ReentrantReadWriteLock sides = new ReentrantReadWriteLock();
        Object monitor = new Object();
        Hot hot = new Hot();
        ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>();
        Duel.run("", Guards.of(lock));
        Duel.run("", inside -> Guards.block(monitor, inside));
        Guards.locked(lock, () -> condition.awaitNanos(1));
        Guards.locked(sides.readLock(), () -> hot.method(1));
        map.compute(monitor, (key, value) -> hot);
        List<WeakReference<Object>> used = new ArrayList<>();
        for (Object each : new Object[] {lock, condition, sides, sides.readLock(), monitor, hot, map}) {
            used.add(new WeakReference<>(each));
        }
        return used;
    }

    static void collection() throws Exception {
        List<WeakReference<Object>> used = useAndForget();
        for (int i = 0; i < 80 && !used.isEmpty(); i++) {
            System.gc();
            used.removeIf(reference -> reference.get() == null);
            Thread.sleep(i * 10);
        }
        System.out.println("kept alive: " + used.size());
    }

    static void compilation() throws Exception {
        Hot hot = new Hot();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                sum += hot.calls(i) + hot.blocks(i);
            } catch (IllegalStateException everyHundredth) {
                sum--;
            }
        }
        System.out.println(sum + " " + Thread.holdsLock(hot) + " " + hot.lock.isLocked());
    }
}
