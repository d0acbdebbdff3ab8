package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;
import prfruntime.call.Frame;
import prfruntime.call.Recorder;
import prfruntime.call.Request;
import prfruntime.call.Token;
import prfruntime.util.Headroom;
import prfruntime.util.Types;

/**
 * Turns calls at the layers' points into calls of the recorder. Each point, with each text that it is met
 * with, is a method to the recorder; so totals, threshold and trees work as they do for any other.
 */
public final class Layers {
    private static final int FIRST_FAILED_STATUS = 500;

    private final Recorder recorder;
    private final ConcurrentHashMap<String, Point> points = new ConcurrentHashMap<>();
    /** Holds a thread's innermost call. Empty between calls, so that it keeps no class loader alive. */
    private final ThreadLocal<Object[]> holders = new ThreadLocal<>();
    private final Point requestPoint = new Point("A,8200:8300:r,web,\n\n");
    private final Point asyncPoint = new Point("A,8209:8309:y,web,continues asynchronously:\n\n");
    private final Point taskPoint = new Point("A,8221:8321:t,task,task\n\n");
    private final TextBudget endpoints = new TextBudget(1000, "endpoints");
    private final TextBudget sqlTexts = new TextBudget(4000, "SQL statements");
    private final TextBudget otherTexts = new TextBudget(2000, "names of classes and JNDI objects");
    private final Statements statements = new Statements();
    private final Paths paths = new Paths();
    private final Streams streams = new Streams();
    private final HandOffs handOffs = new HandOffs();
    private final Requests requests;
    private final ProcessEvents process;

    public Layers(Recorder recorder) {
        this.recorder = recorder;
        requests = new Requests(recorder.file);
        process = new ProcessEvents(recorder);
    }

    /** Gives the call's token, or null. */
    public LayerCall begin(Object receiver, Object first, Object second, String description) {
        try {
            return recorder.isOff() ? null : beginAtFirstFit(receiver, first, second, description);
        } catch (LinkageError | RuntimeException | OutOfMemoryError failure) {
            recorder.countMissed(1);
            return null;
        }
    }

    private LayerCall beginAtFirstFit(Object receiver, Object first, Object second, String description) {
        LayerCall outer = innermost();
        for (Point point = pointOf(description); point != null; point = point.alternative) {
            if (!isDriversOwn(point, outer) && point.accepts(receiver) && applies(point, receiver, first)) {
                return begin(point, outer, receiver, first, second);
            }
        }
        return null;
    }

    private Point pointOf(String description) {
        Point point = points.get(description);
        if (point == null) {
            Headroom.requirePlenty();
            point = new Point(description);
            points.put(description, point);
            for (Point each = point; each != null; each = each.alternative) {
                if (each.action == Point.START) {
                    process.start();
                }
            }
        }
        return point;
    }

    /** A new one for each outermost call: a store into a young object needs no fence for the collector. */
    private Object[] holderInside(LayerCall outer) {
        if (outer != null) {
            return outer.holder;
        }
        Object[] holder = new Object[1];
        holders.set(holder);
        return holder;
    }

    private LayerCall innermost() {
        Object[] holder = holders.get();
        LayerCall call = holder == null ? null : (LayerCall)holder[0];
        while (call != null && call.hasEnded) {
            call = call.outer;
        }
        return call;
    }

    /** A driver reads its socket a number at a time. That is its call's time, wherever the driver lies. */
    private static boolean isDriversOwn(Point point, LayerCall open) {
        return point.transfers && open != null && open.point.callsDriver;
    }

    private boolean applies(Point point, Object receiver, Object first) {
        switch (point.action) {
        case Point.START:
            return false;
        case Point.PRINT:
            return receiver == System.out || receiver == System.err;
        case Point.TRANSFER:
        case Point.OPEN_URL:
            return mediumOf(point, receiver) != null;
        case Point.WRAP:
            return streams.mediumOf(first) != null;
        default:
            return true;
        }
    }

