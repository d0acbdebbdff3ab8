package prfruntime.contract;

/** The side of a read-write lock that a probe concerns; see {@link LockHead}. */
public final class LockSide {
    public static final char NONE = '-';
    public static final char READ = 'r';
    public static final char WRITE = 'w';
    /** It is whichever side is held. */
    public static final char EITHER = 'e';
    /** The view that the call gives is a condition. */
    public static final char CONDITION = 'c';

    private LockSide() {}
}
