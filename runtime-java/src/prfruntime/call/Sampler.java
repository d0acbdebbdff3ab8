package prfruntime.call;

/**
 * Carries out {@code prf.adaptive} for one method on one lane. While the lane is hot and the method tiny, its
 * calls are muted: they are counted, leave no events, and about one in 128 is timed. That sample gives the
 * others their time.
 */
final class Sampler {
    private static final int WINDOW_CALLS = 512;
    /**
     * A lane is hot if it times a call, of any method, at least this often. A thousand tiny methods together
     * cost as much as one that is called a thousand times as often.
     */
    private static final long HOT_INTERVAL_NANOS = 100_000;
    /** A method is tiny if its mean is below this. It stays muted up to twice as much. */
    private static final long TINY_NANOS = 1_000;
    /** A sample this long is more likely a pause than typical, so it stands only for itself. */
    private static final long SLOW_NANOS = 20_000;
    /** A method is recursive if more than one of its calls in so many is inside another. */
    private static final int RECURSIVE_ONE_IN = 8;
    private static final int SAMPLE_BITS = 7;
    private static final int FRACTION_BITS = 8;
    /** A moving average gives each new value one part in so many. */
    private static final int INERTIA = 8;

    boolean isMuted;

    private final Slot slot;
    private final CallStack lane;
    /** This, less the slot's remaining skips, is the number of muted calls that have no time yet. */
    private int granted;
    private int random;
    // These are moving averages, in fixed point. A sample less the clock's cost may be negative.
    private long meanDuration;
    private long meanSelf;
    private long clockCost;
    // These describe the current window of calls. Inner calls are those inside another call of the method.
    private int observed;
    private int allCalls, innerCalls;
    private long allTime, innerTime;
    private long windowStart;
    private long timedBeforeWindow;

    Sampler(Slot slot, CallStack lane) {
        this.lane = lane;
        this.slot = slot;
        random = slot.id;
    }

    static boolean isSlowSample(Frame frame, long now) {
        return frame.is(Frame.SAMPLE) && now - frame.start > SLOW_NANOS;
    }

    /** Counts a muted call, and returns the state that this adds. */
    int begin(Frame frame) {
        if (slot.skips > 0) {
            slot.row.addUntimed(1);
            slot.skips--;
            return Frame.MUTED;
        }
        long before = System.nanoTime();
        long after = System.nanoTime();
        long cost = Math.min(after - before, SLOW_NANOS / 4) << FRACTION_BITS;
        clockCost = clockCost == 0 ? cost : clockCost + (cost - clockCost) / INERTIA;
        frame.start = System.nanoTime();
        slot.row.addUntimed(1);
        // The gap to the next sample is random, so that it cannot fall in step with a pattern in the calls.
        random = random * 1_664_525 + 1_013_904_223;
        slot.skips = random >>> (31 - SAMPLE_BITS);
        granted += slot.skips + 1;
        return Frame.MUTED | Frame.SAMPLE;
    }

    /** Takes back the count of a muted call, which will be counted as a timed one instead. */
    void withdraw() {
        slot.row.addUntimed(-1);
        granted--;
    }

    /** Ends a sample. */
    void end(long measured, long callees, long now) {
        long net = (measured << FRACTION_BITS) - clockCost;
        meanDuration += (net - meanDuration) / INERTIA;
        meanSelf += (net - (callees << FRACTION_BITS) - meanSelf) / INERTIA;
        slot.estimate = (int)whole(meanDuration);
        int calls = granted - slot.skips;
        if (calls > 0) {
            slot.row.estimate(calls, whole(net), slot.estimate, Math.min(whole(meanSelf), slot.estimate),
                              slot.open > 1);
            granted -= calls;
        }
        observe(measured, 1 << SAMPLE_BITS, now);
    }

    /** A slow sample is recorded as one timed call, but the calls that it stands for may be as slow. */
    void observeSlowSample(long measured, long now) {
        observe(measured, (1 << SAMPLE_BITS) - 1, now);
    }

    private static long whole(long fixedPoint) {
        return Math.max(fixedPoint + (1 << FRACTION_BITS - 1), 0) >> FRACTION_BITS;
    }

    /**
     * Notes a timed call that stands for {@code weight} calls. After each window, it decides whether the
     * next are muted.
     */
    void observe(long measured, int weight, long now) {
        if (slot.open > 1) {
            innerCalls += weight;
            innerTime += measured * weight;
        }
        allCalls += weight;
        allTime += measured * weight;
        if (observed++ == 0) {
            windowStart = now;
            timedBeforeWindow = lane.timedCalls;
        } else if (observed == WINDOW_CALLS) {
            decide(now);
            observed = innerCalls = allCalls = 0;
            innerTime = allTime = 0;
        }
    }

    private void decide(long now) {
        boolean isRecursive = innerCalls * RECURSIVE_ONE_IN > allCalls;
        long mean = isRecursive ? innerTime / innerCalls : allTime / allCalls;
        boolean isHot = now - windowStart < (lane.timedCalls - timedBeforeWindow) * HOT_INTERVAL_NANOS;
        slot.mutedFrom = (byte)(isRecursive ? 1 : 0);
        if (isMuted ? mean < 2 * TINY_NANOS : mean < TINY_NANOS && isHot) {
            isMuted = true;
        } else {
            stop();
        }
    }

    /** Unmutes the method, so that every call is timed. */
    void stop() {
        isMuted = false;
        granted -= slot.skips;
        slot.skips = 0;
    }
}
