package prfruntime.v1;

/** What rewritten methods call. These five signatures and the two string formats are ABI version 1. */
public final class Prf {
    private Prf() {}

    /**
     * Begins a call. {@code probe} is a constant of the form {@code A,ae00,ID,com/sample/A.run.(I)V}: level,
     * event ID, ID, class, method and descriptor. Returns the token that ends the call, possibly null.
     */
    public static Object enter(String probe) {
        return null;
    }

    /** Ends a call normally. The low 16 bits of {@code line} are the return's line, or 0 if unknown. */
    public static void exit(Object call, int line) {}

    /** Ends a call with an exception. */
    public static void fail(Throwable thrown, Object call) {}

    /**
     * A constructor is about to call {@code super()} or {@code this()}, which no handler may cover.
     * {@code constructor} is a constant that names the callee: {@code com/sample/A.<init>.(I)V}.
     */
    public static void delegate(Object call, String constructor) {}

    /** That call returned. */
    public static void resume(Object call) {}
}
