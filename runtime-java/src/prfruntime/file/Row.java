package prfruntime.file;

import static prfruntime.file.Mapping.WORDS;
import static prfruntime.file.Mapping.increase;

import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * Totals and a latency histogram for one key, in the file. A key may have many rows, which readers add up. A
 * private row belongs to one lane and needs no lock; whoever changes a shared row holds its monitor.
 *
 * <p>The histogram has eight buckets for each power of two. It is also the count of timed calls, and is
 * stored in pages of eight that are made on first use.
 */
public final class Row {
    static final int LENGTH = 14;
    static final int PAGE_LENGTH = 10;

    private static final int TOTAL = 1;
    private static final int RECURSIVE = 2;
    private static final int SELF = 3;
    private static final int MAX = 4;
    private static final int UNTIMED = 5;
    private static final int ERRORS = 6;
    private static final int UNBINNED = 8;
    private static final int CPU_CALLS = 9;
    private static final int CPU_TOTAL = 10;
    private static final int CPU_SELF = 11;
    private static final int WAITING_TOTAL = 12;
    private static final int WAITING_SELF = 13;

    public final boolean shared;
    private final Table table;
    private final int key;
    private final int at;
    private final int[] pages = new int[64];
    private long max;

    Row(Table table, int key, int at, boolean shared) {
        this.table = table;
        this.key = key;
        this.at = at;
        this.shared = shared;
    }

    /** Counts a timed call. */
    public void add(long duration, long self, boolean recursive) {
        int counter = counterOf(duration);
        raiseMax(duration);
        store(counter, duration, self, recursive);
    }

    /** The stores are alike, so a stack that allows the first allows them all. */
    private void store(int counter, long duration, long self, boolean recursive) {
        int total = at + (recursive ? RECURSIVE : TOTAL);
        long newCount = WORDS.get(counter) + 1;
        long newTotal = WORDS.get(total) + duration;
        long newSelf = WORDS.get(at + SELF) + self;
        WORDS.put(total, newTotal);
        WORDS.put(at + SELF, newSelf);
        WORDS.put(counter, newCount);
    }

    private void raiseMax(long duration) {
        if (duration > max) {
            WORDS.put(at + MAX, duration);
            max = duration;
        }
    }

    public long total() {
        return WORDS.get(at + TOTAL);
    }

    /** Gives the number of timed calls. */
    public long calls() {
        long calls = WORDS.get(at + UNBINNED);
        for (int page : pages) {
            for (int i = 0; page != 0 && i < 8; i++) {
                calls += WORDS.get(page + i);
            }
        }
        return calls;
    }

    /** Counts a call that has no time, or with -1 takes it back. */
    public void addUntimed(int calls) {
        increase(at + UNTIMED, calls);
    }

    public void addErrors(int errors) {
        increase(at + ERRORS, errors);
    }

    public void addCpu(long duration, long self, long cpu, long cpuSelf, boolean recursive) {
        increase(at + CPU_CALLS, 1);
        increase(at + CPU_SELF, cpuSelf);
        increase(at + WAITING_SELF, self - cpuSelf);
        if (!recursive) {
            increase(at + CPU_TOTAL, cpu);
            increase(at + WAITING_TOTAL, duration - cpu);
        }
    }

    static int bucketOf(long duration) {
        int shift = 60 - Long.numberOfLeadingZeros(duration | 8);
        return (shift << 3) + (int)(duration >>> shift);
    }

    private int counterOf(long duration) {
        int bucket = bucketOf(duration);
        int page = pages[bucket >> 3];
        return page != 0 ? page + (bucket & 7) : addPage(bucket);
    }

    @OutOfLine
    private int addPage(int bucket) {
        Headroom.require();
        synchronized (TraceFile.LOCK) {
            int record = table.reserve(PAGE_LENGTH);
            if (record == 0) {
                return at + UNBINNED;
            }
            WORDS.put(record + 1, bucket & -8);
            table.commit(Table.PAGE, PAGE_LENGTH, key);
            pages[bucket >> 3] = record + 2;
            return record + 2 + (bucket & 7);
        }
    }
}
