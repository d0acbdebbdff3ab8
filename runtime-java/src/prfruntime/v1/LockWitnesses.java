package prfruntime.v1;

import java.util.Arrays;
import java.util.HashMap;

/**
 * Counts each contention twice under its lock and stack: by the thread that waited, and by the one in its
 * way. Pairs of them would grow with the square of a server's threads.
 */
final class LockWitnesses {
    private static final char WAITER = 'w';
    private static final char HOLDER = 'h';
    private static final int LONGEST_NAME = 200;

    /** When the first is full, threads and bins are no longer told apart. */
    private final LockRoom named, nameless;

    LockWitnesses(Catalog catalog) {
        named = new LockRoom(catalog, 4);
        nameless = new LockRoom(catalog, 1);
    }

    /** {@code holder} is null if none was seen. */
    void add(LockAttempt attempt, int stack, LockHistory.Hold holder, long delay) {
        LockAccount account = attempt.account.shown();
        add(account, WAITER, attempt.point, stack, attempt.thread.name, null, 0, delay);
        add(account, HOLDER, attempt.point, stack, holder == null ? null : holder.name,
            holder == null ? null : holder.point, account == attempt.account ? attempt.bin : 0, delay);
    }

    private void add(LockAccount account, char role, String point, int stack, String thread, String heldAt,
                     int bin, long delay) {
        int record = find(account, named, role, point, stack, thread, heldAt, bin);
        if (record == 0) {
            record =
                find(account, nameless, role, point, stack, thread == null ? null : "(other)", heldAt, 0);
        }
        if (record != 0) {
            synchronized (account) {
                LockAccount.increase(record + 1, 1);
                LockAccount.increase(record + 2, delay);
            }
        }
    }

    private int find(LockAccount account, LockRoom room, char role, String point, int stack, String thread,
                     String heldAt, int bin) {
        Object identity = Arrays.<Object>asList(role, point, stack, thread, heldAt, bin);
        synchronized (account) {
            Integer known = account.contentions == null ? null : account.contentions.get(identity);
            if (known != null || room.isFull()) {
                return known == null ? 0 : known;
            }
        }
        Headroom.require();
        String text = "" + account.kind + role + "\n" + LockPoint.site(point) + "\n" + nameOf(thread) + "\n" +
                      LockPoint.site(heldAt) + "\n" + (bin == 0 ? "" : Integer.toHexString(bin));
        int record;
        synchronized (this) {
            record = room.addRecord(Table.CONTENTION_ROW, 3,
                                    room.addKey(Key.CONTENTION, text, account.state.key, stack));
        }
        if (record != 0) {
            synchronized (account) {
                account.contentions = account.contentions != null ? account.contentions : new HashMap<>();
                account.contentions.put(identity, record);
            }
        }
        return record;
    }

    private static String nameOf(String thread) {
        return thread == null ? ""
        : thread.isEmpty()    ? "(unnamed)"
                              : LockPoint.line(thread.substring(0, Math.min(thread.length(), LONGEST_NAME)));
    }
}
