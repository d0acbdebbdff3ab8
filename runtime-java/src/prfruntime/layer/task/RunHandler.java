package prfruntime.layer.task;

import prfruntime.contract.Trait;
import prfruntime.layer.ClassNames;
import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;
import prfruntime.layer.RequestPart;

/** Records the run of a task as a part of the request that handed it off. Other runs are not recorded. */
final class RunHandler extends Handler {
    /** A wrapped task has no site, and a linked one is recorded alike. */
    private static final Point TASK = Point.withoutSite("task", 0x8221, 0x8321, "task", Trait.TASK);
    private static final RunHandler INSTANCE = new RunHandler();

    static {
        register("task.run", INSTANCE);
    }

    /** Begins the run of a task that is in a wrapper. Gives null if it cannot be recorded. */
    static LayerCall beginWrapped(Layers layers, Object task, RequestPart request) {
        try {
            Links.take(task);
            return layers.open(newRun(layers.innermost(), task, request), INSTANCE);
        } catch (VirtualMachineError exhausted) {
            return null;
        }
    }

    private static LayerCall newRun(LayerCall outer, Object task, RequestPart request) {
        LayerCall call = new LayerCall(TASK, outer, task);
        call.request = request;
        call.ownsRequest = true;
        call.isUnderRoot = false;
        return call;
    }

    @Override
    protected LayerCall newCall(Point point, LayerCall outer, Object task, Object first, Object second) {
        RequestPart linked = Links.take(task);
        // A task that runs inside its own hand-off has not left the thread.
        boolean continuesRequest = linked != null && (outer == null || outer.request != linked);
        return continuesRequest ? newRun(outer, task, linked) : null;
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object first, Object second) {
        return ClassNames.ofReceiver(call);
    }
}
