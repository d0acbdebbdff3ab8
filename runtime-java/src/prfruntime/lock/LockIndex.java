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
import prfruntime.contract.LockKind;
import prfruntime.contract.LockSide;
import prfruntime.util.Types;

/**
 * Finds the {@link ProfiledLock} of an object's monitor, or of the lock that the object is or is a view of.
 */
final class LockIndex {
    private final WeakTable<ProfiledLock> monitors = new WeakTable<>();
    private final WeakTable<ProfiledLock> locks = new WeakTable<>();

    /** Gives null only if the monitor is unknown and {@code create} is false. */
    ProfiledLock monitorOf(ProfiledThread thread, Object target, boolean create) {
        WeakTable.Entry<ProfiledLock> entry = thread.lastMonitor;
        if (isOf(entry, target) || isOf(entry = thread.earlierMonitor, target)) {
            return entry.value;
        }
        entry = monitors.find(target);
        if (entry == null && !create) {
            return null;
        }
        if (entry == null) {
            String type = target instanceof Class ? ((Class<?>)target).getName() + ".class" : typeOf(target);
            entry = monitors.add(target, oneSided("MON", type, LockKind.MONITOR, true));
        }
        thread.earlierMonitor = thread.lastMonitor;
        thread.lastMonitor = entry;
        return entry.value;
    }

    /** Gives null if the object is no lock, or if it is unknown and {@code create} is false. */
    ProfiledLock lockOf(ProfiledThread thread, Object target, boolean create) {
        WeakTable.Entry<ProfiledLock> entry = thread.lastLock;
        if (isOf(entry, target) || isOf(entry = thread.earlierLock, target)) {
            return entry.value;
        }
        entry = locks.find(target);
        if (entry == null) {
            ProfiledLock lock = create ? classify(target) : null;
            if (lock == null) {
                return null;
            }
            entry = locks.add(target, lock);
        }
        thread.earlierLock = thread.lastLock;
        thread.lastLock = entry;
        return entry.value;
    }

    private static boolean isOf(WeakTable.Entry<ProfiledLock> entry, Object target) {
        return entry != null && entry.get() == target && !entry.isDropped;
    }

    /** Ties a side or a condition to its lock. A side of a custom lock may be anything, and stays apart. */
    void link(Object view, ProfiledLock parent, char side) {
        LockState state = parent.state;
        if (side == LockSide.CONDITION) {
            locks.add(view, parent);
        } else if (state.read != null && isSideOfJdkLock(view)) {
            locks.add(view, side == LockSide.READ ? state.read : state.main);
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

    private static ProfiledLock classify(Object target) {
        String type = typeOf(target);
        if (target instanceof ReentrantLock) {
            return oneSided("AQS", type, LockKind.LOCK, true);
        } else if (target instanceof ReentrantReadWriteLock) {
            return twoSided("AQS", type, true).main;
        } else if (target instanceof StampedLock) {
            return twoSided("STAMP", type, false).main;
        } else if (target instanceof ReentrantReadWriteLock.ReadLock) {
            return twoSided("AQS", type, true).read;
        } else if (target instanceof ReentrantReadWriteLock.WriteLock) {
            return twoSided("AQS", type, true).main;
        } else if (target instanceof Semaphore) {
            return oneSided("AQS", type, LockKind.SEMAPHORE, false);
        } else if (target instanceof CountDownLatch) {
            return oneSided("AQS", type, LockKind.LATCH, false);
        } else if (target instanceof ConcurrentHashMap) {
            return oneSided("CHM", type, LockKind.MAP, false);
        } else if (target instanceof Lock) {
            return oneSided("LOCK", type, LockKind.CUSTOM, true);
        } else if (target instanceof AbstractOwnableSynchronizer) {
            return oneSided("AQS", type, LockKind.SYNCHRONIZER, false);
        }
        return target instanceof Condition ? oneSided("LOCK", type, LockKind.CONDITION, false) : null;
    }

    private static String typeOf(Object target) {
        return target.getClass().getName();
    }

    private static ProfiledLock oneSided(String family, String type, char kind, boolean isReentrant) {
        LockState state = new LockState(family, type, isReentrant);
        state.main = new ProfiledLock(state, kind);
        return state.main;
    }

    private static LockState twoSided(String family, String type, boolean isReentrant) {
        LockState state = oneSided(family, type, LockKind.WRITE, isReentrant).state;
        state.read = new ProfiledLock(state, LockKind.READ);
        return state;
    }
}
