package prfruntime.v1;

import static prfruntime.v1.Mapping.WORDS;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;

/**
 * Gives locks, stacks and contentions their records, within a budget. Quiet locks may use a quarter of it and
 * contended ones half, so that there is always room left to say who waited for whom.
 */
final class LockLedger {
    private static final int LARGEST_BUDGET = 6 << 20;
    private static final int QUIET = 1;
    private static final int CONTENDED = 2;
    private static final int DETAILS = 3;
    private static final int ANYTHING = 4;
    /** So many locks of one class and place get a row at once, and so many if they are busy or contended. */
    private static final int FIRST_OF_POOL = 32;
    private static final int MOST_OF_POOL = 1000;
    private static final int SMALLEST_ENTRY = 256;
    private static final int PROBE_COST = 2048;

    private final Catalog catalog;
    private final int quarter;
    private int spent;
    private int probesLeft;
    private final HashMap<String, Pool> pools = new HashMap<>();
    private final HashMap<String, Integer> stacks = new HashMap<>();
    private final Pool other = new Pool(null, ' ', null);

    /** The locks of one class and kind that were created, or else first used, at one place. */
    static final class Pool {
        final String type;
        final char kind;
        final Pool next;
        int row;
        int key = Key.NONE;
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
        catalog = recorder.catalog;
        int budget = (int)Math.min(WORDS.get(TraceFile.CAPACITY) / 8, LARGEST_BUDGET);
        quarter = budget / 4;
        probesLeft = budget / 2 / PROBE_COST;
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
        if (!isInReach()) {
            account.join(other);
            return;
        }
        boolean wasBusy = me.isBusy;
        me.isBusy = true;
        try {
            if (earnsRow(account, point, isContended)) {
                giveRow(account, point, LockPoint.isInJdk(point) ? LockStacks.user() : point, isContended);
            }
        } finally {
            me.isBusy = wasBusy;
        }
    }

    private synchronized boolean earnsRow(LockAccount account, String point, boolean isContended) {
        if (account.row != 0) {
            return false;
        }
        Pool pool = poolOf(account, point);
        int most = isContended ? 2 * MOST_OF_POOL : account.pool == null ? FIRST_OF_POOL : MOST_OF_POOL;
        boolean hasRoom = spent + SMALLEST_ENTRY < (isContended ? CONTENDED : QUIET) * quarter;
        if (account.state.key != Key.NONE || (pool.members < most && hasRoom)) {
            pool.members++;
            return true;
        }
        joinPool(account, point);
        return false;
    }

    private synchronized void giveRow(LockAccount account, String point, String usedAt, boolean isContended) {
        LockState state = account.state;
        if (account.row != 0) {
            return;
        }
        Headroom.require();
        if (state.key == Key.NONE) {
            state.key = define(Key.LOCK, describe(state, "", usedAt), state.creationStack, Key.NONE,
                               isContended ? CONTENDED : QUIET);
        }
        int row = state.key == Key.NONE ? 0 : newRow(state.key, account.kind, DETAILS);
        if (row != 0) {
            account.moveTo(row);
        } else {
            joinPool(account, point);
        }
    }

    private void joinPool(LockAccount account, String point) {
        Pool pool = poolOf(account, point);
        account.join(pool.row != 0 ||
                             (spent + SMALLEST_ENTRY < DETAILS * quarter && open(pool, account.state, point))
                         ? pool
                         : other);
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
        if (spent >= DETAILS * quarter) {
            return other;
        }
        Pool pool = new Pool(account.state.type, account.kind, first);
        pools.put(origin, pool);
        return pool;
    }

    private boolean open(Pool pool, LockState like, String point) {
        Headroom.require();
        LockState state = new LockState(like.family, like.type, true);
        state.key = pool.key = define(Key.LOCK, describe(like, "*", point), Key.NONE, Key.NONE, DETAILS);
        pool.account = new LockAccount(state, pool.kind);
        pool.account.pool = pool;
        pool.row = pool.key == Key.NONE ? 0 : newRow(pool.key, pool.kind, ANYTHING);
        return pool.row != 0;
    }

    private static String describe(LockState state, String mark, String point) {
        return state.family + mark + "\n" + line(state.type) + "\n" + siteOf(state.creation) + "\n" +
            siteOf(point);
    }

    private static String siteOf(String point) {
        return point == null || point.isEmpty() ? "" : line(LockPoint.site(point));
    }

    static String line(String text) {
        return text.replace('\n', ' ');
    }

    /** A further row for a shared lock that has one, or 0. */
    synchronized int privateRow(LockAccount account) {
        return account.row == 0 ? 0 : newRow(account.state.key, account.kind, CONTENDED);
    }

