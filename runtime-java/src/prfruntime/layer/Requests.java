package prfruntime.layer;

import java.util.concurrent.atomic.AtomicLong;
import prfruntime.call.Request;
import prfruntime.file.TraceFile;

/** Gives requests their identity. */
final class Requests {
    /** Stands where dump has RootAP's address. Looking up the real one could block. */
    private static final long LOOPBACK = 0x7f000001L << 32;

    private final long processId;
    private final AtomicLong sequence;

    Requests(TraceFile file) {
        processId = file.words.get(TraceFile.PROCESS_ID) & 0xffffffffL;
        sequence = new AtomicLong(file.words.get(TraceFile.SALT) ^ System.nanoTime() << 20);
    }

    /** {@code traceparent} may be null, or anything that a client sent. */
    Request open(String traceparent, String path) {
        long number = nextNumber();
        if (traceparent != null && isTraceparent(traceparent)) {
            long high = hex(traceparent, 3);
            long low = hex(traceparent, 19);
            long parent = hex(traceparent, 36);
            if ((high | low) != 0 && parent != 0) {
                return new Request(high, low, number, parent, path);
            }
        }
        return new Request(LOOPBACK | processId, number, number, 0, path);
    }

    /** Looks random, as samplers expect of a trace ID, but does not repeat. */
    private long nextNumber() {
        long bits = sequence.incrementAndGet() * 0x9e3779b97f4a7c15L;
        bits = (bits ^ bits >>> 32) * 0x9e3779b97f4a7c15L;
        return bits == 0 ? nextNumber() : bits ^ bits >>> 32;
    }

    /** A later version may have more fields (W3C Trace Context, 3.2.4). */
    private static boolean isTraceparent(String text) {
        String shape = "00-00000000000000000000000000000000-0000000000000000-00-";
        boolean hasMore = text.length() >= shape.length();
        if (text.length() < shape.length() - 1 || text.startsWith("ff") ||
            (hasMore && text.startsWith("00"))) {
            return false;
        }
        for (int i = 0; i < Math.min(text.length(), shape.length()); i++) {
            if ((shape.charAt(i) == '-' ? "-" : "0123456789abcdef").indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return true;
    }

    private static long hex(String text, int start) {
        return Long.parseUnsignedLong(text.substring(start, start + 16), 16);
    }
}
