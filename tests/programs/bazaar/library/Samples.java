package library;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Reads from the trace how many stack samples this run has taken. */
public final class Samples {
    private static final int OFFSET = 104;

    private Samples() {}

    public static long taken() throws IOException {
        File file = new File(new File("prf-trace").listFiles()[0], "trace.prf");
        try (RandomAccessFile trace = new RandomAccessFile(file, "r")) {
            trace.seek(OFFSET);
            return Long.reverseBytes(trace.readLong());
        }
    }
}
