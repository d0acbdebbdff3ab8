package prfruntime.lock;

import java.util.HashMap;
import java.util.Objects;
import prfruntime.file.Catalog;
import prfruntime.file.Mapping;
import prfruntime.util.Headroom;

/**
 * Counts each contention twice under its lock and stack: by the thread that waited, and by the one in its
 * way. Pairs of them would grow with the square of a server's threads.
 */
final class Contentions {
    private static final char WAITER = 'w';
    private static final char HOLDER = 'h';
    private static final int LONGEST_NAME = 200;

    /** Once the first budget is used up, threads and bins are no longer told apart. */
    private final SpaceBudget named, nameless;

    Contentions(Catalog catalog) {
        named = new SpaceBudget(catalog, 4);
        nameless = new SpaceBudget(catalog, 1);
    }

    /** What the contentions of one record have in common. A text that is unknown is null. */
    static final class ContentionKey {
        final char role;
        final String point, thread, heldAt;
        final int stack, bin;

        ContentionKey(char role, String point, int stack, String thread, String heldAt, int bin) {
            this.role = role;
            this.point = point;
            this.stack = stack;
            this.thread = thread;
            this.heldAt = heldAt;
            this.bin = bin;
        }

        ContentionKey nameless() {
            return new ContentionKey(role, point, stack, thread == null ? null : "(other)", heldAt, 0);
        }

        @Override
        public int hashCode() {
            return ((stack * 31 + bin) * 31 + Objects.hashCode(thread)) * 31 + Objects.hashCode(heldAt);
        }

        /** Points are interned, so they are compared by identity. */
        @Override
        public boolean equals(Object object) {
            ContentionKey other = (ContentionKey)object;
            return role == other.role && point == other.point && stack == other.stack &&
                heldAt == other.heldAt && bin == other.bin && Objects.equals(thread, other.thread);
        }
    }

    /** {@code holder} is null if none was seen. */
    void add(Operation attempt, int stack, HoldHistory.Hold holder, long delay) {
        ProfiledLock lock = attempt.lock.reportedAs();
        add(lock, new ContentionKey(WAITER, attempt.point, stack, attempt.thread.name, null, 0), delay);
        add(lock,
            new ContentionKey(HOLDER, attempt.point, stack, holder == null ? null : holder.threadName,
                              holder == null ? null : holder.point, lock == attempt.lock ? attempt.bin : 0),
            delay);
    }

    private void add(ProfiledLock lock, ContentionKey key, long delay) {
        if (!addTo(named, lock, key, delay)) {
            addTo(nameless, lock, key.nameless(), delay);
        }
    }

    private boolean addTo(SpaceBudget budget, ProfiledLock lock, ContentionKey key, long delay) {
        Integer record;
        synchronized (lock) {
            record = lock.contentionRecords == null ? null : lock.contentionRecords.get(key);
        }
        if (record == null && (budget.isFull() || (record = define(budget, lock, key)) == 0)) {
            return false;
        }
        synchronized (lock) {
            Mapping.increase(record + 1, 1);
            Mapping.increase(record + 2, delay);
        }
        return true;
    }

    private int define(SpaceBudget budget, ProfiledLock lock, ContentionKey key) {
        Headroom.require();
        String text = "" + lock.kind + key.role + "\n" + Point.site(key.point) + "\n" + nameOf(key.thread) +
                      "\n" + Point.site(key.heldAt) + "\n" +
                      (key.bin == 0 ? "" : Integer.toHexString(key.bin));
        int record;
        synchronized (this) {
            int id = budget.addKey(LockRecords.CONTENTION_KEY, text, lock.state.key, key.stack);
            record = budget.addRecord(LockRecords.CONTENTION_ROW, 3, id);
        }
        if (record != 0) {
            synchronized (lock) {
                lock.contentionRecords =
                    lock.contentionRecords != null ? lock.contentionRecords : new HashMap<>();
                lock.contentionRecords.put(key, record);
            }
        }
        return record;
    }

    private static String nameOf(String thread) {
        return thread == null ? ""
        : thread.isEmpty()    ? "(unnamed)"
                              : Point.line(thread.substring(0, Math.min(thread.length(), LONGEST_NAME)));
    }
}