    private int newRow(int key, char kind, int limit) {
        int row = add(Table.LOCK_ROW, LockAccount.LENGTH, key, limit);
        if (row != 0) {
            WORDS.put(row + LockAccount.KIND, kind);
        }
        return row;
    }

    private int add(int kind, int length, int key, int limit) {
        return spend(8 * length, limit) ? catalog.addRecord(kind, length, key) : 0;
    }

    private int define(int kind, String text, int first, int second, int limit) {
        return spend(32 + TraceFile.encodedSize(text), limit) ? catalog.addKey(kind, text, first, second)
                                                              : Key.NONE;
    }

    private boolean spend(int size, int limit) {
        boolean fits = spent + size <= limit * quarter;
        spent += fits ? size : 0;
        return fits;
    }

    /** The key of a stack, which has a frame on each line; or NONE. */
    synchronized int stack(String frames) {
        Integer known = stacks.get(frames);
        int key = known != null ? known : define(Key.STACK, frames, Key.NONE, Key.NONE, DETAILS);
        if (known == null && key != Key.NONE) {
            stacks.put(frames, key);
        }
        return key;
    }

    /** Counts a contention in detail. When room is short, it leaves out first the threads and then all. */
    void addContention(LockAccount contended, String point, int stack, String waiter, LockHistory.Hold holder,
                       int bin, long delay) {
        LockAccount account = contended.row != 0 ? contended : contended.pool.account;
        String holderName = holder == null ? null : holder.name;
        String holderPoint = holder == null ? null : holder.point;
        int record = contention(account, DETAILS, point, stack, waiter, holderName, holderPoint,
                                account == contended ? bin : 0);
        if (record == 0) {
            record = contention(account, ANYTHING, point, stack, "(other)", holder == null ? null : "(other)",
                                holderPoint, 0);
        }
        if (record != 0) {
            synchronized (account) {
                LockAccount.increase(record + 1, 1);
                LockAccount.increase(record + 2, delay);
            }
        }
    }

    private int contention(LockAccount account, int limit, String point, int stack, String waiter,
                           String holder, String holderPoint, int bin) {
        Object identity = Arrays.<Object>asList(point, stack, waiter, holder, holderPoint, bin);
        synchronized (account) {
            Integer known = account.contentions == null ? null : account.contentions.get(identity);
            if (known != null) {
                return known;
            }
        }
        synchronized (this) {
            if (spent + SMALLEST_ENTRY > limit * quarter) {
                return 0;
            }
            Headroom.require();
            String text = account.kind + "\n" + siteOf(point) + "\n" + nameOf(waiter) + "\n" +
                          nameOf(holder) + "\n" + siteOf(holderPoint) + "\n" +
                          (bin == 0 ? "" : Integer.toHexString(bin));
            int key = define(Key.CONTENTION, text, account.state.key, stack, limit);
            int record = key == Key.NONE ? 0 : add(Table.CONTENTION_ROW, 3, key, ANYTHING);
            if (record != 0) {
                synchronized (account) {
                    account.contentions = account.contentions != null ? account.contentions : new HashMap<>();
                    account.contentions.put(identity, record);
                }
            }
            return record;
        }
    }

    private static String nameOf(String thread) {
        return thread == null ? ""
        : thread.isEmpty()    ? "(unnamed)"
                              : line(thread.substring(0, Math.min(thread.length(), 200)));
    }

    /** What the recorder knows a delay at that point by; see {@link Point}. */
    String probe(LockAccount delayed, String point, boolean isWait) {
        LockAccount account = delayed.row != 0 ? delayed : delayed.pool.account;
        synchronized (account) {
            String known = account.probes == null ? null : account.probes.get(point);
            if (known != null) {
                return known;
            }
        }
        synchronized (this) {
            if (probesLeft == 0) {
                return isWait ? "A,9f02:9f03:k,lock,waiting on\n\n(other)"
                              : "A,9f00:9f01:k,lock,blocked on\n\n(other)";
            }
            probesLeft--;
        }
        LockState state = account.state;
        String name =
            state.family.isEmpty() ? "" : state.family + "@" + (account.row != 0 ? state.key : "*") + " ";
        String probe = ((isWait ? "A,9f02:9f03:k,lock,waiting on\n" : "A,9f00:9f01:k,lock,blocked on\n") +
                        siteOf(point) + "\n" + name + state.type)
                           .intern();
        synchronized (account) {
            account.probes = account.probes != null ? account.probes : new HashMap<>();
            account.probes.put(point, probe);
        }
        return probe;
    }
}
