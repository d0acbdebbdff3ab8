package prfruntime.lock;

/** The kinds of key and of table record that the lock profiler adds to a trace; see docs/trace-format.md. */
final class LockRecords {
    static final int LOCK_KEY = 3;
    static final int STACK_KEY = 4;
    static final int CONTENTION_KEY = 5;

    static final int LOCK_ROW = 5;
    static final int CONTENTION_ROW = 6;

    private LockRecords() {}
}
