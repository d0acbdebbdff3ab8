package prfruntime.contract;

/** The kind of a lock's row, as the trace has it; see docs/trace-format.md. */
public final class LockKind {
    public static final char MONITOR = 'm';
    public static final char LOCK = 'l';
    public static final char READ = 'r';
    public static final char WRITE = 'w';
    public static final char SEMAPHORE = 's';
    public static final char LATCH = 'a';
    public static final char CONDITION = 'c';
    public static final char MAP = 'b';
    /** A lock of the application's own, which for all we know several threads can hold. */
    public static final char CUSTOM = 'x';
    /** An AbstractQueuedSynchronizer of the application's own, of which only the queue is seen. */
    public static final char SYNCHRONIZER = 'q';

    private LockKind() {}
}
