package k;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Traced calls that are blocked and that wait, for the views. It is also an agent that uses a lock. */
public final class Shop {
    private static final Lock STOCK = new ReentrantLock();
    private static final Object TILL = new Object();

    private Shop() {}

    public static void premain(String options) throws Exception {
        Guards.locked(STOCK, () -> {});
    }

    static void restock(Ledger.Work inside) throws Exception {
        STOCK.lock();
        try {
            inside.run();
        } finally {
            STOCK.unlock();
        }
    }

    static void order(Ledger.Work inside) throws Exception {
        Guards.locked(STOCK, inside);
    }

    static void close() throws InterruptedException {
        synchronized (TILL) {
            TILL.wait(Ledger.HOLD_MILLIS);
        }
    }

    public static void main(String[] waiters) throws Exception {
        for (String name : waiters) {
            Duel.threads = work -> new Thread(work, name);
            Duel.run("", Shop::restock, "", Shop::order);
        }
        Duel.threads = work -> new Thread(work, "cashier");
        Duel.run("", inside -> Guards.block(TILL, inside));
        close();
    }
}
