package prfruntime.v1;

/**
 * {@code prf.adaptive} for one method on one lane. While the method is hot and tiny, its calls are silent:
 * they are counted, leave no events, and about one in 64 is timed. That sample gives the others their time.
 */
final class Sampler {
    private static final int WINDOW_CALLS = 512;
    /** Hot: a window's calls came within this time. */
    private static final long HOT_NANOS = 50_000_000;
    /** Tiny: below this on average. It stays silent up to twice as much. */
    private static final long TINY_NANOS = 1_000;
    /** A sample this long is more likely a pause than typical, so it stands only for itself. */
    private static final long SLOW_NANOS = 20_000;
    private static final int FRACTION_BITS = 8;

    /** Silent calls since the last sample. */
    int skipped;
    /** The estimate for one call. */
    long duration;

    private boolean silent;
    private boolean recursive;
    private int interval;
    private int random;
    // Moving averages, in fixed point. A sample less the clock's cost may be negative.
    private long meanDuration;
    private long meanSelf;
    private long clockCost;
    private int windowCalls;
    private long windowTime;
    private long windowStart;

    Sampler(int seed) {
        random = seed;
    }

    /** The outermost call of a recursion holds all of its time, so it is always timed. */
    static boolean isSilent(Slot slot, long control) {
        Sampler sampler = slot.sampler;
        return sampler != null && (control & Control.ADAPTIVE) != 0 && sampler.silent &&
            !(sampler.recursive && slot.open == 0);
    }

    /** Whether the next call is silent and no sample. */
    static boolean skips(Slot slot, long control) {
        return isSilent(slot, control) && slot.sampler.skipped < slot.sampler.interval;
    }

    static boolean isSlowSample(Frame frame, long now) {
        return frame.is(Frame.SAMPLE) && now - frame.start > SLOW_NANOS;
    }

    /** Counts a silent call, and returns the state that it adds. */
    int begin(Frame frame, Slot slot) {
        if (skipped < interval) {
            slot.row.addUntimed(1);
            skipped++;
            return Frame.SILENT;
        }
        // At random, so as not to fall in step with a pattern in the calls.
        random = random * 1_664_525 + 1_013_904_223;
        interval = skipped + 1 + (random >>> 25);
        slot.row.addUntimed(1);
        skipped++;
        long before = System.nanoTime();
        frame.start = System.nanoTime();
        clockCost += (Math.min(frame.start - before, TINY_NANOS << 2) * (1 << FRACTION_BITS) - clockCost) / 8;
        return Frame.SILENT | Frame.SAMPLE;
    }

    /** A silent call will be counted as a timed one instead. */
    void withdraw(Slot slot) {
        slot.row.addUntimed(-1);
        if (skipped > 0) {
            skipped--;
            interval--;
        }
    }

    /** Ends a silent call and returns its estimated duration. */
    long end(Frame frame, Slot slot, long now) {
        if (frame.is(Frame.SAMPLE)) {
            long measured = Math.max(now - frame.start, 0);
            long net = (measured << FRACTION_BITS) - clockCost;
            meanDuration += (net - meanDuration) / 8;
            meanSelf += (net - (frame.callees << FRACTION_BITS) - meanSelf) / 8;
            duration = Math.max(meanDuration, 0) >> FRACTION_BITS;
            long self = Math.min(Math.max(meanSelf, 0) >> FRACTION_BITS, duration);
            slot.row.estimate(skipped, Math.max(net, 0) >> FRACTION_BITS, duration, self, slot.open > 1);
            interval -= skipped;
            skipped = 0;
            observe(measured, now, slot.open > 1);
        }
        return duration;
    }

    /** Takes note of a timed call, and after each window of them decides whether the next are silent. */
    void observe(long measured, long now, boolean nested) {
        recursive |= nested;
        windowTime += recursive && !nested ? 0 : measured;
        if (++windowCalls == WINDOW_CALLS) {
            long mean = windowTime / WINDOW_CALLS;
            silent = silent ? mean < 2 * TINY_NANOS : mean < TINY_NANOS && now - windowStart < HOT_NANOS;
            windowCalls = 0;
            windowTime = 0;
            windowStart = now;
        }
    }
}
