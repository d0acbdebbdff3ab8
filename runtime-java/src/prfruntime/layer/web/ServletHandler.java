package prfruntime.layer.web;

import prfruntime.layer.ClassNames;
import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;

/** Names a servlet or filter by its class. The first one that a request reaches begins that request. */
final class ServletHandler extends Handler {
    static {
        register("web.serve", new ServletHandler());
    }

    @Override
    protected LayerCall newCall(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        boolean isFirst = outer == null || !outer.isUnderRoot;
        return isFirst ? new RequestCall(point, outer, receiver) : new LayerCall(point, outer, receiver);
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object request, Object response) {
        if (call instanceof RequestCall) {
            ((RequestCall)call).beginRequest(layers, request, response);
        }
        return ClassNames.ofReceiver(call);
    }
}
