package prfruntime.file;

import java.io.IOException;
import java.util.HashMap;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * Makes keys and their rows on first use, within the tables' half of the file.
 *
 * <p>A histogram grows after its row is made, so each row is promised room for a typical one. Private rows
 * stop at half of the budget, stripes at five eighths and other private records at six, which leaves the rest
 * for new keys.
 */
public final class Catalog {
    private static final int ROW_PROMISE = 8 * (Row.LENGTH + 14 * Row.PAGE_LENGTH);
    private static final int TABLE_PROMISE = 2048;
    private static final int LONGEST_TEXT = 0xffff;
    private static final int STRIPES = 8;

    private final TraceFile file;
    private final Blocks blocks;
    private final Table shared;
    private final HashMap<String, Key> methods = new HashMap<>();
    private final Key otherMethod;
    private final Failure otherFailure;
    private final Failure outOfMemory;

    /** Needs the file's lock. */
    public Catalog(TraceFile file, Blocks blocks) throws IOException {
        this.file = file;
        this.blocks = blocks;
        shared = new Table(file, blocks);
        Row row = newRow(shared, Key.OTHER_METHOD, true);
        int counter = shared.add(Table.COUNTER, 2, Key.OTHER_FAILURE);
        if (row == null || counter == 0) {
            throw new IOException("there is no room left in " + file.path);
        }
        otherMethod = new Key(Key.OTHER_METHOD, row);
        otherFailure = new Failure(Key.OTHER_FAILURE, "", otherMethod, Key.NONE, file.words, counter + 1);
        outOfMemory = newFailure(OutOfMemoryError.class.getName(), otherMethod, Key.NONE);
    }

    @OutOfLine
    public Key method(String probe, boolean isWide) {
        synchronized (TraceFile.LOCK) {
            Key key = methods.get(probe);
            if (key == null) {
                int id = define(Key.METHOD, probe, Key.NONE, isWide ? 0 : Key.NONE, ROW_PROMISE);
                Row row = id == Key.NONE ? null : newRow(shared, id, true);
                key = row == null ? new Key(otherMethod.id, otherMethod.row) : new Key(id, row);
                methods.put(probe, key);
            }
            return key;
        }
    }

    /** Never fails: what cannot be defined is counted under a more general key. */
    public Failure failure(Class<?> thrown, Key origin, int stopper) {
        try {
            String type = thrown.getName();
            Failure known = find(type, origin, stopper);
            if (known != null) {
                return known;
            }
            Headroom.require();
            synchronized (TraceFile.LOCK) {
                known = find(type, origin, stopper);
                return known != null ? known : newFailure(type, origin, stopper);
            }
        } catch (OutOfMemoryError full) {
            return thrown == OutOfMemoryError.class ? outOfMemory : otherFailure;
        }
    }

    private static Failure find(String type, Key origin, int stopper) {
        Failure failure = origin.failures;
        while (failure != null && !(failure.stopper == stopper && failure.type.equals(type))) {
            failure = failure.next;
        }
        return failure;
    }

    private Failure newFailure(String type, Key origin, int stopper) {
        int id = define(Key.FAILURE, type, origin.id, stopper, 16);
        int counter = id == Key.NONE ? 0 : shared.add(Table.COUNTER, 2, id);
        if (counter == 0) {
            return otherFailure;
        }
        origin.failures = new Failure(id, type, origin, stopper, file.words, counter + 1);
        return origin.failures;
    }

    /**
     * The best row there is room for, for a lane that calls a method often. {@code own} is the table of the
     * lane's private rows, or null if there is no room for one.
     */
    @OutOfLine
    public Row busyRow(Key key, Table own, int laneId) {
        synchronized (TraceFile.LOCK) {
            if (key.id == Key.OTHER_METHOD) {
                return key.row;
            }
            if (own != null && promise(ROW_PROMISE, 4)) {
                Row row = newRow(own, key.id, false);
                return row != null ? row : key.row;
            }
            if (key.stripes == null) {
                key.stripes = new Row[STRIPES];
            }
            int stripe = laneId % STRIPES;
            if (key.stripes[stripe] == null && promise(ROW_PROMISE, 5)) {
                key.stripes[stripe] = newRow(shared, key.id, true);
            }
            return key.stripes[stripe] != null ? key.stripes[stripe] : key.row;
        }
    }

    /** The index of a new record of zeros in a busy lane's own table, or 0. */
    @OutOfLine
    public int addPrivateRecord(Table own, int kind, int length, int key) {
        synchronized (TraceFile.LOCK) {
            return promise(8 * length, 6) ? own.add(kind, length, key) : 0;
        }
    }

    /** A table for a lane that is busy, or null if there is no room for one. */
    @OutOfLine
    public Table newPrivateTable() {
        synchronized (TraceFile.LOCK) {
            return promise(TABLE_PROMISE, 4) ? new Table(file, blocks) : null;
        }
    }

    /** The ID of a new key whose totals its caller keeps, or NONE. */
    public int addKey(int kind, String text, int first, int second) {
        synchronized (TraceFile.LOCK) {
            return define(kind, text, first, second, 0);
        }
    }

    /** The index of a new record of zeros for such a key, or 0. */
    @OutOfLine
    public int addRecord(int kind, int length, int key) {
        synchronized (TraceFile.LOCK) {
            return promise(8 * length, 8) ? shared.add(kind, length, key) : 0;
        }
    }

    private static Row newRow(Table table, int key, boolean shared) {
        int record = table.add(Table.ROW, Row.LENGTH, key);
        return record == 0 ? null : new Row(table, key, record, shared);
    }

    /**
     * Writes a key's record and returns its ID, or NONE. {@code more} is the room that its totals will need.
     */
    private int define(int kind, String text, int first, int second, int more) {
        int room = Math.min(TraceFile.encodedSize(text), LONGEST_TEXT);
        int length = 3 + (room + 7) / 8;
        int record = promise(8 * length + more, 8) ? shared.reserve(length) : 0;
        if (record == 0) {
            return Key.NONE;
        }
        int start = record * 8;
        int size = file.putText(start + 24, text, room);
        file.bytes.putInt(start + 12, kind | size << 16);
        file.bytes.putInt(start + 16, first);
        file.bytes.putInt(start + 20, second);
        int id = (int)file.add(TraceFile.KEYS, 1) - 1;
        file.bytes.putInt(start + 8, file.checksum(start + 12, start + 24 + size) ^ id);
        shared.commit(Table.KEY, length, id);
        return id;
    }

    private boolean promise(int size, int eighths) {
        long limit = file.words.get(TraceFile.CAPACITY) / 16 * eighths;
        boolean fits = file.words.get(TraceFile.PROMISED_BYTES) + size <= limit;
        if (fits) {
            file.add(TraceFile.PROMISED_BYTES, size);
        }
        return fits;
    }
}
