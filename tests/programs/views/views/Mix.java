package views;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import views.store.Store;

/** Traced methods whose time only samples can explain. */
final class Mix {
    private static final int RARE_EVERY = 20_000, FAIL_EVERY = 1000;

    private static Object[] survivors;

    private Mix() {}

    /** Spends time on its own, then in a method that gets muted, and through that in a timed one. */
    static void outer() {
        Watch own = new Watch();
        for (Phase phase = new Phase(300, 20); phase.lasts();) {
            Watch.spin(20_000_000);
        }
        own.stop("own");
        Watch callees = new Watch();
        for (Phase phase = new Phase(800, 50); phase.lasts();) {
            Watch round = new Watch();
            for (int i = 1; i <= RARE_EVERY; i++) {
                try {
                    hot(i);
                } catch (IllegalStateException expected) {
                    continue;
                }
            }
            round.stop("round");
        }
        callees.stop("hot");
    }

    static void hot(int number) {
        Watch.work(number);
        if (number % RARE_EVERY == 0) {
            rare();
        }
        if (number % FAIL_EVERY == 0) {
            throw new IllegalStateException();
        }
    }

    static void rare() {
        Watch.spin(20_000_000);
    }

    /** A worker waits for a job for longer than anything else takes. */
    static void waits() throws Exception {
        BlockingQueue<String> jobs = new LinkedBlockingQueue<>();
        Thread worker = Watch.start("worker", () -> awaitJob(jobs));
        for (Phase phase = new Phase(300, 20); phase.lasts();) {
            Store.fetch(100);
        }
        busy();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket peer = server.accept()) {
            Watch.start("peer", Watch.closing(peer, new Phase(300, 20)));
            receive(client);
        }
        jobs.add("done");
        worker.join();
    }

    static String awaitJob(BlockingQueue<String> jobs) throws InterruptedException {
        return jobs.take();
    }

    static void busy() {
        for (Phase phase = new Phase(300, 20); phase.lasts();) {
            Watch.spin(20_000_000);
        }
    }

    static int receive(Socket socket) throws IOException {
        return socket.getInputStream().read();
    }

    static void collections() {
        survivors = new Object[2_000_000];
        for (int i = 0; i < survivors.length; i++) {
            survivors[i] = new int[1];
        }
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
