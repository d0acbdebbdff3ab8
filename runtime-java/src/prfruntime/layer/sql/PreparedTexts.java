package prfruntime.layer.sql;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import prfruntime.util.WeakIdentityMap;

/**
 * The SQL of the prepared statements that are open.
 *
 * <p>Most are prepared, run and closed by one thread within microseconds. A weak map would hand each of them
 * to the collector, which then pauses for hundreds of milliseconds. So they begin in a few slots that belong
 * to their thread, and only one that is pushed out while still open moves to the map.
 */
final class PreparedTexts {
    static final String UNKNOWN = "(unknown)";

    private static final int GROUPS = 64;
    private static final int GROUP_SLOTS = 8;
    /** Keeps the groups on cache lines of their own. */
    private static final int GROUP_STRIDE = 32;

    static final class Entry extends WeakReference<Object> {
        final String sql;

        Entry(Object statement, String sql) {
            super(statement);
            this.sql = sql;
        }
    }

    private final AtomicReferenceArray<Entry> recent = new AtomicReferenceArray<>(GROUPS * GROUP_STRIDE);
    private final WeakIdentityMap<String> lasting = new WeakIdentityMap<>();

    void put(Object statement, String sql) {
        int group = ownGroup();
        Entry entry = new Entry(statement, sql);
        for (int slot = group; slot < group + GROUP_SLOTS; slot++) {
            Entry old = recent.get(slot);
            if ((old == null || old.get() == statement) && recent.compareAndSet(slot, old, entry)) {
                return;
            }
        }
        lasting.put(statement, sql);
        for (int slot = group; slot < group + GROUP_SLOTS; slot++) {
            moveToMap(slot, recent.get(slot));
        }
    }

    String get(Object statement) {
        int group = ownGroup();
        for (int slot = group; slot < group + GROUP_SLOTS; slot++) {
            Entry entry = recent.get(slot);
            if (entry != null && entry.get() == statement) {
                return entry.sql;
            }
        }
        String sql = lasting.get(statement);
        return sql != null ? sql : findAnywhere(statement);
    }

    void remove(Object statement) {
        int group = ownGroup();
        for (int slot = group; slot < group + GROUP_SLOTS; slot++) {
            Entry entry = recent.get(slot);
            if (entry != null && entry.get() == statement && recent.compareAndSet(slot, entry, null)) {
                return;
            }
        }
        lasting.remove(statement);
    }

    /**
     * Looks for a statement that another thread or no probe saw prepared. The map has the answer next time.
     */
    private String findAnywhere(Object statement) {
        for (int group = 0; group < recent.length(); group += GROUP_STRIDE) {
            for (int slot = group; slot < group + GROUP_SLOTS; slot++) {
                Entry entry = recent.get(slot);
                if (entry != null && entry.get() == statement) {
                    moveToMap(slot, entry);
                    return entry.sql;
                }
            }
        }
        String moved = lasting.get(statement);
        if (moved == null) {
            lasting.put(statement, UNKNOWN);
        }
        return moved != null ? moved : UNKNOWN;
    }

    /** The map gets the entry first, so that the statement can be found at every moment. */
    private void moveToMap(int slot, Entry entry) {
        if (entry != null) {
            lasting.put(entry.get(), entry.sql);
            recent.compareAndSet(slot, entry, null);
        }
    }

    private static int ownGroup() {
        return (System.identityHashCode(Thread.currentThread()) & GROUPS - 1) * GROUP_STRIDE;
    }
}
