package s;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Semaphore;

final class Jobs {
    private static Object[] held;

    private Jobs() {}

    static void tick() {}

    static void ticks(int count) {
        for (int i = 0; i < count; i++) {
            tick();
        }
    }

    static void rest(int millis) {
        Main.sleep(millis);
    }

    static void nap(int millis) {
        ticks(3);
        rest(millis);
    }

    static void compute(int millis) {
        Main.spin(millis);
    }

    static void queue(int millis) {
        Object lock = new Object();
        Semaphore taken = new Semaphore(0);
        new Thread(new Runnable() {
            @Override
            public void run() {
                synchronized (lock) {
                    taken.release();
                    Main.sleep(millis);
                }
            }
        }).start();
        taken.acquireUninterruptibly();
        enter(lock);
    }

    static void enter(Object lock) {
        synchronized (lock) {
            lock.notify();
        }
    }

    static void listen(int millis) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
            Phase.closeAfter(millis, server.accept());
            client.getInputStream().read();
        }
    }

    static void mixed(int millis) throws IOException {
        compute(millis);
        rest(millis);
        queue(millis);
        listen(millis);
    }

    /** A collection takes long if it must follow a chain of so many objects. */
    static void collect(int objects) {
        for (int i = 0; i < objects; i++) {
            held = new Object[] {held};
        }
        stall(); // After this pause the sampler loads the collectors' beans, which is slow.
        rest(50);
    }

    static void stalls(int count) {
        for (int i = 0; i < count; i++) {
            stall();
            rest(50);
        }
    }

    static void stall() {
        System.gc();
    }
}
