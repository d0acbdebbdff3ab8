package prfruntime.lock;

import static prfruntime.file.Mapping.increase;

import java.util.HashMap;
import prfruntime.contract.LockKind;

/**
 * One lock, or one side of a read-write lock, and its totals. Until it gets a row of its own, it counts in
 * the row of a pool of like locks, and remembers its part so that it can move that to its own row later.
 * It is also the token of a synchronized method.
 */
final class ProfiledLock extends LockToken implements WeakTable.Value {
    // The row's words.
    static final int KIND = 1;
    static final int HOLDS = 2;
    static final int ENDED = 3;
    static final int HOLD_TIME = 4;
    static final int REENTRIES = 5;
    static final int UNMEASURED = 6;
    static final int FAILED = 7;
    static final int INTERRUPTED = 8;
    static final int CONTENTIONS = 9;
    static final int CONTENTION_TIME = 10;
    static final int WAITS = 11;
    static final int WAIT_TIME = 12;
    static final int STALLS = 13;
    static final int STALL_TIME = 14;
    static final int LENGTH = 15;

    /** After so many uses a lock is busy, and gets a row if there is room. */
    static final int BUSY_USES = 256;

    final LockState state;
    /** It is one of {@link LockKind}. */
    final char kind;
    final boolean isExclusive;
    /** The index of the lock's own row, or 0. */
    volatile int row;
    volatile RowAllocator.Pool pool;
    /** The lock's part of the pool's row, by word. */
    private long[] pooled;
    private int pooledUses;
    int pooledContentions;

    /**
     * The records of its contentions, and the probes of its events by point. This object's monitor guards
     * both.
     */
    HashMap<Contentions.ContentionKey, Integer> contentionRecords;
    HashMap<String, String> probes;

    ProfiledLock(LockState state, char kind) {
        this.state = state;
        this.kind = kind;
        isExclusive = kind == LockKind.MONITOR || kind == LockKind.LOCK || kind == LockKind.WRITE;
    }

    @Override
    public boolean isIdle(int sweep) {
        return state.isIdle(sweep);
    }

    /** Gives the lock that its contentions and events are recorded under: itself, or its pool's. */
    ProfiledLock reportedAs() {
        return row != 0 ? this : pool.lock;
    }

    boolean countsHolders() {
        return kind == LockKind.READ || kind == LockKind.CUSTOM;
    }

    /** Ends the hold of a synchronized method. */
    @Override
    public void complete(boolean gotLock) {
        if (state.owner != 0) {
            endHold(System.nanoTime());
        }
    }

    @Override
    public void fail(Throwable thrown) {
        complete(true);
    }

    void endHold(long now) {
        long length = state.giveUp(now);
        int own = row;
        if (own != 0) {
            increase(own + HOLD_TIME, length);
            increase(own + ENDED, 1);
        } else {
            add(HOLD_TIME, length);
            add(ENDED, 1);
        }
    }

    /** Adds without locking. Only an exclusive lock's holder may, and to the words up to UNMEASURED. */
    void addAsOwner(int word, long amount) {
        int own = row;
        if (own != 0) {
            increase(own + word, amount);
        } else {
            add(word, amount);
        }
    }

    void add(int word, long amount) {
        if (row == 0) {
            synchronized (pool) {
                if (row == 0) {
                    pooled = pooled == null || word >= pooled.length ? grown(word) : pooled;
                    pooled[word] += amount;
                    increase(pool.row + word, amount);
                    return;
                }
            }
        }
        synchronized (this) {
            increase(row + word, amount);
        }
    }

    private long[] grown(int word) {
        long[] more = new long[word <= UNMEASURED ? UNMEASURED + 1 : LENGTH];
        if (pooled != null) {
            System.arraycopy(pooled, 0, more, 0, pooled.length);
        }
        return more;
    }

    /** Notes a use of a lock that has no row, and tells whether to ask for one now. */
    boolean needsRow() {
        state.isRecent = true;
        return pool == null || ++pooledUses == BUSY_USES;
    }

    synchronized void join(RowAllocator.Pool first) {
        if (pool == null) {
            pool = first;
        }
    }

    void moveTo(int own) {
        if (pool == null) {
            row = own;
            return;
        }
        synchronized (pool) {
            for (int word = HOLDS; pooled != null && word < pooled.length; word++) {
                if (word != CONTENTIONS && word != CONTENTION_TIME) { // Those stay with the pool's stacks.
                    increase(pool.row + word, -pooled[word]);
                    increase(own + word, pooled[word]);
                }
            }
            pooled = null;
            row = own;
        }
    }
}
