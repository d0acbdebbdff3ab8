package prfruntime.contract;

/**
 * The description that a layer's probe passes to the runtime. It has these fields, in this order, for each
 * point that the call may turn out to be. The call's site follows them:
 *
 * <pre>
 * A;8c22;8c23;jdbc;java.sql.Connection.commit();commit;;2400;0;0;;;com.sample.Orders.save(int):42
 * </pre>
 *
 * Numbers are hexadecimal, and class names have dots.
 */
public final class PointField {
    public static final int LEVEL = 0;
    /** The event ID, or 0 for a point that leaves no event. */
    public static final int ENTRY_ID = 1;
    public static final int EXIT_ID = 2;
    public static final int LAYER = 3;
    /** What the views call the point. */
    public static final int LABEL = 4;
    /** What {@link Delegation} compares: the method's name, or the label if the table gives one. */
    public static final int NAME = 5;
    /** The name of the point's handler. It is empty if the call is only timed. */
    public static final int HANDLER = 6;
    public static final int TRAITS = 7;
    public static final int DELEGATION = 8;
    public static final int OUTER_TRAITS = 9;
    /** The type that the receiver must have. It is empty if the rewriter could prove that. */
    public static final int RECEIVER_TYPE = 10;
    /** The declared type of the first argument that the probe passes, if it passes one. */
    public static final int ARGUMENT_TYPE = 11;
    public static final int COUNT = 12;

    /** Ends each field. No name of a class or a method can hold it (JVMS 4.2). */
    public static final String END = ";";

    private PointField() {}
}
