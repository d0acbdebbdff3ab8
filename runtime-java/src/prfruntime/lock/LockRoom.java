package prfruntime.lock;

import static prfruntime.file.Mapping.WORDS;

import prfruntime.file.Catalog;
import prfruntime.file.Key;
import prfruntime.file.TraceFile;

/**
 * A part of the lock profiler's room in the trace. Each purpose has its own, so that no flood of one thing
 * crowds out another. Its user provides the locking.
 */
final class LockRoom {
    /** A reader holds all of it in memory. */
    private static final int LARGEST_WHOLE = 8 << 20;
    private static final int USUAL_ENTRY = 256;

    private final Catalog catalog;
    private int left;

    /** The parts add up to an eighth of {@code prf.size}. */
    LockRoom(Catalog catalog, int sixteenths) {
        this.catalog = catalog;
        left = whole() / 16 * sixteenths;
    }

    static int whole() {
        return (int)Math.min(WORDS.get(TraceFile.CAPACITY) / 8, LARGEST_WHOLE);
    }

    boolean isFull() {
        return left < USUAL_ENTRY;
    }

    /** The ID of a new key, or NONE. The last one may overdraw the room a little. */
    int addKey(int kind, String text, int first, int second) {
        if (isFull()) {
            return Key.NONE;
        }
        left -= 32 + TraceFile.encodedSize(text);
        return catalog.addKey(kind, text, first, second);
    }

    /** The index of a new record for a key, or 0. */
    int addRecord(int kind, int length, int key) {
        if (key == Key.NONE) {
            return 0;
        }
        left -= 8 * length;
        return catalog.addRecord(kind, length, key);
    }
}
