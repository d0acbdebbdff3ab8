package prfruntime.layer;

import prfruntime.util.Types;

/** The handlers that name a call by a class. Any layer may use them. */
public final class ClassNames {
    static {
        Handler.register("receiver-class", new OfReceiver());
        Handler.register("argument-class", new OfArgument());
    }

    private ClassNames() {}

    /** A lambda's body has no receiver, so its site names it. */
    public static String ofReceiver(LayerCall call) {
        return call.receiver == null ? call.point.site : Types.stableName(call.receiver.getClass());
    }

    static final class OfReceiver extends Handler {
        @Override
        protected String begin(Layers layers, LayerCall call, Object first, Object second) {
            return ofReceiver(call);
        }
    }

    /** Names a call by its argument's class, or by the class that the argument is. */
    static final class OfArgument extends Handler {
        @Override
        protected String begin(Layers layers, LayerCall call, Object first, Object second) {
            if (first == null || first instanceof String) {
                return null;
            }
            return Types.stableName(first instanceof Class ? (Class<?>)first : first.getClass());
        }
    }
}
