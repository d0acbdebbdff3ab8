package prfruntime.file;

import java.nio.LongBuffer;

/**
 * The slowest calls of each endpoint or outermost method, as a list of table records; see
 * docs/trace-format.md. The end of a call only writes its record. The blocks that it spans are found when the
 * cursor comes to reuse them, and are free again as soon as the record has passed to a slower call.
 *
 * <p>All state is in the file, where every runtime in the JVM sees it. Every method needs the file's lock.
 */
public final class KeptCalls {
    /** A shorter call is not worth a block, and needs no look at the list. */
    static final int SHORTEST = 1 << 20;

    private static final int KIND = 12;
    private static final int PER_KEY = 5;
    private static final int MOST_RECORDS = 1024;
    /** A call may always have a few blocks of the usual size. */
    private static final int LEAST_ALLOWANCE = 128 << 10;

    // A record's words.
    private static final int START = 1;
    private static final int DURATION = 2;
    private static final int THREAD = 3;
    private static final int REQUEST = 4;
    private static final int IS_CUT = 5;
    private static final int UNTIL = 6;
    private static final int LANES = 7;
    private static final int BYTES = 8;
    private static final int NEXT = 9;
    private static final int LENGTH = 10;

    private final LongBuffer words;

    KeptCalls(LongBuffer words) {
        this.words = words;
    }

    /**
     * Gives the call's record, or 0 if it is not slow enough. {@code lanes} has bit {@code id % 64} for each
     * lane that worked for it.
     */
    public int offer(Catalog catalog, Key key, long start, long duration, long thread, long request,
                     long lanes) {
        int count = 0;
        int ownCount = 0;
        int shortest = 0;
        int ownShortest = 0;
        for (int at = first(); at != 0; at = next(at), count++) {
            shortest = shorter(shortest, at);
            if (words.get(at) >>> 32 == key.id) {
                ownShortest = shorter(ownShortest, at);
                ownCount++;
            }
        }
        boolean mayAdd =
            ownCount < PER_KEY && count < Math.min(MOST_RECORDS, words.get(TraceFile.CAPACITY) >> 14);
        int record = mayAdd ? catalog.addRecord(KIND, LENGTH, key.id) : 0;
        if (record != 0) {
            words.put(record + NEXT, first());
            words.put(TraceFile.KEPT_CALLS, record);
        } else {
            record = ownCount < PER_KEY ? shortest : ownShortest;
            if (record == 0 || duration <= words.get(record + DURATION)) {
                key.keptFrom = record == 0 ? Long.MAX_VALUE : words.get(record + DURATION);
                return 0;
            }
        }
        words.put(record + DURATION, 0); // Readers pass over the record while it changes.
        words.put(record, (long)key.id << 32 | LENGTH << 16 | KIND);
        words.put(record + START, start);
        words.put(record + THREAD, thread);
        words.put(record + REQUEST, request);
        words.put(record + IS_CUT, 0);
        words.put(record + UNTIL, start + duration);
        words.put(record + LANES, lanes);
        words.put(record + BYTES, 0);
        words.put(record + DURATION, duration);
        return record;
    }

    /** Adds a task that has ended after its request, unless the record has passed to another call. */
    public void extend(int record, long request, long lanes, long end) {
        if (words.get(record + REQUEST) == request && words.get(record + LANES) != 0) {
            words.put(record + LANES, lanes);
            words.put(record + UNTIL,
                      Math.max(end - words.get(record + UNTIL), 0) + words.get(record + UNTIL));
        }
    }

    /** Whether the call needs a block of this lane and period. Lane 0 has the samples of all threads. */
    private boolean spans(int record, int lane, long start, long end) {
        return (words.get(record + LANES) & (lane == 0 ? -1 : 1L << lane)) != 0 &&
            end - words.get(record + START) >= 0 && words.get(record + UNTIL) - start >= 0;
    }

    /**
     * Gives the record of the call that a block is kept for, or 0. Unless its {@code former} keeper still
     * needs it, it is charged to the slowest call that does. The calls may have an eighth of the file, and
     * each an eighth of that.
     */
    int findKeeper(int former, int lane, long start, long end, int size) {
        if (former != 0 && spans(former, lane, start, end)) {
            return former;
        }
        long share = words.get(TraceFile.CAPACITY) / 8;
        int keeper = 0;
        for (int at = first(); at != 0; at = next(at)) {
            if (spans(at, lane, start, end) && words.get(at + BYTES) < Math.max(share / 8, LEAST_ALLOWANCE) &&
                (keeper == 0 || shorter(keeper, at) == keeper)) {
                keeper = at;
            }
        }
        if (keeper != 0 && makeRoom(keeper, share)) {
            words.put(keeper + BYTES, words.get(keeper + BYTES) + size);
            return keeper;
        }
        return 0;
    }

    /** Notes in each call that spans a block that the block is gone. */
    void lose(int lane, long start, long end) {
        for (int at = first(); at != 0; at = next(at)) {
            if (spans(at, lane, start, end)) {
                words.put(at + IS_CUT, 1);
            }
        }
    }

    /** Takes the blocks of shorter calls away, shortest first, until the share has room. */
    private boolean makeRoom(int keeper, long share) {
        for (;;) {
            long used = 0;
            int shortest = keeper;
            for (int at = first(); at != 0; at = next(at)) {
                used += words.get(at + BYTES);
                shortest = words.get(at + BYTES) == 0 ? shortest : shorter(shortest, at);
            }
            if (used < share || shortest == keeper) {
                return used < share;
            }
            words.put(shortest + IS_CUT, 1);
            words.put(shortest + LANES, 0);
            words.put(shortest + BYTES, 0);
        }
    }

    /** {@code known} may be 0, and wins a tie. */
    private int shorter(int known, int other) {
        return known == 0 || words.get(other + DURATION) < words.get(known + DURATION) ? other : known;
    }

    private int first() {
        return (int)words.get(TraceFile.KEPT_CALLS);
    }

    private int next(int record) {
        return (int)words.get(record + NEXT);
    }
}
