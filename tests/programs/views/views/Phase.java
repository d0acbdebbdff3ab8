package views;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * Lasts for some time and some samples, since the sampler backs off on a busy machine. It is never traced.
 */
final class Phase {
    private static final int SAMPLES_OFFSET = 104;
    private static final int MOST_POLLS = 1000, POLL_MILLISECONDS = 30;
    private static final File TRACE = new File(new File("prf-trace").listFiles()[0], "trace.prf");

    private volatile boolean isOver;

    /** Another thread watches the trace, so that no sample finds the program at that. */
    Phase(long milliseconds, int samples) {
        Watch.start("phase", () -> {
            long lastSample = samplesTaken() + samples;
            Watch.sleep(milliseconds);
            for (int polls = 0; polls < MOST_POLLS && samplesTaken() < lastSample; polls++) {
                Watch.sleep(POLL_MILLISECONDS);
            }
            return isOver = true;
        });
    }

    boolean lasts() {
        return !isOver;
    }

    private static long samplesTaken() throws IOException {
        try (RandomAccessFile trace = new RandomAccessFile(TRACE, "r")) {
            trace.seek(SAMPLES_OFFSET);
            return Long.reverseBytes(trace.readLong());
        }
    }
}
