package app;

import java.io.IOException;
import java.net.ServerSocket;

/** Traced methods whose time only samples can explain. */
public final class Mixed {
    private Mixed() {}

    public static long share(long value) {
        return churn(value);
    }

    public static long share(long value, int more) {
        return thrice(value + more);
    }

    private static long thrice(long value) {
        return churn(churn(churn(value)));
    }

    /** The call of the clock gives a sample a place to land. */
    private static long churn(long value) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < 300) {
            Thread.holdsLock(Mixed.class);
        }
        return value + 1;
    }

    public static void sleep(long millis) throws InterruptedException {
        Thread.sleep(millis);
    }

    public static void block(Object lock) {
        synchronized (lock) {
            lock.notifyAll();
        }
    }

    public static void accept(ServerSocket socket) throws IOException {
        socket.accept().close();
    }

    public static void collect() {
        System.gc();
    }
}
