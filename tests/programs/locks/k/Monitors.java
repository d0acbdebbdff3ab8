package k;

import java.lang.reflect.Method;
import java.util.Vector;

/** Monitors. A scenario is named after the method that creates its object, or after the object's class. */
final class Monitors {
    private Monitors() {}

    interface Service {
        void serve(Ledger.Work inside) throws Exception;
    }

    static class Base {
        public synchronized void serve(Ledger.Work inside) throws Exception {
            inside.run();
        }
    }

    static final class Direct extends Base {}

    static final class Inherited extends Base implements Service {}

    static class Overriding extends Base {
        @Override
        public void serve(Ledger.Work inside) throws Exception {
            super.serve(inside);
        }
    }

    static final class Reflected extends Base {}

    static final class Static {
        static synchronized void serve(Ledger.Work inside) throws Exception {
            inside.run();
        }
    }

    static void run() throws Exception {
        warmUp();
        block();
        thrown();
        crowded();
        waiting();
        Direct direct = new Direct();
        Duel.run("Direct/monitor", inside -> direct.serve(() -> direct.serve(inside)));
        Ledger.count("Direct/monitor", "acquisitions", 4);
        Service plain = inside -> inside.run();
        Service inherited = new Inherited();
        for (int i = 0; i < 2; i++) {
            Duel.run("Inherited/monitor", inside -> plain.serve(() -> inherited.serve(inside)));
        }
        Duel.run("Static.class/monitor",
                 inside
                 -> Guards.block(Static.class, inside),
                 "Static.class/monitor", inside -> Static.serve(inside));
        Reflected reflected = new Reflected();
        Method serve = Base.class.getMethod("serve", Ledger.Work.class);
        Duel.hold("Reflected/monitor",
                  inside -> serve.invoke(reflected, inside), () -> Thread.sleep(Ledger.HOLD_MILLIS));
        Ledger.count("Reflected/monitor", "unmeasured", 1);
        Base overriding = new Overriding();
        for (int i = 0; i < 1000; i++) {
            Duel.hold("Overriding/monitor", inside -> overriding.serve(inside), () -> {});
        }
        Duel.run("Overriding/monitor", inside -> overriding.serve(inside));
        heldByJdk();
    }

    static void warmUp() throws Exception {
        Object monitor = new Object();
        Duel.run("warmUp/monitor", inside -> Guards.block(monitor, inside));
    }

    static void block() throws Exception {
        Object monitor = new Object();
        for (int i = 0; i < 3; i++) {
            Duel.run("block/monitor", inside -> Guards.block(monitor, inside));
        }
    }

    static void crowded() throws Exception {
        Object monitor = new Object();
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Ledger.start("crowded-" + i, () -> {
                for (int round = 0; round < 10_000; round++) {
                    Guards.block(monitor, () -> {});
                }
            });
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Ledger.count("crowded/monitor", "hold_count", 40_000);
        Ledger.add("crowded/monitor", "contention_count", 0, 40_000);
    }

    static void thrown() {
        Object monitor = new Object();
        for (int i = 0; i < 5; i++) {
            try {
                Guards.block(monitor, () -> { throw new Exception(); });
            } catch (Exception expected) {
                Ledger.count("thrown/monitor", "hold_count", 1);
            }
        }
    }

    static void waiting() throws Exception {
        Object monitor = new Object();
        waitInside("waiting/monitor",
                   inside -> Guards.block(monitor, inside), () -> monitor.wait(Ledger.HOLD_MILLIS));
    }

    static void waitInside(String scenario, Duel.Guard guard, Ledger.Work wait) throws Exception {
        long[] times = new long[4];
        Ledger.Work work = () -> {
            times[0] = System.nanoTime();
            Thread.sleep(Ledger.HOLD_MILLIS / 4);
            times[1] = System.nanoTime();
            wait.run();
            times[2] = System.nanoTime();
            Thread.sleep(Ledger.HOLD_MILLIS / 4);
            times[3] = System.nanoTime();
        };
        long start = System.nanoTime();
        guard.around(() -> guard.around(work));
        long leastWait = (Ledger.HOLD_MILLIS - 1) * 1_000_000;
        Ledger.add(scenario, "hold_ns", times[1] - times[0] + times[3] - times[2],
                   System.nanoTime() - start - leastWait);
        Ledger.add(scenario, "wait_ns", leastWait, times[2] - times[1]);
        Ledger.count(scenario, "hold_count", 1);
        Ledger.count(scenario, "wait_count", 1);
        Ledger.count(scenario, "acquisitions", 2);
    }

    static void heldByJdk() throws Exception {
        Vector<Thread> vector = new Vector<>();
        vector.add(new Thread(Ledger.unchecked(() -> Guards.block(vector, () -> {}))));
        vector.forEach(waiter
                       -> Ledger
                              .unchecked(() -> {
                                  waiter.start();
                                  Ledger.awaitBlocked(waiter);
                                  Thread.sleep(Ledger.HOLD_MILLIS);
                              })
                              .run());
        vector.get(0).join();
        Ledger.count("java.util.Vector/monitor", "stall_count", 1);
    }
}
