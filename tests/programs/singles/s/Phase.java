package s;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * Lasts for some time and some samples, since the sampler backs off on a busy machine. It ends just after a
 * sample, so that the samples stand for all of it. No rule traces it.
 */
final class Phase implements Callable<Void> {
    private static final int SAMPLES_OFFSET = 104, FEWEST_SAMPLES = 6;
    private static final int MOST_POLLS = 15_000, POLL_MILLIS = 2;

    private final int millis;
    private final AutoCloseable ending;

    private Phase(int millis, AutoCloseable ending) {
        this.millis = millis;
        this.ending = ending;
    }

    /** Another thread watches the trace, so that no sample finds the program at that. */
    static void closeAfter(int millis, AutoCloseable ending) {
        new Thread(new FutureTask<>(new Phase(millis, ending))).start();
    }

    @Override
    public Void call() throws Exception {
        try {
            long goal = samples() + FEWEST_SAMPLES;
            Thread.sleep(millis);
            goal = Math.max(goal, samples() + 1);
            for (int polls = 0; polls < MOST_POLLS && samples() < goal; polls++) {
                Thread.sleep(POLL_MILLIS);
            }
            return null;
        } finally {
            ending.close();
        }
    }

    private static long samples() throws IOException {
        File file = new File(new File("prf-trace").listFiles()[0], "trace.prf");
        try (RandomAccessFile trace = new RandomAccessFile(file, "r")) {
            trace.seek(SAMPLES_OFFSET);
            return Long.reverseBytes(trace.readLong());
        }
    }
}
