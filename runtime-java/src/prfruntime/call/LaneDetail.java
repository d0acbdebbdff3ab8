package prfruntime.call;

/** The part of a lane that only some need. It is kept apart so that 100,000 waiting threads stay small. */
final class LaneDetail {
    private static final int[] NO_WORDS = {};

    /** See {@link Budget}. */
    long debt, reviewedAt, callCost;
    int period;
    /** The self time of calls without a path, since the lane last earned one; see {@link Paths}. */
    long restTime;
    /** The last long time without an event, and the path that it was spent in. A pause of the JVM is such. */
    long gapEnd, gapLength;
    int gapPath;
    /** See {@link HeapCounters}. It may be null. */
    long[] heapCounters;
    /** For each {@link Counter}, the word in which the lane counts without those, or 0. */
    int[] counterWords = NO_WORDS;
    /** What the counter of the last counted call that failed was left at. */
    long failedAtCount;
}
