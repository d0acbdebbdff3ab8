package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import prfruntime.file.TraceFile;

/** Measures what timing a call costs, for the budget and for the reader, which takes it out of the times. */
final class CallCost {
    /** A timed call costs so many tenths of a clock read, and its own duration holds so many of those. */
    private static final int CALL_TENTHS = 26, INNER_TENTHS = 11;
    private static final int CLOCK_READS = 4;
    /** Cold code and cache misses make a call cost up to so many times the least. More is an interruption. */
    private static final int MOST_MULTIPLE = 14;
    private static final long SLOWEST_CLOCK_NANOS = 2_000;

    /** A probe that takes this much longer than usual is delayed: by a first call, a lock or the disk. */
    static final long LEAST_DELAY_NANOS = 1_000;

    private long totalCost, totalWeight;
    /** The least time that so many reads of the clock have taken. */
    private long clockReads = CLOCK_READS * SLOWEST_CLOCK_NANOS;

    /**
     * Gives what a call costs the lane lately, and tells the trace the run's mean. The exit that has just
     * been recorded is a third of a call, but for the extra work of the slow path. In a tight loop that is
     * too much, but no call can cost more than the time from one to the next.
     */
    long measure(LaneDetail account, long exitNanos, long nanosBetweenCalls, int weight) {
        measureClock();
        long least = clockReads * CALL_TENTHS / 10 / CLOCK_READS;
        long most = Math.min(MOST_MULTIPLE * least, nanosBetweenCalls);
        long cost = Math.max(Math.min(3 * exitNanos - 3 * least / 2, most), least);
        totalCost += cost * weight;
        totalWeight += weight;
        WORDS.put(TraceFile.CALL_COST, totalCost / totalWeight);
        account.callCost += account.callCost == 0 ? cost : (cost - account.callCost) / 8;
        return Math.max(account.callCost, least);
    }

    /** Gives how much of one probe's time the mean costs do not cover. */
    static long excess(long nanos) {
        return nanos - (WORDS.get(TraceFile.CALL_COST) + WORDS.get(TraceFile.CPU_COST)) / 2;
    }

    /** It runs often, so that it is compiled: the interpreter takes twice as long to read the clock. */
    private void measureClock() {
        long start = System.nanoTime();
        long end = start;
        for (int i = 0; i < CLOCK_READS; i++) {
            end = System.nanoTime();
        }
        if (end > start && end - start < clockReads) {
            clockReads = end - start;
            WORDS.put(TraceFile.INNER_CALL_COST, clockReads * INNER_TENTHS / 10 / CLOCK_READS);
        }
    }
}
