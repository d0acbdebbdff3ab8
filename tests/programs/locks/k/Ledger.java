package k;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the program measured of itself, printed as "scenario member least most". A profiler's clock is read
 * somewhere inside a lock's call, so a time is known only between bounds. It takes no lock of its own.
 */
final class Ledger {
    static final long HOLD_MILLIS = 40;
    private static final Object[][] ENTRIES = new Object[10_000][];
    private static final AtomicInteger COUNT = new AtomicInteger();

    interface Work {
        void run() throws Exception;
    }

    private Ledger() {}

    static void add(String scenario, String member, long least, long most) {
        ENTRIES[COUNT.getAndIncrement()] = new Object[] {scenario + " " + member, least, most};
    }

    static void count(String scenario, String member, long count) {
        add(scenario, member, count, count);
    }

    static void print() {
        Map<Object, long[]> sums = new TreeMap<>();
        for (int i = 0; i < COUNT.get(); i++) {
            long[] sum = sums.computeIfAbsent(ENTRIES[i][0], key -> new long[2]);
            sum[0] += (Long)ENTRIES[i][1];
            sum[1] += (Long)ENTRIES[i][2];
        }
        sums.forEach((key, sum) -> System.out.println(key + " " + sum[0] + " " + sum[1]));
    }

    static Runnable unchecked(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        };
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(unchecked(work), name);
        thread.start();
        return thread;
    }

    static void awaitBlocked(Thread thread) {
        while (thread.getState() == Thread.State.RUNNABLE || thread.getState() == Thread.State.NEW) {
            Thread.yield();
        }
    }
}
