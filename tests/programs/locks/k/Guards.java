package k;

import java.util.concurrent.locks.Lock;

/** Ways to run something under a lock. */
final class Guards {
    private Guards() {}

    static Duel.Guard of(Lock lock) {
        return inside -> locked(lock, inside);
    }

    static void locked(Lock lock, Ledger.Work inside) throws Exception {
        lock.lock();
        try {
            inside.run();
        } finally {
            lock.unlock();
        }
    }

    static void block(Object monitor, Ledger.Work inside) throws Exception {
        synchronized (monitor) {
            inside.run();
        }
    }
}
