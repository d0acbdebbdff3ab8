package prfruntime.contract;

/** What a lock probe reports. It is the first letter of the probe's description; see {@link LockHead}. */
public final class LockAction {
    /** A synchronized block begins or ends. */
    public static final char ENTER = 'm', EXIT = 'M';
    /** A ConcurrentHashMap locks or unlocks a bin. */
    public static final char ENTER_BIN = 'b', EXIT_BIN = 'B';
    /** A call may reach a synchronized method. */
    public static final char CALL = 'c';
    /** A synchronized method begins. */
    public static final char METHOD = 's', STATIC_METHOD = 'S';
    /** The thread waits on a monitor. */
    public static final char WAIT = 'w';
    public static final char ACQUIRE = 'a';
    /** The thread takes the lock only if it need not wait. */
    public static final char TRY = 't';
    public static final char RELEASE = 'r';
    /** The thread waits on a condition or a latch. */
    public static final char AWAIT = 'W';
    /** The call gives a side or a condition of the lock. */
    public static final char VIEW = 'v';
    public static final char CREATE = 'n';
    /** A stamp is converted to one for writing, for reading, or for an optimistic read that holds nothing. */
    public static final char UPGRADE = 'u', DOWNGRADE = 'd', DROP = 'o';
    /** The thread joins a synchronizer's queue. */
    public static final char QUEUE = 'q', SHARED_QUEUE = 'Q';

    private LockAction() {}
}
