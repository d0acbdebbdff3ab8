package prfruntime.contract;

/** The word in the trace file that says what to record. {@code prftrace set} changes it during a run. */
public final class ControlWord {
    /** These bits are the highest level's letter, or 0 for off. */
    public static final int LEVEL = 0xff;
    public static final int CPU = 1 << 8;
    public static final int ADAPTIVE = 1 << 9;
    /** The bits from here up are the threshold in nanoseconds. */
    public static final int THRESHOLD_SHIFT = 16;

    private ControlWord() {}
}
