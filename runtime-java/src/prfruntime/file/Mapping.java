package prfruntime.file;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * The trace file's memory as constants, which spares every probe some loads and checks. A runtime
 * opens one file at most, and this class is initialized right after that.
 */
public final class Mapping {
    public static final ByteBuffer BYTES = TraceFile.opened.bytes;
    public static final LongBuffer WORDS = TraceFile.opened.words;

    private Mapping() {}

    /** Not atomic: each word has one writer at a time. */
    public static void increase(int word, long amount) {
        WORDS.put(word, WORDS.get(word) + amount);
    }
}
