package prfruntime.layer.task;

import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Point;

/** Records that a request gives work to other threads, where it is not followed. The views then say so. */
final class UnlinkedHandler extends Handler {
    static {
        register("task.unlinked", new UnlinkedHandler());
    }

    @Override
    protected LayerCall newCall(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        if (outer == null || outer.request == null) {
            return null;
        }
        LayerCall call = new LayerCall(point, outer, receiver);
        call.request = outer.request.nextHandOff();
        call.ownsRequest = true;
        return call;
    }
}
