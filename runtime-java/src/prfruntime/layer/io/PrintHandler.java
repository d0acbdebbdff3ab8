package prfruntime.layer.io;

import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;

/** Records the calls on {@code System.out} and {@code System.err}, and on no other stream. */
final class PrintHandler extends Handler {
    static {
        register("io.print", new PrintHandler());
    }

    @Override
    protected boolean applies(Object stream, Object first) {
        return stream == System.out || stream == System.err;
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object first, Object second) {
        return call.receiver == System.out ? "out" : "err";
    }
}
