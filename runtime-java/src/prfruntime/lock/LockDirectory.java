package prfruntime.lock;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import prfruntime.util.Types;

/** Finds the account of an object's monitor, or of the lock that the object is or is a view of. */
final class LockDirectory {
    private final LockTable<LockAccount> monitors = new LockTable<>();
    private final LockTable<LockAccount> locks = new LockTable<>();

    /** Null only if there is none and none is to be made. */
    LockAccount monitor(LockThread me, Object object, boolean makes) {
        LockTable.Entry<LockAccount> entry = me.monitor;
        if (isOf(entry, object) || isOf(entry = me.earlierMonitor, object)) {
            return entry.value;
        }
        entry = monitors.find(object);
        if (entry == null && !makes) {
            return null;
        }
        if (entry == null) {
            String type = object instanceof Class ? ((Class<?>)object).getName() + ".class" : typeOf(object);
            entry = monitors.add(object, plain("MON", type, LockAccount.MONITOR, true));
        }
        me.earlierMonitor = me.monitor;
        me.monitor = entry;
        return entry.value;
    }

    /** Null also if the object is no lock. */
    LockAccount lock(LockThread me, Object object, boolean makes) {
        LockTable.Entry<LockAccount> entry = me.lock;
        if (isOf(entry, object) || isOf(entry = me.earlierLock, object)) {
            return entry.value;
        }
        entry = locks.find(object);
        if (entry == null) {
            LockAccount account = makes ? classify(object) : null;
            if (account == null) {
                return null;
            }
            entry = locks.add(object, account);
        }
        me.earlierLock = me.lock;
        me.lock = entry;
        return entry.value;
    }

    private static boolean isOf(LockTable.Entry<LockAccount> entry, Object object) {
        return entry != null && entry.get() == object && !entry.isDropped;
    }

    /** A view that another implementation gives out may be any lock, and so stays one of its own. */
    void link(Object view, LockAccount parent, char side) {
        LockState state = parent.state;
        if (side == LockPoint.CONDITION) {
            locks.add(view, parent);
        } else if (state.read != null && isSideOfJdkLock(view)) {
            locks.add(view, side == LockPoint.READ ? state.read : state.main);
        }
        state.views |= bitOf(side);
    }

    private static boolean isSideOfJdkLock(Object view) {
        return view instanceof ReentrantReadWriteLock.ReadLock ||
            view instanceof ReentrantReadWriteLock.WriteLock || Types.isOfJdk(view.getClass());
    }

    static int bitOf(char side) {
        return 1 << (side & 31);
    }

    private static LockAccount classify(Object object) {
        String type = typeOf(object);
        if (object instanceof ReentrantLock) {
            return plain("AQS", type, LockAccount.LOCK, true);
        } else if (object instanceof ReentrantReadWriteLock) {
            return twoSided("AQS", type, true).main;
        } else if (object instanceof StampedLock) {
            return twoSided("STAMP", type, false).main;
        } else if (object instanceof ReentrantReadWriteLock.ReadLock) {
            return twoSided("AQS", type, true).read;
        } else if (object instanceof ReentrantReadWriteLock.WriteLock) {
            return twoSided("AQS", type, true).main;
        } else if (object instanceof Semaphore) {
            return plain("AQS", type, LockAccount.SEMAPHORE, false);
        } else if (object instanceof CountDownLatch) {
            return plain("AQS", type, LockAccount.LATCH, false);
        } else if (object instanceof ConcurrentHashMap) {
            return plain("CHM", type, LockAccount.MAP, false);
        } else if (object instanceof Lock) {
            return plain("LOCK", type, LockAccount.CUSTOM, true);
        } else if (object instanceof AbstractOwnableSynchronizer) {
            return plain("AQS", type, LockAccount.SYNCHRONIZER, false);
        }
        return object instanceof Condition ? plain("LOCK", type, LockAccount.CONDITION, false) : null;
    }

    private static String typeOf(Object object) {
        return object.getClass().getName();
    }

    private static LockAccount plain(String family, String type, char kind, boolean isReentrant) {
        LockState state = new LockState(family, type, isReentrant);
        state.main = new LockAccount(state, kind);
        return state.main;
    }

    private static LockState twoSided(String family, String type, boolean isReentrant) {
        LockState state = plain(family, type, LockAccount.WRITE, isReentrant).state;
        state.read = new LockAccount(state, LockAccount.READ);
        return state;
    }
}
