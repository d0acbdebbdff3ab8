package prfruntime.layer;

import java.nio.charset.StandardCharsets;

/** The 64-bit FNV-1a hash of UTF-8 text, as src/resolve/path_words.c computes it too. */
public final class TextHash {
    private static final long OFFSET_BASIS = 0xcbf29ce484222325L;
    private static final long PRIME = 0x100000001b3L;

    private TextHash() {}

    public static long of(String text) {
        long hash = OFFSET_BASIS;
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ (unit & 0xff)) * PRIME;
        }
        return hash;
    }
}
