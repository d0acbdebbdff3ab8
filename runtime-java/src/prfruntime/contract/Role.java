package prfruntime.contract;

/**
 * The letter that trace format 1 requires in a point's key. It follows from the point's traits, and is all
 * that a trace without stored traits says about them.
 */
public final class Role {
    public static final char REQUEST = 'r';
    public static final char MESSAGE = 'm';
    public static final char TASK = 't';
    public static final char STATEMENT = 's';
    public static final char PRINT = 'o';
    public static final char ASYNC_MARK = 'y';
    public static final char PLAIN = '-';

    private Role() {}
}
