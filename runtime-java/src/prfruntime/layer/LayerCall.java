package prfruntime.layer;

import prfruntime.call.Frame;
import prfruntime.call.Request;
import prfruntime.call.Token;

/** An open call of a layer, and its token. */
public final class LayerCall extends Token {
    private final Layers layers;
    final Point point;
    /** Of its thread's innermost call. */
    final Object[] holder;
    final LayerCall outer;
    /** The request that the thread works for meanwhile, or null. */
    Request request;
    /** That request began on this thread, and did not come with a task. */
    boolean isUnderRoot;
    Object receiver;
    String text;
    /** Null if the call is not recorded. */
    Frame frame;
    /** Of a hand-off: what is passed on in place of the task. */
    Object replacement;
    /** Of a request's first servlet or filter. */
    Frame requestFrame;
    String endpoint;
    Object httpRequest;
    Object httpResponse;
    /** It is inside the application's accessors, where no other layer call may begin. */
    boolean isAsking;
    boolean hasEnded;

    LayerCall(Layers layers, Point point, Object[] holder, LayerCall outer, Object receiver) {
        this.layers = layers;
        this.point = point;
        this.holder = holder;
        this.outer = outer;
        this.receiver = receiver;
        request = outer == null ? null : outer.request;
        isUnderRoot = outer != null && outer.isUnderRoot;
    }

    /** Gives what to pass in place of the task that this call hands off. */
    public Object replace(Object task) {
        return replacement != null ? replacement : task;
    }

    @Override
    public void exit(int line) {
        end(null, line, null);
    }

    @Override
    public void end(Object result) {
        end(result, 0, null);
    }

    @Override
    public void fail(Throwable thrown) {
        end(null, 0, thrown);
    }

    private void end(Object result, int line, Throwable thrown) {
        try {
            if (thrown != null) {
                Token.failIfBegun(frame, thrown);
            } else {
                Token.exitIfBegun(frame, line);
            }
            layers.end(this, result, thrown);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            // The outcome of the application's call comes first.
        } finally {
            // The token stays in a local of the application's method.
            hasEnded = true;
            receiver = replacement = httpRequest = httpResponse = null;
        }
    }
}
