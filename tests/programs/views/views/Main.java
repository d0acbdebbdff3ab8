package views;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the scenario that its first argument names, then prints what it measured. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("collections")) {
            Watch.fillHeap(); // The runtime has not started, and so notes none of these pauses.
        }
        // Loads the recorder and the clocks, which would otherwise count in the first measurement.
        Work.repeat(0);
        new Watch().stop("warm-up");
        switch (arguments[0]) {
        case "requests":
            requests(1, 10);
            Watch.sleep(20);
            finish(new Thread(() -> requests(11, 15), "worker-1"));
            break;
        case "latencies":
            latencies();
            break;
        case "pause":
            Work.pause(Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]));
            break;
        case "dive":
            finish(new Thread(null, () -> Work.dive(Integer.parseInt(arguments[1])), "diver", 64 << 20));
            break;
        case "scatter":
            Work.left(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 17);
            break;
        case "muting":
            Work.repeat(600_000); // These use up the calls that are always timed.
            Mix.settle();
            Mix.outer();
            break;
        case "waits":
            waits();
            break;
        case "collections":
            Mix.collections();
            break;
        case "virtual":
            Runnable task = () -> Work.pause(5, 1);
            ((Thread)Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
            Work.compute();
            break;
        case "names":
            finish(new Thread(Names::call, arguments[1]));
            break;
        case "serve":
            serve();
            break;
        case "halt":
            Work.leave();
            break;
        default:
            throw new IllegalArgumentException(arguments[0]);
        }
        Watch.print();
    }

    private static void finish(Thread thread) throws InterruptedException {
        thread.start();
        thread.join();
    }

    private static void requests(int first, int last) {
        for (int number = first; number <= last; number++) {
            Watch outside = new Watch();
            try {
                Work.request(number);
            } catch (UnsupportedOperationException expected) {
                continue;
            } finally {
                outside.stop("request-outside");
            }
        }
    }

    /** The worker waits for longer than the loop took, and has the sampler to itself. */
    private static void waits() throws Exception {
        long busy = Mix.waits();
        BlockingQueue<String> jobs = new LinkedBlockingQueue<>();
        Thread worker = Watch.start("worker", () -> Mix.awaitJob(jobs));
        while (worker.getState() != Thread.State.WAITING) {
            Watch.sleep(1);
        }
        Watch.closing(() -> jobs.add("done"), new Phase(busy + 100, 20)).call();
        worker.join();
    }

    /** From 20 microseconds to 4 milliseconds, evenly on a logarithmic scale. */
    private static void latencies() {
        Random random = new Random(6);
        for (int i = 0; i < 400; i++) {
            long nanoseconds = (long)(20_000 * Math.pow(200, random.nextDouble()));
            Watch outside = new Watch();
            Work.vary(nanoseconds);
            outside.stop("vary-outside");
        }
    }

    /** Makes one call for each line of input. */
    private static void serve() throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        while (input.readLine() != null) {
            Work.compute();
            System.out.println("done");
        }
    }
}
