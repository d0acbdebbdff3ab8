package prfruntime.util;

/**
 * Makes a many-step change all or nothing: if the stack is nearly full, it overflows before the first step.
 * It asks for 4 KiB when compiled and 11 KiB when interpreted, which the smallest stack that a JVM allows
 * has.
 */
public final class Headroom {
    private static final int FRAMES = 48;

    private Headroom() {}

    @OutOfLine
    public static void require() {
        descend(FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
    }

    /** For a thread's first entry, so that the exit which follows finds room too. */
    @OutOfLine
    public static void requirePlenty() {
        descend(2 * FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
    }

    /** Tells whether so much of the heap is free. Running out while a JDK class is initialized breaks it. */
    public static boolean hasHeap(long bytes) {
        Runtime runtime = Runtime.getRuntime();
        return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > bytes;
    }

    /** The values that outlive the inner call keep the frames from shrinking when they are compiled. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
        return frames == 0
            ? a
            : (((descend(frames - 1, b, c, d, e, f, g, h, a) * a + b) * c + d) * e + f) * g + h;
    }
}
