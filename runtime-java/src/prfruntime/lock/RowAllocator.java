package prfruntime.lock;

import static prfruntime.file.Mapping.WORDS;

import java.io.IOException;
import java.util.HashMap;
import prfruntime.call.Recorder;
import prfruntime.file.Key;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;

/** Decides which locks get a row of their own, and sums the others in pools. */
final class RowAllocator {
    /** So many locks of a pool get a row: at their first use, when they are busy, and when contended. */
    private static final int FIRST_OF_POOL = 32;
    private static final int BUSY_OF_POOL = 500;
    private static final int CONTENDED_OF_POOL = 1500;
    /** A lock with so many contentions is hot, and gets a row however many others of its pool have one. */
    private static final int HOT_CONTENTIONS = 100;

    /** Whether any lock was ever recorded. Until then, level off need not look for holds. */
    boolean isUsed;

    private final SpaceBudget uncontended, contended, hot, pooled;
    private final HashMap<String, Pool> pools = new HashMap<>();
    private final Pool other = new Pool(null, ' ', null);

    /** The locks of one class and kind that were created, or else first used, at one place. */
    static final class Pool {
        final String type;
        final char kind;
        final Pool next;
        int row;
        /** How many of its locks were given a row of their own. */
        int rowsGiven;
        /** Stands for its locks without a row, in contentions and events. */
        ProfiledLock lock;

        Pool(String type, char kind, Pool next) {
            this.type = type;
            this.kind = kind;
            this.next = next;
        }
    }

    RowAllocator(Recorder recorder) throws IOException {
        uncontended = new SpaceBudget(recorder.catalog, 3);
        contended = new SpaceBudget(recorder.catalog, 2);
        hot = new SpaceBudget(recorder.catalog, 1);
        pooled = new SpaceBudget(recorder.catalog, 2);
        if (!open(other, new LockState("", "(other)", true), "")) {
            throw new IOException("there is no room left in " + recorder.file.path);
        }
    }

    /**
     * This is false in a probe that the recorder has run into, in the patched JDK. The recorder is then in
     * the middle of a change, and holds the file's lock, which the profiler may take only after its own.
     */
    static boolean mayWriteTrace() {
        return !Thread.holdsLock(TraceFile.LOCK);
    }

    /** Gives a lock a row of its own if there is room, and else a pool. */
    void assignRow(ProfiledThread thread, ProfiledLock lock, String point, boolean isContended) {
        isUsed = true;
        if (!mayWriteTrace()) {
            lock.join(other);
            return;
        }
        boolean wasIgnored = thread.isIgnored;
        thread.isIgnored = true;
        try {
            SpaceBudget budget = budgetOrPool(lock, point, isContended);
            if (budget != null) {
                giveRow(lock, budget, point, Point.isInJdk(point) ? Stacks.callerSite() : point);
            }
        } finally {
            thread.isIgnored = wasIgnored;
        }
    }

    /** Gives the budget that pays for the lock's row, or else puts the lock in its pool and gives null. */
    private synchronized SpaceBudget budgetOrPool(ProfiledLock lock, String point, boolean isContended) {
        if (lock.row != 0) {
            return null;
        }
        Pool pool = poolOf(lock, point);
        boolean isHot = lock.pooledContentions >= HOT_CONTENTIONS;
        SpaceBudget budget = isHot ? hot : isContended ? contended : uncontended;
        int most = isContended ? CONTENDED_OF_POOL : lock.pool == null ? FIRST_OF_POOL : BUSY_OF_POOL;
        if (lock.state.key != Key.NONE || ((isHot || pool.rowsGiven < most) && !budget.isFull())) {
            pool.rowsGiven++;
            return budget;
        }
        join(lock, pool, point);
        return null;
    }

    private synchronized void giveRow(ProfiledLock lock, SpaceBudget budget, String point, String usedAt) {
        LockState state = lock.state;
        if (lock.row != 0) {
            return;
        }
        Headroom.require();
        if (state.key == Key.NONE) {
            state.key = budget.addKey(LockRecords.LOCK_KEY, describe(state, "", usedAt), state.creationStack,
                                      Key.NONE);
        }
        int row = newRow(budget, state.key, lock.kind);
        if (row != 0) {
            lock.moveTo(row);
            ProfiledLock sibling = lock == state.main ? state.read : state.main;
            if (sibling != null && sibling.pool != null) { // A reader's row says little without the writer's.
                giveRow(sibling, budget, point, usedAt);
            }
        } else {
            join(lock, poolOf(lock, point), point);
        }
    }

    private void join(ProfiledLock lock, Pool pool, String point) {
        lock.join(pool.row != 0 || (!pooled.isFull() && open(pool, lock.state, point)) ? pool : other);
    }

    private Pool poolOf(ProfiledLock lock, String point) {
        if (lock.pool != null) {
            return lock.pool;
        }
        String origin = lock.state.creation != null ? lock.state.creation : point;
        Pool first = pools.get(origin);
        for (Pool pool = first; pool != null; pool = pool.next) {
            if (pool.kind == lock.kind && pool.type.equals(lock.state.type)) {
                return pool;
            }
        }
        if (uncontended.isFull() && pooled.isFull()) {
            return other;
        }
        Pool pool = new Pool(lock.state.type, lock.kind, first);
        pools.put(origin, pool);
        return pool;
    }

    private boolean open(Pool pool, LockState like, String point) {
        Headroom.require();
        LockState state = new LockState(like.family, like.type, true);
        state.key = pooled.addKey(LockRecords.LOCK_KEY, describe(like, "*", point), Key.NONE, Key.NONE);
        pool.lock = new ProfiledLock(state, pool.kind);
        pool.lock.pool = pool;
        pool.row = newRow(pooled, state.key, pool.kind);
        return pool.row != 0;
    }

    private static String describe(LockState state, String mark, String point) {
        return state.family + mark + "\n" + Point.line(state.type) + "\n" + Point.site(state.creation) +
            "\n" + Point.site(point);
    }

    /** Gives one thread a further row for a shared lock that has one already, or gives 0. */
    synchronized int privateRow(ProfiledLock lock) {
        return lock.row == 0 || uncontended.isFull() ? 0 : newRow(uncontended, lock.state.key, lock.kind);
    }

    private static int newRow(SpaceBudget budget, int key, char kind) {
        int row = budget.addRecord(LockRecords.LOCK_ROW, ProfiledLock.LENGTH, key);
        if (row != 0) {
            WORDS.put(row + ProfiledLock.KIND, kind);
        }
        return row;
    }
}
