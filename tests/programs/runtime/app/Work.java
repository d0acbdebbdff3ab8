package app;

/** Traced methods. The classes of the unnamed package, which drive them, are not traced. */
public final class Work {
    private Work() {}

    public static int leaf(int value) {
        return value * 31 + 7;
    }

    /** Two leaves, and a failure if the value is a multiple of 100. */
    public static int branch(int value) {
        int sum = leaf(value) + leaf(-value);
        try {
            return value % 100 == 0 ? fail() : sum;
        } catch (IllegalStateException expected) {
            return sum;
        }
    }

    public static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    public static int fail() {
        throw new IllegalStateException("secret");
    }

    public static void outer(Runnable body) {
        body.run();
    }

    public static void inner(Runnable body) {
        body.run();
    }

    public static void advanced() {}

    public static void maintenance() {}

    public static void spin(long nanoseconds) {
        for (long start = System.nanoTime(); System.nanoTime() - start < nanoseconds;) {
            // Only the time matters.
        }
    }

    /** Some hundred nanoseconds of arithmetic that the compiler cannot shorten. */
    public static long mix(long value) {
        for (int i = 0; i < 100; i++) {
            value = (value ^ value >>> 29) * 0x9e3779b97f4a7c15L + i;
        }
        return value;
    }
}