    private String mediumOf(Point point, Object stream) {
        return stream == null && point.label.startsWith("java.nio.file.") ? Streams.FILE
                                                                          : streams.mediumOf(stream);
    }

    private LayerCall begin(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        if (point.action == Point.CLOSE) {
            statements.closed(receiver);
            return null;
        }
        boolean isDelegation = isDelegation(point, receiver, outer);
        if ((outer != null && outer.isAsking) || (isDelegation && !point.marksObjects)) {
            return null;
        }
        if (point.action == Point.RUN) {
            Request linked = handOffs.take(receiver);
            return linked == null || (outer != null && outer.request == linked) ? null
                                                                                : beginTask(receiver, linked);
        }
        LayerCall call = new LayerCall(this, point, holderInside(outer), outer, receiver);
        Request note = null;
        if (point.action == Point.HAND_OFF || point.action == Point.FORK) {
            Object task = point.action == Point.FORK ? receiver : first;
            if (call.request == null) {
                handOffs.take(task); // An old link must not claim this run.
                return null;
            }
            // The probe passes a task twice if it is a lambda that was made for this very call.
            note = handOff(call, task, second != null);
        } else if (point.action == Point.UNLINKED) {
            if (call.request == null) {
                return null;
            }
            note = call.request.nextHandOff();
        }
        call.holder[0] = call;
        try {
            call.isAsking = true;
            call.text = textOf(call, first);
            if (point.action == Point.SERVE && !call.isUnderRoot) {
                openRequest(call, first, second);
            } else if (point.action == Point.CONSUME && !call.isUnderRoot) {
                call.isUnderRoot = true;
                note = call.request = requests.open(null, "");
            }
            call.isAsking = false;
            if (point.leavesEvents && !isDelegation) {
                String text = point.action == Point.PREPARE ? null : call.text;
                call.frame = recorder.enter(
                    point.probe(text, point.action == Point.EXECUTE ? sqlTexts : otherTexts), note);
            }
            return call;
        } catch (Throwable failure) {
            call.hasEnded = true;
            Token.failIfBegun(call.requestFrame, failure);
            throw failure;
        }
    }

    /** Whether a wrapper only passes on the call that is open, or a servlet passes it to itself. */
    private static boolean isDelegation(Point point, Object receiver, LayerCall open) {
        Point outer = open == null ? null : open.point;
        if (outer == null || outer.layer != point.layer) {
            return false;
        }
        switch (point.action) {
        case Point.SERVE:
            return outer.name == point.name && open.receiver == receiver;
        case Point.EXECUTE:
        case Point.PRINT:
            return outer.action == point.action;
        case Point.TRANSFER:
        case Point.OPEN_URL:
            return outer.transfers;
        case Point.HAND_OFF:
        case Point.FORK:
        case Point.UNLINKED:
            return isHandOff(open);
        default:
            return outer.name == point.name;
        }
    }

    private static boolean isHandOff(LayerCall call) {
        return call.point.action == Point.HAND_OFF || call.point.action == Point.FORK;
    }

    private String textOf(LayerCall call, Object argument) {
        Object receiver = call.receiver;
        switch (call.point.action) {
        case Point.SERVE:
        case Point.LISTEN:
        case Point.CONSUME:
            return receiver == null ? call.point.site : Types.stableName(receiver.getClass());
        case Point.EXECUTE:
            return argument != null ? statements.mask((String)argument, receiver)
                                    : statements.toExecute(receiver, call.point.name.endsWith("Batch"));
        case Point.PREPARE:
            return argument == null ? null : statements.mask((String)argument, receiver);
        case Point.ADD_BATCH:
            statements.addToBatch(receiver, (String)argument);
            return null;
        case Point.LOOK_UP:
            return argument instanceof String ? paths.jndiName((String)argument, receiver) : null;
        case Point.ENTITY:
            return argument == null || argument instanceof String
                ? null
                : Types.stableName(argument instanceof Class ? (Class<?>)argument : argument.getClass());
        case Point.PRINT:
            return receiver == System.out ? "out" : "err";
        case Point.TRANSFER:
        case Point.OPEN_URL:
            return mediumOf(call.point, receiver);
        case Point.OPEN_FILE:
            return Streams.FILE;
        case Point.OPEN_SOCKET:
            return Streams.SOCKET;
        case Point.WRAP:
            return streams.mediumOf(argument);
        default:
            return null;
        }
    }

