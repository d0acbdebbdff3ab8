package prfruntime.layer;

import prfruntime.call.Frame;
import prfruntime.call.Request;
import prfruntime.file.KeptCalls;
import prfruntime.file.Key;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;

/** The root of a request, or one of its hand-offs together with the task that it leads to. */
public final class RequestPart extends Request {
    /** What the family that began the request keeps about it, or null. All parts share it. */
    public final Object details;
    public final RequestPart root;
    /** In the root: the ID of its key in the trace. */
    public int endpoint = Key.NONE;
    /** In the root, which guards it: what the SQL family has counted for the request, or null. */
    public Object statements;
    private final KeptCalls keptCalls;
    // The root guards these too.
    private int handOffs;
    /** The lanes that have worked for the request. */
    private long lanes;
    /** The request's record among the kept calls, or 0. */
    private int kept;

    RequestPart(TraceContext context, long number, String path, Object details, KeptCalls keptCalls) {
        super(context.traceHigh, context.traceLow, number, context.parentSpan, path);
        this.details = details;
        this.keptCalls = keptCalls;
        root = this;
    }

    private RequestPart(RequestPart root, int handOff) {
        super(root, handOff);
        details = root.details;
        keptCalls = root.keptCalls;
        this.root = root;
    }

    /** A slow request keeps the events of its tasks too, also of those that outlive it. */
    @Override
    protected void ended(Frame frame, long end) {
        synchronized (root) {
            root.lanes |= frame.laneBit();
            if (this == root) {
                kept = frame.keepIfSlow(end, number, lanes);
            } else if (root.kept != 0) {
                Headroom.require();
                synchronized (TraceFile.LOCK) {
                    keptCalls.extend(root.kept, number, root.lanes, end);
                }
            }
        }
    }

    public RequestPart nextHandOff() {
        synchronized (root) {
            return new RequestPart(root, ++root.handOffs);
        }
    }
}
