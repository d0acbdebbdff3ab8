package prfruntime.v1;

/** The word in the trace file that says what to record. {@code prftrace set} changes it while we run. */
final class Control {
    /** The highest level's letter, or 0 for off. */
    static final long LEVEL = 0xff;
    static final long CPU = 1 << 8;
    static final long ADAPTIVE = 1 << 9;
    /** The bits from here up are the threshold in nanoseconds. */
    static final int THRESHOLD_SHIFT = 16;

    private Control() {}
}