    private Request handOff(LayerCall call, Object task, boolean isFresh) {
        call.request = isHandOff(call.outer) ? call.request : call.request.nextHandOff();
        if (task instanceof Task) {
            return call.request;
        }
        if (call.point.action == Point.HAND_OFF &&
            handOffs.mayWrap(call.point, call.receiver, task, isFresh)) {
            call.replacement = HandOffs.wrap(this, call.point, task, call.request);
        } else {
            handOffs.link(task, call.request);
            call.receiver = task;
        }
        return call.request;
    }

    /** Null if the task cannot be recorded. */
    LayerCall beginTask(Object task, Request request) {
        try {
            handOffs.take(task);
            LayerCall outer = innermost();
            LayerCall call = new LayerCall(this, taskPoint, holderInside(outer), outer, task);
            call.request = request;
            call.isUnderRoot = false;
            String probe = taskPoint.probe(Types.stableName(task.getClass()), otherTexts);
            call.holder[0] = call;
            call.frame = recorder.enter(probe, request);
            return call;
        } catch (VirtualMachineError exhausted) {
            return null;
        }
    }

    private void openRequest(LayerCall call, Object request, Object response) {
        Object type = Accessor.DISPATCHER_TYPE.of(request);
        // The dispatch to an error page, or after asynchronous work, is no new request.
        boolean isNew = !(type instanceof Enum) || ((Enum<?>)type).name().equals("REQUEST");
        String uri = isNew ? (String)Accessor.URI.of(request) : null;
        String path = uri == null ? null : Paths.withoutParameters(uri);
        // Nor is the rest of the chain, if a filter runs it in a task. A container's task may serve others.
        if (path != null && !(call.request != null && call.request.isServing(path))) {
            String route = paths.route(path, request, call.receiver);
            String endpoint = paths.method(request, call.receiver) + " " + route;
            call.request = requests.open((String)Accessor.HEADER.of(request, "traceparent"),
                                         paths.keepsOwnPaths ? Paths.shorten(path) : route);
            call.request.ownPath = path;
            call.isUnderRoot = true;
            call.endpoint = endpoint;
            call.httpRequest = request;
            call.httpResponse = response;
            call.requestFrame = recorder.enter(requestPoint.probe(endpoint, endpoints), call.request);
        }
    }

    void end(LayerCall call, Object result, Throwable thrown) {
        char action = call.point.action;
        if (call.requestFrame != null) {
            closeRequest(call, thrown);
        }
        call.holder[0] = call.outer;
        if (action == Point.PREPARE && call.text != null) {
            statements.prepared(result, call.text);
        } else if (call.point.opensStream) {
            streams.opened(result, call.text);
        } else if (thrown != null && isHandOff(call)) {
            handOffs.take(call.receiver);
        }
    }

    /** The status takes the place of the exit's line. */
    private void closeRequest(LayerCall call, Throwable thrown) {
        Frame frame = call.requestFrame;
        call.request.hasEnded = true;
        if (thrown != null) {
            frame.fail(thrown);
            return;
        }
        call.isAsking = true;
        boolean goesOn = Boolean.TRUE.equals(Accessor.IS_ASYNC.of(call.httpRequest));
        if (goesOn) {
            Token.exitIfBegun(recorder.enter(asyncPoint.probe(call.endpoint, otherTexts)), 0);
        }
        Object status = goesOn ? null : Accessor.STATUS.of(call.httpResponse);
        int code = status == null ? 0 : (Integer)status & 0xffff;
        if (code >= FIRST_FAILED_STATUS) {
            frame.countError();
        }
        frame.exit(code);
    }
}
