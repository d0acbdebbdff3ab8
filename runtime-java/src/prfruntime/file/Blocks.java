package prfruntime.file;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * Hands out the file in blocks. A cursor goes round it and reuses the event blocks that it finds closed, so
 * the oldest events go first. Table blocks are never closed. It passes over the blocks of {@link KeptCalls},
 * whose events count as dropped all the same.
 *
 * <p>All state is in the file, where every runtime in the JVM sees it. Every method needs the file's lock.
 */
public final class Blocks {
    public static final int GRANULE = 256;
    public static final int HEADER_SIZE = 64;

    /** A smaller gap may not have room to name the open calls. */
    private static final int SMALLEST_USEFUL = 2048;

    // A block's header, after its first word.
    public static final int SEQUENCE = 8;
    private static final int STATE = 16;
    private static final int CHECKSUM = 20;
    private static final int USED = 24;
    private static final int EVENTS = 28;
    private static final int END_TIME = 32;
    public static final int LANE = 40;
    public static final int NUMBER = 44;
    public static final int START_TIME = 48;
    public static final int DEPTH = 56;
    public static final int LISTED = 60;

    public static final int EVENT_BLOCK = 1;
    private static final int TABLE_BLOCK = 2;
    public static final int SAMPLE_BLOCK = 3;

    private static final int HELD = 0;
    private static final int CLOSED = 1;
    /**
     * Closed long after it was taken: its events are newer than its place says, so it is passed over once.
     */
    private static final int SPARED = 2;
    // Any greater state is the record of the call that the block is kept for.

    public final KeptCalls kept;
    private final TraceFile file;
    private final ByteBuffer bytes;
    private final LongBuffer words;

    public Blocks(TraceFile file) {
        this.file = file;
        bytes = file.bytes;
        words = file.words;
        kept = new KeptCalls(words);
    }

    /** Whether writers may hold another event block. What they hold must leave room for the tables. */
    public boolean hasEventRoom() {
        return eventRoom() >= GRANULE;
    }

    private long eventRoom() {
        return words.get(TraceFile.CAPACITY) * 7 / 16 - words.get(TraceFile.HELD_BYTES);
    }

    /**
     * An empty block for events or samples, of at most the wanted size, or 0. The more writers, the smaller
     * it is.
     */
    public int takeRingBlock(int kind, int wanted) {
        long share = eventRoom() / (words.get(TraceFile.HELD_BLOCKS) + 4);
        int size = (int)Math.max(GRANULE, Math.min(wanted, share)) & -GRANULE;
        if (!hasEventRoom()) {
            return 0;
        }
        int block = take(kind, size, Math.min(size, SMALLEST_USEFUL));
        block = block != 0 ? block : take(kind, size, GRANULE);
        if (block != 0) {
            file.add(TraceFile.HELD_BLOCKS, 1);
            file.add(TraceFile.HELD_BYTES, size(block));
        }
        return block;
    }

    /** A zeroed table block of at least {@code least} bytes, or 0. */
    int takeTableBlock(int wanted, int least) {
        long room = (words.get(TraceFile.CAPACITY) / 2 - words.get(TraceFile.TABLE_BYTES)) & -GRANULE;
        int block =
            least <= room ? take(TABLE_BLOCK, (int)Math.min(room, Math.max(wanted, least)), least) : 0;
        if (block != 0) {
            file.add(TraceFile.TABLE_BYTES, size(block));
        }
        return block;
    }

    public void close(int block, int end, int events, long endTime) {
        bytes.putInt(block + USED, end - block);
        bytes.putInt(block + EVENTS, events);
        bytes.putLong(block + END_TIME, endTime);
        bytes.putInt(block + CHECKSUM, file.checksum(block + USED, end));
        long age = words.get(TraceFile.TRAVELLED) - bytes.getLong(block + SEQUENCE);
        bytes.putInt(block + STATE, age > words.get(TraceFile.CAPACITY) / 4 ? SPARED : CLOSED);
        file.add(TraceFile.HELD_BLOCKS, -1);
        file.add(TraceFile.HELD_BYTES, -size(block));
    }

    /** Changes a value in an event block, unless the block has been reused since it had that sequence. */
    public void amend(int block, long sequence, int offset, int value) {
        if (isBlock(block) && bytes.getLong(block + SEQUENCE) == sequence) {
            bytes.putInt(offset, value);
            if (bytes.getInt(block + STATE) != HELD) {
                bytes.putInt(block + CHECKSUM,
                             file.checksum(block + USED, block + bytes.getInt(block + USED)));
            }
        }
    }

