package prfruntime.contract;

/**
 * What the calls at a point of a layer are, as bits. The table of layers gives them to each point, and the
 * trace stores them for its reader. So a bit keeps its value and its meaning for good.
 */
public final class Trait {
    /** The call begins a request, unless one began on its thread. Its text names the endpoint. */
    public static final int ROOT = 1;
    /** The call continues a request on another thread. */
    public static final int TASK = 1 << 1;
    /** The call gives a task to another thread. */
    public static final int HAND_OFF = 1 << 2;
    /** The call answers a remote caller. */
    public static final int SERVER = 1 << 3;
    /** The call handles a message, whose sender does not wait. */
    public static final int CONSUMER = 1 << 4;
    /** The call asks another service, and waits for its answer. */
    public static final int CLIENT = 1 << 5;
    /** The text is an HTTP method and a route, and the exit has the status in place of a line. */
    public static final int HTTP = 1 << 6;
    /** The call runs the SQL that is its text. */
    public static final int SQL = 1 << 7;
    /** The call runs many statements in one round trip. */
    public static final int BATCH = 1 << 8;
    /** The call makes SQL for its caller, whose line therefore counts as the place of that SQL. */
    public static final int GENERATES_SQL = 1 << 9;
    /** The call leads into a client library. The transfers inside it are its own time, and no calls. */
    public static final int DRIVER = 1 << 10;
    /** The call reads or writes a file or a socket. */
    public static final int TRANSFER = 1 << 11;
    /** The call writes to the standard stream that its text names. */
    public static final int PRINT = 1 << 12;
    /** The call is on the default list of those whose wall time counts. */
    public static final int WALL_TIME = 1 << 13;
    /** The call only marks that a request for the endpoint in its text went on after its root ended. */
    public static final int ASYNC_MARK = 1 << 14;
    /** The call is the time for which its thread was blocked on a lock. */
    public static final int BLOCKED = 1 << 15;

    private Trait() {}
}
