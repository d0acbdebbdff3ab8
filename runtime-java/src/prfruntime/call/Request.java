package prfruntime.call;

/** What the trace says about the request that a call is the root of, hands off, or continues. */
public abstract class Request {
    /** The halves of the W3C trace ID, which several requests may share. */
    final long traceHigh;
    final long traceLow;
    /** The number that no other request has. */
    public final long number;
    /** It is 0 for the root. A hand-off and the task that it leads to have the same number. */
    final int handOff;
    /** Only the root has these two: the remote caller's span or 0, and the path. */
    final long parentSpan;
    final String path;

    /** Makes a request's root. */
    protected Request(long traceHigh, long traceLow, long number, long parentSpan, String path) {
        this.traceHigh = traceHigh;
        this.traceLow = traceLow;
        this.number = number;
        this.parentSpan = parentSpan;
        this.path = path;
        handOff = 0;
    }

    /** Makes a hand-off of that request. */
    protected Request(Request root, int handOff) {
        traceHigh = root.traceHigh;
        traceLow = root.traceLow;
        number = root.number;
        parentSpan = 0;
        path = "";
        this.handOff = handOff;
    }

    /**
     * Runs when the end of the call that begins this part is in the events, while its frame is still open.
     */
    protected abstract void ended(Frame frame, long end);
}
