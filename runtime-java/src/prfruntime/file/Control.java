package prfruntime.file;

/** The word in the trace file that says what to record. {@code prftrace set} changes it while we run. */
public final class Control {
    /** The highest level's letter, or 0 for off. */
    public static final long LEVEL = 0xff;
    public static final long CPU = 1 << 8;
    public static final long ADAPTIVE = 1 << 9;
    /** The bits from here up are the threshold in nanoseconds. */
    public static final int THRESHOLD_SHIFT = 16;

    private Control() {}
}
