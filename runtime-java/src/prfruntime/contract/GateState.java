package prfruntime.contract;

/** What a gate does with the calls of its method. */
public final class GateState {
    /** The runtime sees each call. */
    public static final int OPEN = 0;
    /** The calls are only counted. */
    public static final int COUNTING = 1;
    /** The runtime sees nothing. */
    public static final int CLOSED = 2;
    public static final int BITS = 2, MASK = 3;

    /** A counting gate finds its thread's counters in a table of this size. */
    public static final int COUNTING_THREADS = 1024;

    private GateState() {}
}
