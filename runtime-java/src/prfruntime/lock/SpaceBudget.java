package prfruntime.lock;

import static prfruntime.file.Mapping.WORDS;

import prfruntime.file.Catalog;
import prfruntime.file.Key;
import prfruntime.file.TraceFile;

/**
 * The bytes of the trace that one kind of lock record may take. Each kind has its own budget, so that a flood
 * of one cannot crowd out another. The caller provides the locking.
 */
final class SpaceBudget {
    /** The budgets together stay under this, because a reader holds all lock records in memory. */
    private static final int LARGEST_WHOLE = 8 << 20;
    private static final int USUAL_ENTRY = 256;

    private final Catalog catalog;
    private int left;

    /** Takes so many sixteenths of the whole, which is an eighth of {@code prf.size}. */
    SpaceBudget(Catalog catalog, int sixteenths) {
        this.catalog = catalog;
        left = whole() / 16 * sixteenths;
    }

    static int whole() {
        return (int)Math.min(WORDS.get(TraceFile.CAPACITY) / 8, LARGEST_WHOLE);
    }

    boolean isFull() {
        return left < USUAL_ENTRY;
    }

    /** Gives the ID of a new key, or NONE. The last key may exceed the budget a little. */
    int addKey(int kind, String text, int first, int second) {
        if (isFull()) {
            return Key.NONE;
        }
        left -= 32 + TraceFile.encodedSize(text);
        return catalog.addKey(kind, text, first, second);
    }

    /** Gives the index of a new record for a key, or 0. */
    int addRecord(int kind, int length, int key) {
        if (key == Key.NONE) {
            return 0;
        }
        left -= 8 * length;
        return catalog.addRecord(kind, length, key);
    }
}
