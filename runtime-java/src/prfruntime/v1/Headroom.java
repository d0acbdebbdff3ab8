package prfruntime.v1;

/**
 * Makes a many-step change all or nothing: if the stack is nearly full, it overflows before the first step.
 */
final class Headroom {
    private static final int FRAMES = 160;

    private Headroom() {}

    static void require() {
        descend(FRAMES, 1, 2);
    }

    /** For a thread's first entry, so that the exit which follows finds room too. */
    static void requirePlenty() {
        descend(4 * FRAMES, 1, 2);
    }

    /** The values that outlive the inner call keep the frames from shrinking when they are compiled. */
    private static long descend(int frames, long first, long second) {
        return frames == 0 ? first : descend(frames - 1, second, first + 1) * first + second;
    }
}
