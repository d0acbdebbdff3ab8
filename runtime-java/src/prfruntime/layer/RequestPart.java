package prfruntime.layer;

import prfruntime.call.Request;
import prfruntime.file.Key;

/** The root of a request, or one of its hand-offs together with the task that it leads to. */
public final class RequestPart extends Request {
    /** What the family that began the request keeps about it, or null. All parts share it. */
    public final Object details;
    public final RequestPart root;
    /** In the root: the ID of its key in the trace. */
    public int endpoint = Key.NONE;
    /** In the root, which guards it: what the SQL family has counted for the request, or null. */
    public Object statements;
    private int handOffs;

    RequestPart(TraceContext context, long number, String path, Object details) {
        super(context.traceHigh, context.traceLow, number, context.parentSpan, path);
        this.details = details;
        root = this;
    }

    private RequestPart(RequestPart root, int handOff) {
        super(root, handOff);
        details = root.details;
        this.root = root;
    }

    public RequestPart nextHandOff() {
        synchronized (root) {
            return new RequestPart(root, ++root.handOffs);
        }
    }
}
