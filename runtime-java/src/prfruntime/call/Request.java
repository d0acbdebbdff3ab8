package prfruntime.call;

/** What one call has to say about the request that it is the root of, hands off, or continues. */
public final class Request {
    /** The W3C trace ID. Several requests may share it. */
    final long traceHigh;
    final long traceLow;
    /** This request's own. */
    public final long number;
    /** 0 for the root. A hand-off and the task that it leads to have the same. */
    final int handOff;
    /** Of the root: the caller's span or 0, and the path. */
    final long parentSpan;
    final String path;
    /** Of a web request's root: its path before masking, which is never stored. */
    public String ownPath;
    public volatile boolean hasEnded;
    private final Request root;
    private int handOffs;

    public Request(long traceHigh, long traceLow, long number, long parentSpan, String path) {
        this.traceHigh = traceHigh;
        this.traceLow = traceLow;
        this.number = number;
        this.parentSpan = parentSpan;
        this.path = path;
        handOff = 0;
        root = this;
    }

    private Request(Request root, int handOff) {
        traceHigh = root.traceHigh;
        traceLow = root.traceLow;
        number = root.number;
        parentSpan = 0;
        path = "";
        this.handOff = handOff;
        this.root = root;
    }

    public boolean isServing(String requestedPath) {
        return !root.hasEnded && requestedPath.equals(root.ownPath);
    }

    public Request nextHandOff() {
        synchronized (root) {
            return new Request(root, ++root.handOffs);
        }
    }
}
