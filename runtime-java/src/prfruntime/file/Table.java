package prfruntime.file;

/**
 * Appends records to table blocks, which last for the whole run. A busy lane has a table of its own, so that
 * its totals share no cache line with another thread's. Every method needs the file's lock.
 */
public final class Table {
    // The kinds of record. Other parts of the runtime add their own.
    static final int KEY = 1;
    static final int ROW = 2;
    static final int PAGE = 3;
    public static final int COUNTER = 4;
    public static final int MUTING = 7;
    public static final int PATH = 8;
    public static final int TALLY = 9;
    public static final int STACK_FRAME = 10;

    private static final int LARGEST_BLOCK = 4096;

    final TraceFile file;
    private final Blocks blocks;
    private int next;
    private int end;
    private int blockSize = 512;

    Table(TraceFile file, Blocks blocks) {
        this.file = file;
        this.blocks = blocks;
    }

    /** The index of the first of so many zero words, or 0. They stay free until they are committed. */
    int reserve(int length) {
        if (end - next < length) {
            int least = (Blocks.HEADER_SIZE + length * 8 + Blocks.GRANULE - 1) & -Blocks.GRANULE;
            int block = blocks.takeTableBlock(blockSize, least);
            if (block == 0) {
                return 0;
            }
            next = (block + Blocks.HEADER_SIZE) / 8;
            end = (block + blocks.size(block)) / 8;
            blockSize = Math.min(2 * blockSize, LARGEST_BLOCK);
        }
        return next;
    }

    /** Shows the reserved record to readers, by writing its first word. */
    void commit(int kind, int length, int key) {
        file.words.put(next, (long)key << 32 | (long)length << 16 | kind);
        next += length;
    }

    /** Adds a record of zeros and returns its index, or 0. */
    int add(int kind, int length, int key) {
        int record = reserve(length);
        if (record != 0) {
            commit(kind, length, key);
        }
        return record;
    }
}
