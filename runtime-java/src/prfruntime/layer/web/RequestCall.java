package prfruntime.layer.web;

import prfruntime.call.Frame;
import prfruntime.contract.HttpStatus;
import prfruntime.contract.Trait;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Paths;
import prfruntime.layer.Point;
import prfruntime.layer.TextBudget;
import prfruntime.layer.TraceContext;
import prfruntime.util.Settings;

/** The call of a thread's first servlet or filter. It records the request as a call around its own. */
final class RequestCall extends LayerCall {
    private static final Point REQUEST =
        Point.withoutSite("web", 0x8200, 0x8300, "", Trait.ROOT | Trait.SERVER | Trait.HTTP);
    private static final Point ASYNC_MARK =
        Point.withoutSite("web", 0x8209, 0x8309, "continues asynchronously:", Trait.ASYNC_MARK);
    private static final TextBudget ENDPOINTS = new TextBudget(1000, "endpoints");
    private static final Routes ROUTES = new Routes(Paths.OF_APPLICATION);
    private static final boolean STORES_OWN_PATHS = Settings.isOn("prf.paths");

    /** What the tasks of a web request need to know about it. */
    static final class Details {
        /** The path before masking. */
        final String ownPath;
        volatile boolean hasEnded;

        Details(String ownPath) {
            this.ownPath = ownPath;
        }
    }

    private Layers layers;
    /** It is null if the call began no request, or if the request is not recorded. */
    private Frame requestFrame;
    private String endpoint;
    private Object httpRequest;
    private Object httpResponse;

    RequestCall(Point point, LayerCall outer, Object receiver) {
        super(point, outer, receiver);
    }

    void beginRequest(Layers layers, Object httpRequest, Object httpResponse) {
        String uri = isRedispatch(httpRequest) ? null : (String)ServletApi.URI.of(httpRequest);
        String path = uri == null ? null : Routes.withoutParameters(uri);
        if (path == null || continuesChain(path)) {
            return;
        }
        String route = ROUTES.route(path, httpRequest, receiver);
        String method = String.valueOf(ServletApi.HTTP_METHOD.of(httpRequest));
        TraceContext caller = TraceContext.parse((String)ServletApi.HEADER.of(httpRequest, "traceparent"));
        request =
            layers.requests.open(caller, STORES_OWN_PATHS ? Paths.shorten(path) : route, new Details(path));
        isUnderRoot = true;
        endpoint = ROUTES.method(method, receiver) + " " + route;
        this.layers = layers;
        this.httpRequest = httpRequest;
        this.httpResponse = httpResponse;
        requestFrame = layers.enter(REQUEST, endpoint, ENDPOINTS, request);
    }

    /** The dispatch to an error page, or after asynchronous work, is no new request. */
    private static boolean isRedispatch(Object httpRequest) {
        Object type = ServletApi.DISPATCHER_TYPE.of(httpRequest);
        return type instanceof Enum && !((Enum<?>)type).name().equals("REQUEST");
    }

    /**
     * A filter may run the rest of its chain in a task, which is no new request either. The path tells that
     * from a container's task, which goes on to serve other requests.
     */
    private boolean continuesChain(String path) {
        Details open =
            request != null && request.details instanceof Details ? (Details)request.details : null;
        return open != null && !open.hasEnded && path.equals(open.ownPath);
    }

    @Override
    protected void ended(Object result, Throwable thrown) {
        try {
            if (requestFrame != null) {
                endRequest(thrown);
            }
        } finally {
            httpRequest = httpResponse = null;
        }
    }

    private void endRequest(Throwable thrown) {
        ((Details)request.details).hasEnded = true;
        if (thrown != null) {
            requestFrame.fail(thrown);
            return;
        }
        isAsking = true;
        boolean goesOn = Boolean.TRUE.equals(ServletApi.IS_ASYNC.of(httpRequest));
        if (goesOn) {
            layers.mark(ASYNC_MARK, endpoint);
        }
        Object status = goesOn ? null : ServletApi.STATUS.of(httpResponse);
        int code = status == null ? 0 : (Integer)status & 0xffff;
        if (code >= HttpStatus.FIRST_FAILED) {
            requestFrame.countError();
        }
        requestFrame.exit(code);
    }
}
