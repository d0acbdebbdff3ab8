package k;

import java.util.function.Function;

/** The main thread holds a lock until another has been blocked on it for a while. */
final class Duel {
    interface Guard {
        void around(Ledger.Work inside) throws Exception;
    }

    static Function<Runnable, Thread> threads = work -> new Thread(work, "waiter");

    private volatile boolean hasStarted;
    private volatile long blockedAt, releasedAt, takenAt;
    private Thread waiter;

    static void run(String scenario, Guard guard) throws Exception {
        run(scenario, guard, scenario, guard);
    }

    static void run(String holding, Guard holder, String waiting, Guard contender) throws Exception {
        Duel duel = new Duel();
        duel.waiter = threads.apply(Ledger.unchecked(() -> duel.contend(waiting, contender)));
        hold(holding, holder, () -> {
            duel.waiter.start();
            while (!duel.hasStarted) {
                Thread.yield();
            }
            Ledger.awaitBlocked(duel.waiter);
            duel.blockedAt = System.nanoTime();
            Thread.sleep(Ledger.HOLD_MILLIS);
            duel.releasedAt = System.nanoTime();
        });
        duel.waiter.join();
        Thread.sleep(5); // A pause right after the hold of another thread would look like contention.
    }

    private void contend(String scenario, Guard guard) throws Exception {
        long[] inside = new long[1];
        Ledger.Work work = () -> {
            takenAt = System.nanoTime();
            Thread.sleep(Ledger.HOLD_MILLIS / 4);
            inside[0] = System.nanoTime() - takenAt;
        };
        hasStarted = true;
        long start = System.nanoTime();
        guard.around(work);
        Ledger.add(scenario, "hold_ns", inside[0], System.nanoTime() - releasedAt);
        Ledger.count(scenario, "hold_count", 1);
        Ledger.add(scenario, "contention_ns", releasedAt - blockedAt, takenAt - start);
        Ledger.count(scenario, "contention_count", 1);
    }

    static void hold(String scenario, Guard guard, Ledger.Work work) throws Exception {
        long[] inside = new long[1];
        Ledger.Work timed = () -> {
            long start = System.nanoTime();
            work.run();
            inside[0] = System.nanoTime() - start;
        };
        long start = System.nanoTime();
        guard.around(timed);
        Ledger.add(scenario, "hold_ns", inside[0], System.nanoTime() - start);
        Ledger.count(scenario, "hold_count", 1);
    }
}
