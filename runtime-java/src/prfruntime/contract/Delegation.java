package prfruntime.contract;

/**
 * How the runtime recognises a call that only passes on the open call of the same layer, as when a pool's
 * {@code commit} calls the driver's. Such a call is not recorded, so that the work counts once.
 */
public final class Delegation {
    /** The open call has the same name. */
    public static final int BY_NAME = 0;
    /** The open call has the same name and the same receiver. */
    public static final int BY_NAME_AND_RECEIVER = 1;
    /** The open call has one of the traits in {@link PointField#OUTER_TRAITS}. */
    public static final int BY_TRAITS = 2;
    public static final int NEVER = 3;

    private Delegation() {}
}
