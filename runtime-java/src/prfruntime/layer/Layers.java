package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;
import prfruntime.call.Frame;
import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.contract.Trait;
import prfruntime.point.PointKeys;
import prfruntime.util.Headroom;

/**
 * Turns calls at the layers' points into calls of the recorder, with the help of each point's {@link
 * Handler}. A point with one text is one method to the recorder, so totals, thresholds and trees work as they
 * do for any other.
 */
public final class Layers {
    /** Stands for a description that another version wrote. */
    private static final Point UNREADABLE = Point.withoutSite("", 0, 0, "", 0);

    public final Requests requests;
    public final Recorder recorder;
    private final PointKeys keys;
    private final ConcurrentHashMap<String, Point> pointsByDescription = new ConcurrentHashMap<>();
    /** Holds a thread's innermost call. It is empty between calls, so that it keeps no class loader alive. */
    private final ThreadLocal<Object[]> holders = new ThreadLocal<>();

    public Layers(Recorder recorder) {
        this.recorder = recorder;
        keys = new PointKeys(recorder.catalog);
        requests = new Requests(recorder.file, recorder.blocks.kept);
    }

    /** Begins the call of a probe. Gives its token, or null. */
    public LayerCall begin(Object receiver, Object first, Object second, String description) {
        try {
            if (recorder.isOff()) {
                return null;
            }
            Point point = pointOf(description);
            if (point != UNREADABLE) {
                return beginAtFirstFit(point, receiver, first, second);
            }
        } catch (LinkageError | RuntimeException | OutOfMemoryError failure) {
            // The application's call goes on unrecorded.
        }
        recorder.countMissed(1);
        return null;
    }

    private Point pointOf(String description) {
        Point point = pointsByDescription.get(description);
        return point != null ? point : addPoint(description);
    }

    private Point addPoint(String description) {
        Headroom.requirePlenty();
        Point parsed = Point.parse(description);
        Point point = parsed != null ? parsed : UNREADABLE;
        pointsByDescription.put(description, point);
        for (Point each = parsed; each != null; each = each.alternative) {
            each.handler.reached(this);
        }
        return point;
    }

    private LayerCall beginAtFirstFit(Point points, Object receiver, Object first, Object second) {
        LayerCall outer = innermost();
        for (Point point = points; point != null; point = point.alternative) {
            if (!isDriversOwn(point, outer) && point.accepts(receiver) &&
                point.handler.applies(receiver, first)) {
                return beginAt(point, outer, receiver, first, second);
            }
        }
        return null;
    }

    /** A driver reads its socket a number at a time. That is the time of the call into the driver. */
    private static boolean isDriversOwn(Point point, LayerCall open) {
        return point.has(Trait.TRANSFER) && open != null && open.point.has(Trait.DRIVER);
    }

    private LayerCall beginAt(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        boolean isDelegation = point.isDelegation(receiver, outer);
        if ((outer != null && outer.isAsking) || (isDelegation && !point.handler.marksObjects())) {
            return null;
        }
        LayerCall call = point.handler.newCall(point, outer, receiver, first, second);
        return call == null ? null : open(call, point.handler, first, second, !isDelegation);
    }

    /** Begins a call that has no probe. Its {@code outer} must be the {@link #innermost} call. */
    public LayerCall open(LayerCall call, Handler handler) {
        return open(call, handler, null, null, true);
    }

    private LayerCall open(LayerCall call, Handler handler, Object first, Object second, boolean counts) {
        call.holder = holderInside(call.outer);
        call.holder[0] = call;
        try {
            call.isAsking = true;
            String text = handler.begin(this, call, first, second);
            call.isAsking = false;
            if (call.point.has(Trait.ROOT) && !call.isUnderRoot) {
                call.request = requests.open(null, "", null);
                call.isUnderRoot = call.ownsRequest = true;
            }
            if (counts && call.point.leavesEvents) {
                call.frame =
                    enter(call.point, text, handler.budget(), call.ownsRequest ? call.request : null);
            }
            if (call.frame != null) {
                handler.entered(this, call, text);
            }
            return call;
        } catch (Throwable failure) {
            // The store comes first, because a full stack may not allow the call.
            call.hasEnded = true;
            call.fail(failure);
            throw failure;
        }
    }

    /**
     * Records an entry, and gives the frame that the caller must end, or null. {@code text} may be null, and
     * so may {@code request}, which is the part of a request that begins with this call.
     */
    public Frame enter(Point point, String text, TextBudget budget, RequestPart request) {
        if (!point.isDeclared) {
            recorder.watcher.wantSamples();
            keys.declare(point.head, point.traits);
            point.isDeclared = true;
        }
        Frame frame = recorder.enter(point.probe(text, budget), request);
        if (frame != null && request != null && request == request.root) {
            request.endpoint = frame.keyId();
        }
        return frame;
    }

    /** Records a call that takes no time. */
    public void mark(Point point, String text) {
        Token.exitIfBegun(enter(point, text, TextBudget.NAMES, null), 0);
    }

    /** Gives the calling thread's innermost open call, or null. */
    public LayerCall innermost() {
        Object[] holder = holders.get();
        LayerCall call = holder == null ? null : (LayerCall)holder[0];
        while (call != null && call.hasEnded) {
            call = call.outer;
        }
        return call;
    }

    /**
     * Each outermost call gets a new holder: a store into a young object needs no fence for the collector.
     */
    private Object[] holderInside(LayerCall outer) {
        if (outer != null) {
            return outer.holder;
        }
        Object[] holder = new Object[1];
        holders.set(holder);
        return holder;
    }
}
