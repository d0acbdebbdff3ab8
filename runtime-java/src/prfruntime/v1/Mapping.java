package prfruntime.v1;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * The trace file's memory as constants, which spares every probe some loads and checks. A copy of the runtime
 * opens one file at most, and this class is initialized right after that.
 */
final class Mapping {
    static final ByteBuffer BYTES = TraceFile.opened.bytes;
    static final LongBuffer WORDS = TraceFile.opened.words;

    private Mapping() {}

    /** Not atomic: each word has one writer at a time. */
    static void increase(int word, long amount) {
        WORDS.put(word, WORDS.get(word) + amount);
    }
}