    public int size(int block) {
        return bytes.getChar(block + 6) * GRANULE;
    }

    private int take(int kind, int wanted, int least) {
        // Two whole laps pass every spared block and come back to it. In the last, kept blocks give way too.
        for (int laps = 0; laps < 3;) {
            int start = (int)words.get(TraceFile.CURSOR);
            int length = (int)words.get(TraceFile.LENGTH);
            if (length - start < wanted && file.grow()) {
                continue;
            }
            if (start >= length) {
                words.put(TraceFile.CURSOR, TraceFile.HEADER_SIZE);
                laps++;
                continue;
            }
            int end = start;
            while (end < length && end - start < wanted && isReusable(end, laps < 2)) {
                end += extent(end);
            }
            if (end - start >= least) {
                int size = Math.min(end - start, wanted);
                reclaim(start, start + size);
                open(start, kind, size);
                return start;
            }
            reclaim(start, end); // Too small to use, but its events are the oldest.
            if (end < length) {
                if (bytes.getInt(end + STATE) == SPARED) {
                    bytes.putInt(end + STATE, CLOSED);
                }
                end += extent(end);
            }
            advance(start, end);
        }
        return 0;
    }

    private long advance(int from, int to) {
        words.put(TraceFile.CURSOR, to);
        return file.add(TraceFile.TRAVELLED, to - from);
    }

    private void reclaim(int start, int end) {
        for (int at = start, next; at < end; at = next) {
            next = at + extent(at);
            if (isBlock(at)) {
                countDropped(at);
                kept.lose(bytes.getInt(at + LANE), bytes.getLong(at + START_TIME),
                          bytes.getLong(at + END_TIME));
                file.add(TraceFile.BLOCKS, -1);
                bytes.putLong(at, 0);
            }
        }
    }

    /** A block that was kept has been counted already. */
    private void countDropped(int block) {
        if (bytes.getInt(block + STATE) == CLOSED && bytes.getChar(block + 4) == EVENT_BLOCK) {
            long endTime = bytes.getLong(block + END_TIME);
            long droppedUntil = words.get(TraceFile.DROPPED_UNTIL);
            if (droppedUntil == 0 || endTime - droppedUntil > 0) {
                words.put(TraceFile.DROPPED_UNTIL, endTime);
            }
            file.add(TraceFile.DROPPED_EVENTS, bytes.getInt(block + EVENTS));
        }
    }

    private void open(int block, int kind, int size) {
        int cleared = kind == TABLE_BLOCK ? size : HEADER_SIZE + 8;
        for (int at = 0; at < cleared; at += 8) {
            bytes.putLong(block + at, 0);
        }
        bytes.putLong(block + SEQUENCE, advance(block, block + size));
        bytes.putLong(block, firstWord(block, kind | size / GRANULE << 16));
        file.add(TraceFile.BLOCKS, 1);
    }

    /** The check in the low half tells a header from whatever a reused block left behind. */
    private long firstWord(int block, int shape) {
        long high = (long)shape << 32;
        return high | ((high | block) ^ words.get(TraceFile.SALT)) * 0x9e3779b97f4a7c15L >>> 32;
    }

    private boolean isBlock(int at) {
        long word = bytes.getLong(at);
        return word >>> 48 != 0 && (word >>> 32 & 0xffc0) == 0 && word == firstWord(at, (int)(word >>> 32));
    }

    /** If a slow call needs a block that would be reusable, this marks it as kept. */
    private boolean isReusable(int at, boolean mayKeep) {
        if (!isBlock(at)) {
            return true;
        }
        int state = bytes.getInt(at + STATE);
        if (state == HELD || state == SPARED) {
            return false;
        }
        int keeper =
            mayKeep ? kept.findKeeper(state == CLOSED ? 0 : state, bytes.getInt(at + LANE),
                                      bytes.getLong(at + START_TIME), bytes.getLong(at + END_TIME), size(at))
                    : 0;
        if (keeper != 0) {
            countDropped(at);
            bytes.putInt(at + STATE, keeper);
        }
        return keeper == 0;
    }

    private int extent(int at) {
        return isBlock(at) ? size(at) : GRANULE;
    }
}
