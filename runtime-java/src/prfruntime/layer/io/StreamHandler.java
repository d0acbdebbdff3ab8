package prfruntime.layer.io;

import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;

/**
 * Names a call by its medium, a file or a socket, and leaves out the calls that have neither. If the call
 * opens a stream, that stream has the same medium from then on.
 */
final class StreamHandler extends Handler {
    /** Where a call's medium comes from. */
    enum Source { RECEIVER, ARGUMENT, ALWAYS_FILE, ALWAYS_SOCKET }

    static final Streams STREAMS = new Streams();

    static {
        register("io.transfer", new StreamHandler(Source.RECEIVER, false));
        register("io.transfer-file", new StreamHandler(Source.ALWAYS_FILE, false));
        register("io.open-url", new StreamHandler(Source.RECEIVER, true));
        register("io.open-file", new StreamHandler(Source.ALWAYS_FILE, true));
        register("io.open-socket", new StreamHandler(Source.ALWAYS_SOCKET, true));
        register("io.wrap", new StreamHandler(Source.ARGUMENT, true));
    }

    private final Source source;
    private final boolean opensStream;

    private StreamHandler(Source source, boolean opensStream) {
        this.source = source;
        this.opensStream = opensStream;
    }

    private String mediumOf(Object receiver, Object argument) {
        if (source == Source.RECEIVER || source == Source.ARGUMENT) {
            return STREAMS.mediumOf(source == Source.RECEIVER ? receiver : argument);
        }
        return source == Source.ALWAYS_FILE ? Streams.FILE : Streams.SOCKET;
    }

    @Override
    protected boolean applies(Object receiver, Object first) {
        return mediumOf(receiver, first) != null;
    }

    @Override
    protected boolean marksObjects() {
        return opensStream;
    }

    @Override
    protected LayerCall newCall(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        return opensStream ? new OpenCall(point, outer, receiver) : new LayerCall(point, outer, receiver);
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object first, Object second) {
        String medium = mediumOf(call.receiver, first);
        if (opensStream) {
            ((OpenCall)call).medium = medium;
        }
        return medium;
    }

    static final class OpenCall extends LayerCall {
        String medium;

        OpenCall(Point point, LayerCall outer, Object receiver) {
            super(point, outer, receiver);
        }

        @Override
        protected void ended(Object stream, Throwable thrown) {
            STREAMS.opened(stream, medium);
        }
    }
}
