package prfruntime.contract;

/** The word in the trace file that says what to record. {@code prftrace set} changes it during a run. */
public final class ControlWord {
    /** These bits are the highest level's letter, or 0 for off. */
    public static final int LEVEL = 0xff;
    public static final int CPU = 1 << 8;
    /** {@code prf.adaptive=true}: hot, tiny methods are muted, but still counted. */
    public static final int ADAPTIVE = 1 << 9;
    /** {@code prf.adaptive=auto}: they are muted and not counted, unless the other bit is set too. */
    public static final int AUTO = 1 << 10;
    /** The bits from here up are the threshold in nanoseconds. */
    public static final int THRESHOLD_SHIFT = 16;

    private ControlWord() {}
}
