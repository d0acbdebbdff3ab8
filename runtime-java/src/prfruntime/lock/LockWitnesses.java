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

    /** What the contentions of one record have in common. A text that is unknown is null. */
    static final class Witness {
        final char role;
        final String point, thread, heldAt;
        final int stack, bin;

        Witness(char role, String point, int stack, String thread, String heldAt, int bin) {
            this.role = role;
            this.point = point;
            this.stack = stack;
            this.thread = thread;
            this.heldAt = heldAt;
            this.bin = bin;
        }

        Witness nameless() {
            return new Witness(role, point, stack, thread == null ? null : "(other)", heldAt, 0);
        }

        @Override
        public int hashCode() {
            return ((stack * 31 + bin) * 31 + Objects.hashCode(thread)) * 31 + Objects.hashCode(heldAt);
        }

        /** Points are interned. */
        @Override
        public boolean equals(Object object) {
            Witness other = (Witness)object;
            return role == other.role && point == other.point && stack == other.stack &&
                heldAt == other.heldAt && bin == other.bin && Objects.equals(thread, other.thread);
        }
    }

    /** {@code holder} is null if none was seen. */
    void add(LockAttempt attempt, int stack, LockHistory.Hold holder, long delay) {
        LockAccount account = attempt.account.shown();
        add(account, new Witness(WAITER, attempt.point, stack, attempt.thread.name, null, 0), delay);
        add(account,
            new Witness(HOLDER, attempt.point, stack, holder == null ? null : holder.name,
                        holder == null ? null : holder.point, account == attempt.account ? attempt.bin : 0),
            delay);
    }

    private void add(LockAccount account, Witness witness, long delay) {
        if (!addTo(named, account, witness, delay)) {
            addTo(nameless, account, witness.nameless(), delay);
        }
    }

    private boolean addTo(LockRoom room, LockAccount account, Witness witness, long delay) {
        Integer record;
        synchronized (account) {
            record = account.contentions == null ? null : account.contentions.get(witness);
        }
        if (record == null && (room.isFull() || (record = define(room, account, witness)) == 0)) {
            return false;
        }
        synchronized (account) {
            Mapping.increase(record + 1, 1);
            Mapping.increase(record + 2, delay);
        }
        return true;
    }

    private int define(LockRoom room, LockAccount account, Witness witness) {
        Headroom.require();
        String text = "" + account.kind + witness.role + "\n" + LockPoint.site(witness.point) + "\n" +
                      nameOf(witness.thread) + "\n" + LockPoint.site(witness.heldAt) + "\n" +
                      (witness.bin == 0 ? "" : Integer.toHexString(witness.bin));
        int record;
        synchronized (this) {
            int key = room.addKey(LockRecords.CONTENTION_KEY, text, account.state.key, witness.stack);
            record = room.addRecord(LockRecords.CONTENTION_ROW, 3, key);
        }
        if (record != 0) {
            synchronized (account) {
                account.contentions = account.contentions != null ? account.contentions : new HashMap<>();
                account.contentions.put(witness, record);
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
