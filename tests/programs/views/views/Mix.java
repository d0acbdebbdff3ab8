package views;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import views.store.Store;

/** Traced methods whose time only samples can explain. */
final class Mix {
    private static final int ROUND = 20_000, FAIL_EVERY = 1000, RARE = -1;

    private Mix() {}

    /** Waits for a sample, so that the next one stands for nothing earlier. */
    static void settle() {
        for (Phase phase = new Phase(0, 2); phase.lasts();) {
            Watch.spin(1_000_000);
        }
    }

    /**
     * Spends time on its own, then in a method that gets muted, then through that in a timed one. Mixed
     * together, their shares of the samples would be a matter of chance.
     */
    static void outer() {
        Watch own = new Watch();
        for (Phase phase = new Phase(600, 40); phase.lasts();) {
            Watch.spin(2_000_000);
        }
        own.stop("own");
        Watch callees = new Watch();
        for (Phase phase = new Phase(500, 30); phase.lasts();) {
            Watch round = new Watch();
            for (int i = 1; i <= ROUND; i++) {
                try {
                    hot(i);
                } catch (IllegalStateException expected) {
                    continue;
                }
            }
            round.stop("round");
        }
        for (Phase phase = new Phase(300, 20); phase.lasts();) {
            Watch rare = new Watch();
            hot(RARE);
            rare.stop("rare");
        }
        callees.stop("hot");
    }

    static void hot(int number) {
        Watch.work(number);
        if (number == RARE) {
            rare();
        }
        if (number % FAIL_EVERY == 0) {
            throw new IllegalStateException();
        }
    }

    static void rare() {
        Watch.spin(5_000_000);
    }

    /** Gives for how many milliseconds it was busy. */
    static long waits() throws Exception {
        for (Phase phase = new Phase(300, 20); phase.lasts();) {
            Store.fetch(10);
        }
        long start = System.nanoTime();
        busy();
        long milliseconds = (System.nanoTime() - start) / 1_000_000;
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket peer = server.accept()) {
            Watch.start("peer", Watch.closing(peer, new Phase(300, 20)));
            receive(client);
        }
        return milliseconds;
    }

    static String awaitJob(BlockingQueue<String> jobs) throws InterruptedException {
        return jobs.take();
    }

    static void busy() {
        Watch.spin(new Phase(300, 20));
    }

    static int receive(Socket socket) throws IOException {
        return socket.getInputStream().read();
    }

    static void collections() {
        for (Phase phase = Phase.ofPauses(400); phase.lasts();) {
            collect();
        }
    }

    /** The spin lets the sampler see each pause while this call lasts. */
    static void collect() {
        System.gc();
        Watch.spin(40_000_000);
    }
}
