package views;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * Lasts for some time and some samples, since the sampler backs off on a busy machine. It ends just after a
 * sample, as the next one stands for all the time since. It is never traced.
 */
final class Phase {
    private static final int SAMPLES_OFFSET = 104, PAUSED_OFFSET = 120;
    private static final int MOST_POLLS = 15_000, POLL_MILLISECONDS = 2;
    private static final File TRACE = new File(new File("prf-trace").listFiles()[0], "trace.prf");

    private volatile boolean isOver;

    Phase(long milliseconds, int samples) {
        this(milliseconds, SAMPLES_OFFSET, samples);
    }

    /** Another thread watches the trace, so that no sample finds the program at that. */
    private Phase(long milliseconds, int offset, long growth) {
        Watch.start("phase", () -> {
            long goal = headerWord(offset) + growth;
            Watch.sleep(milliseconds);
            goal = Math.max(goal, headerWord(offset) + 1);
            for (int polls = 0; polls < MOST_POLLS && headerWord(offset) < goal; polls++) {
                Watch.sleep(POLL_MILLISECONDS);
            }
            return isOver = true;
        });
    }

    static Phase ofPauses(long milliseconds) {
        return new Phase(0, PAUSED_OFFSET, milliseconds * 1_000_000);
    }

    boolean lasts() {
        return !isOver;
    }

    private static long headerWord(int offset) throws IOException {
        try (RandomAccessFile trace = new RandomAccessFile(TRACE, "r")) {
            trace.seek(offset);
            return Long.reverseBytes(trace.readLong());
        }
    }
}
