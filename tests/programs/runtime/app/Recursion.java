package app;

/** Recurses until the stack is full. Its counters are plain stores, which cannot overflow. */
public final class Recursion {
    public static long began;
    public static long returned;
    public static long received;
    public static long thrown;
    public static long caught;

    private static final RuntimeException OWN = new IllegalStateException();

    private Recursion() {}

    public static long returning() {
        began++;
        long depth = 0;
        try {
            depth = returning();
            received++;
        } catch (StackOverflowError full) {
            // This is the deepest call.
        }
        returned++;
        return depth + 1;
    }

    public static void throwing() {
        began++;
        try {
            throwing();
        } catch (IllegalStateException own) {
            caught++;
        } catch (StackOverflowError full) {
            // This is the deepest call.
        }
        thrown++;
        throw OWN;
    }
}
