package prfruntime.layer;

/** The W3C trace that a request belongs to, and the span of its remote caller or 0. */
public final class TraceContext {
    /** A later version may have more fields after this (W3C Trace Context, 3.2.4). */
    private static final String SHAPE = "00-00000000000000000000000000000000-0000000000000000-00-";
    private static final int TRACE_ID_START = 3;
    private static final int PARENT_SPAN_START = 36;
    private static final int LONG_DIGITS = 16;

    final long traceHigh;
    final long traceLow;
    final long parentSpan;

    TraceContext(long traceHigh, long traceLow, long parentSpan) {
        this.traceHigh = traceHigh;
        this.traceLow = traceLow;
        this.parentSpan = parentSpan;
    }

    /** Reads a {@code traceparent} header, which may be null or any text. Gives null unless it is valid. */
    public static TraceContext parse(String traceparent) {
        if (traceparent == null || !hasShape(traceparent)) {
            return null;
        }
        long high = longAt(traceparent, TRACE_ID_START);
        long low = longAt(traceparent, TRACE_ID_START + LONG_DIGITS);
        long parent = longAt(traceparent, PARENT_SPAN_START);
        return (high | low) != 0 && parent != 0 ? new TraceContext(high, low, parent) : null;
    }

    private static boolean hasShape(String text) {
        boolean hasMore = text.length() >= SHAPE.length();
        if (text.length() < SHAPE.length() - 1 || text.startsWith("ff") ||
            (hasMore && text.startsWith("00"))) {
            return false;
        }
        for (int i = 0; i < Math.min(text.length(), SHAPE.length()); i++) {
            if ((SHAPE.charAt(i) == '-' ? "-" : "0123456789abcdef").indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return true;
    }

    private static long longAt(String text, int start) {
        return Long.parseUnsignedLong(text.substring(start, start + LONG_DIGITS), 16);
    }
}
