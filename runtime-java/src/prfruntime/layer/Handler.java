package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;

/**
 * What a layer does at a point, beyond timing the call. A row of src/resolve/layer_table.c names its handler.
 * This class is itself the handler of the rows that name none.
 *
 * <p>A family registers its handlers in a static initializer. The runtime initializes all classes below this
 * package before the first probe, so nothing lists them. It uses no reflection, which would load classes on
 * the application's stack.
 *
 * <p>One handler serves all threads. What it must remember about a call goes into a subclass of {@link
 * LayerCall}. The hooks run in the order in which they stand here.
 */
public class Handler {
    private static final ConcurrentHashMap<String, Handler> BY_NAME = new ConcurrentHashMap<>();

    static {
        register("", new Handler());
    }

    protected Handler() {}

    public static void register(String name, Handler handler) {
        if (BY_NAME.putIfAbsent(name, handler) != null) {
            throw new IllegalStateException("two handlers are named " + name);
        }
    }

    static Handler named(String name) {
        Handler handler = BY_NAME.get(name);
        if (handler == null) {
            throw new IllegalArgumentException("no handler is named " + name);
        }
        return handler;
    }

    /** Runs when a site with this handler is first reached, even if the call there is another point's. */
    protected void reached(Layers layers) {}

    /** Whether the call is one of this point's. If it is not, the site's next point is tried. */
    protected boolean applies(Object receiver, Object first) {
        return true;
    }

    /** Whether the handler notes something about an object, and so must see delegations too. */
    protected boolean marksObjects() {
        return false;
    }

    /** Makes the call's token, or gives null if there is nothing to time and nothing to do at its end. */
    protected LayerCall newCall(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        return new LayerCall(point, outer, receiver);
    }

    /**
     * Begins the call, and gives the text that it is recorded with, or null. Only this hook may use an {@link
     * Accessor}: no probe begins a call meanwhile.
     */
    protected String begin(Layers layers, LayerCall call, Object first, Object second) {
        return null;
    }

    /** Runs once the call's entry is recorded, with the text that {@link #begin} gave. It must not throw. */
    protected void entered(Layers layers, LayerCall call, String text) {}

    /** The budget that the texts count against. */
    protected TextBudget budget() {
        return TextBudget.NAMES;
    }
}
