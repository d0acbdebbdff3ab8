package prfruntime.call;

/** What a probe that begins a call gives to the rewritten method, which ends the call through it. */
public abstract class Token {
    protected Token() {}

    /** The method returns. The low 16 bits of {@code line} are the return's line, or 0 if it is unknown. */
    public abstract void exit(int line);

    public abstract void fail(Throwable thrown);

    /** The call returns to the place that made it. {@code result} is null unless it is an object. */
    public void end(Object result) {
        exit(0);
    }

    /** The constructor is about to call the one whose name has that hash, as super() or this(). */
    public void delegateTo(int constructor) {}

    public void resume() {}

    /** A call that is not recorded has null for its token. */
    public static void exitIfBegun(Token call, int line) {
        if (call != null) {
            call.exit(line);
        }
    }

    public static void failIfBegun(Token call, Throwable thrown) {
        if (call != null) {
            call.fail(thrown);
        }
    }
}
