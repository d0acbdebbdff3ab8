package prfruntime.layer;

import prfruntime.call.Frame;
import prfruntime.call.Token;

/** An open call at a point, and its token. A family that must remember more about a call extends it. */
public class LayerCall extends Token {
    public final Point point;
    /** The open call of any layer that this one is inside of, or null. */
    public final LayerCall outer;
    /** It is null in a static method, in a lambda's body, and once the call has ended. */
    public Object receiver;
    /** The request that the thread works for during this call, or null. */
    public RequestPart request;
    /** Whether that request began on this thread, and did not come with a task. */
    public boolean isUnderRoot;
    /** Whether the call is where its part of the request begins, which the trace then says. */
    public boolean ownsRequest;
    /** It is null if the call is not recorded. */
    public Frame frame;
    /** Whether the call is inside an {@link Accessor}, where no probe may begin another. */
    protected boolean isAsking;

    /** Holds the innermost open call of this call's thread. */
    Object[] holder;
    boolean hasEnded;

    public LayerCall(Point point, LayerCall outer, Object receiver) {
        this.point = point;
        this.outer = outer;
        this.receiver = receiver;
        request = outer == null ? null : outer.request;
        isUnderRoot = outer != null && outer.isUnderRoot;
    }

    /** Gives what the application's call gets in place of its first argument. */
    public Object replace(Object argument) {
        return argument;
    }

    /**
     * Runs after the call's exit is recorded, or when its beginning has failed. {@code thrown} is null after
     * a normal end, and {@code result} is null unless the call returned an object to its site.
     */
    protected void ended(Object result, Throwable thrown) {}

    @Override
    public final void exit(int line) {
        end(null, line, null);
    }

    @Override
    public final void end(Object result) {
        end(result, 0, null);
    }

    @Override
    public final void fail(Throwable thrown) {
        end(null, 0, thrown);
    }

    private void end(Object result, int line, Throwable thrown) {
        try {
            if (thrown != null) {
                Token.failIfBegun(frame, thrown);
            } else {
                Token.exitIfBegun(frame, line);
            }
            ended(result, thrown);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            // The outcome of the application's call comes first.
        } finally {
            hasEnded = true;
            holder[0] = outer;
            // The token stays in a local of the application's method, and must keep nothing alive.
            receiver = null;
        }
    }
}
