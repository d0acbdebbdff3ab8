package k;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Locks that only the JDK patch sees.  */
final class Inside {
    private Inside() {}

    static void run() throws Exception {
        queue();
        executor();
        map();
        synchronizedMap();
        synchronizer();
    }

    static void queue() throws Exception {
        long start = System.nanoTime();
        BlockingQueue<Object> queue = new ArrayBlockingQueue<>(1, false, Collections.singleton("item"));
        Ledger.add("ArrayBlockingQueue/lock", "hold_ns", 0, System.nanoTime() - start);
        Ledger.count("ArrayBlockingQueue/lock", "hold_count", 1);
        Duel.run("ArrayBlockingQueue/lock", inside -> queue.contains(new Object() {
            @Override
            public boolean equals(Object other) {
                Ledger.unchecked(inside).run();
                return false;
            }

            @Override
            public int hashCode() {
                return 0;
            }
        }));
    }

    /** A pool calls terminated() under its main lock. */
    static void executor() throws Exception {
        Ledger.Work[] termination = new Ledger.Work[1];
        ThreadPoolExecutor pool =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
                @Override
                protected void terminated() {
                    Ledger.unchecked(termination[0]).run();
                }
            };
        Duel.run("ThreadPoolExecutor/lock",
                 inside
                 -> {
                     termination[0] = inside;
                     pool.shutdown();
                 },
                 "ThreadPoolExecutor/lock",
                 inside -> {
                     pool.getPoolSize();
                     inside.run();
                 });
    }

    /** An empty bin is filled without a lock. Each later call locks its first node. */
    static void map() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        map.put(0, 0);
        map.put(1, 1);
        for (int key : new int[] {0, 0, 1}) {
            Duel.run("map/map", inside -> map.compute(key, (unused, value) -> {
                Ledger.unchecked(inside).run();
                return value;
            }));
        }
        Duel.hold(
            "map/map",
            inside
            -> map.compute(0,
                           (unused, value) -> {
                               Ledger.unchecked(inside).run();
                               return value;
                           }),
            ()
                -> Ledger.start("other bin", () -> Duel.hold("map/map", inside -> map.put(1, 2), () -> {}))
                       .join());
    }

    static void synchronizedMap() throws Exception {
        Map<Integer, Integer> map = Collections.synchronizedMap(new HashMap<>());
        Duel.run("SynchronizedMap/monitor", inside -> map.compute(0, (unused, value) -> {
            Ledger.unchecked(inside).run();
            return value;
        }));
    }

    static void synchronizer() throws Exception {
        Mutex mutex = new Mutex();
        Duel.run("Mutex/synchronizer", inside -> {
            mutex.acquire(1);
            inside.run();
            mutex.release(1);
        });
    }
}
