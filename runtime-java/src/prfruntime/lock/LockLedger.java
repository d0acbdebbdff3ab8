package prfruntime.lock;

import static prfruntime.file.Mapping.WORDS;

import java.io.IOException;
import java.util.HashMap;
import prfruntime.call.Recorder;
import prfruntime.file.Key;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;

/** Decides which locks get a row of their own, and sums the others in pools. */
final class LockLedger {
    /** So many locks of one class and place get a row at once, and so many if they are busy or contended. */
    private static final int FIRST_OF_POOL = 32;
    private static final int BUSY_OF_POOL = 500;
    private static final int CONTENDED_OF_POOL = 1500;
    /** So many contentions earn a row however full the pool is. */
    private static final int HOT_CONTENTIONS = 100;

    /** Whether any lock was ever recorded. Until then, level off need not look for holds. */
    boolean isUsed;

    private final LockRoom quiet, contended, hot, pooled;
    private final HashMap<String, Pool> pools = new HashMap<>();
    private final Pool other = new Pool(null, ' ', null);

    /** The locks of one class and kind that were created, or else first used, at one place. */
    static final class Pool {
        final String type;
        final char kind;
        final Pool next;
        int row;
        int members;
        /** Stands for the members without a row, in contentions and events. */
        LockAccount account;

        Pool(String type, char kind, Pool next) {
            this.type = type;
            this.kind = kind;
            this.next = next;
        }
    }

    LockLedger(Recorder recorder) throws IOException {
        quiet = new LockRoom(recorder.catalog, 3);
        contended = new LockRoom(recorder.catalog, 2);
        hot = new LockRoom(recorder.catalog, 1);
        pooled = new LockRoom(recorder.catalog, 2);
        if (!open(other, new LockState("", "(other)", true), "")) {
            throw new IOException("there is no room left in " + recorder.file.path);
        }
    }

    /**
     * False while the recorder itself runs code of the patched JDK. It is then in the middle of a change, and
     * holds a lock that we take only after our own.
     */
    static boolean isInReach() {
        return !Thread.holdsLock(TraceFile.LOCK);
    }

    /** Gives a lock a row of its own if there is room, and else a pool. */
    void admit(LockThread me, LockAccount account, String point, boolean isContended) {
        isUsed = true;
        if (!isInReach()) {
            account.join(other);
            return;
        }
        boolean wasBusy = me.isBusy;
        me.isBusy = true;
        try {
            LockRoom room = roomOrPool(account, point, isContended);
            if (room != null) {
                giveRow(account, room, point, LockPoint.isInJdk(point) ? LockStacks.user() : point);
            }
        } finally {
            me.isBusy = wasBusy;
        }
    }

    /** Where its row is to go. If it gets none, it joins its pool. */
    private synchronized LockRoom roomOrPool(LockAccount account, String point, boolean isContended) {
        if (account.row != 0) {
            return null;
        }
        Pool pool = poolOf(account, point);
        boolean isHot = account.pooledContentions >= HOT_CONTENTIONS;
        LockRoom room = isHot ? hot : isContended ? contended : quiet;
        int most = isContended ? CONTENDED_OF_POOL : account.pool == null ? FIRST_OF_POOL : BUSY_OF_POOL;
        if (account.state.key != Key.NONE || ((isHot || pool.members < most) && !room.isFull())) {
            pool.members++;
            return room;
        }
        join(account, pool, point);
        return null;
    }

    private synchronized void giveRow(LockAccount account, LockRoom room, String point, String usedAt) {
        LockState state = account.state;
        if (account.row != 0) {
            return;
        }
        Headroom.require();
        if (state.key == Key.NONE) {
            state.key =
                room.addKey(LockRecords.LOCK_KEY, describe(state, "", usedAt), state.creationStack, Key.NONE);
        }
        int row = newRow(room, state.key, account.kind);
        if (row != 0) {
            account.moveTo(row);
            LockAccount sibling = account == state.main ? state.read : state.main;
            if (sibling != null && sibling.pool != null) { // A reader's row says little without the writer's.
                giveRow(sibling, room, point, usedAt);
            }
        } else {
            join(account, poolOf(account, point), point);
        }
    }

    private void join(LockAccount account, Pool pool, String point) {
        account.join(pool.row != 0 || (!pooled.isFull() && open(pool, account.state, point)) ? pool : other);
    }

    private Pool poolOf(LockAccount account, String point) {
        if (account.pool != null) {
            return account.pool;
        }
        String origin = account.state.creation != null ? account.state.creation : point;
        Pool first = pools.get(origin);
        for (Pool pool = first; pool != null; pool = pool.next) {
            if (pool.kind == account.kind && pool.type.equals(account.state.type)) {
                return pool;
            }
        }
        if (quiet.isFull() && pooled.isFull()) {
            return other;
        }
        Pool pool = new Pool(account.state.type, account.kind, first);
        pools.put(origin, pool);
        return pool;
    }

    private boolean open(Pool pool, LockState like, String point) {
        Headroom.require();
        LockState state = new LockState(like.family, like.type, true);
        state.key = pooled.addKey(LockRecords.LOCK_KEY, describe(like, "*", point), Key.NONE, Key.NONE);
        pool.account = new LockAccount(state, pool.kind);
        pool.account.pool = pool;
        pool.row = newRow(pooled, state.key, pool.kind);
        return pool.row != 0;
    }

    private static String describe(LockState state, String mark, String point) {
        return state.family + mark + "\n" + LockPoint.line(state.type) + "\n" +
            LockPoint.site(state.creation) + "\n" + LockPoint.site(point);
    }

    /** A further row for a shared lock that has one, or 0. */
    synchronized int privateRow(LockAccount account) {
        return account.row == 0 || quiet.isFull() ? 0 : newRow(quiet, account.state.key, account.kind);
    }

    private static int newRow(LockRoom room, int key, char kind) {
        int row = room.addRecord(LockRecords.LOCK_ROW, LockAccount.LENGTH, key);
        if (row != 0) {
            WORDS.put(row + LockAccount.KIND, kind);
        }
        return row;
    }
}
