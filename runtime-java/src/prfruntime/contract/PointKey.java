package prfruntime.contract;

/** What the runtime and the trace's reader agree on about a point's keys; see docs/trace-format.md. */
public final class PointKey {
    /** The kind of the key that holds a point's traits. */
    public static final int TRAITS_KIND = 6;
    /** Stands for every text for which the run had no more room. */
    public static final String OTHER_TEXT = "(other)";

    private PointKey() {}
}
