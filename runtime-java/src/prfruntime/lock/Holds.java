package prfruntime.lock;

import prfruntime.contract.LockKind;
import prfruntime.file.Mapping;

/** Begins, interrupts and ends holds. Each method runs while the thread really has the lock. */
final class Holds {
    /** A hold this long that others wait for is worth a stack walk, if nothing else tells its site. */
    private static final long WALK_FROM_NANOS = 200_000;
    /** A hold of a map's bin must be longer, since we cannot tell whether others wait for it. */
    private static final long BIN_WALK_FROM_NANOS = 1_000_000;

    private final RowAllocator rows;
    /** A map has too many bins for a history each, so all bins share these, by their hash. */
    private final HoldHistory[] bins = new HoldHistory[256];

    Holds(RowAllocator rows) {
        this.rows = rows;
        for (int i = 0; i < bins.length; i++) {
            bins[i] = new HoldHistory();
        }
    }

    HoldHistory history(ProfiledLock lock, int bin) {
        return lock.kind == LockKind.MAP ? bins[bin & (bins.length - 1)] : lock.state;
    }

    void begin(ProfiledThread thread, ProfiledLock lock, String point, long now, int bin) {
        LockState state = lock.state;
        if (!lock.isExclusive) {
            beginShared(thread, lock, point, now, bin);
        } else if (state.owner == thread.number && state.isReentrant) {
            state.depth++;
            lock.addAsOwner(ProfiledLock.REENTRIES, 1);
        } else {
            state.take(thread, point, now, 1);
            lock.addAsOwner(ProfiledLock.HOLDS, 1);
            if (lock.kind != LockKind.MONITOR && thread.lastTaken != lock) {
                thread.lastTaken = lock;
            }
        }
    }

    private void beginShared(ProfiledThread thread, ProfiledLock lock, String point, long now, int bin) {
        SharedHold shared = lock.state.isReentrant ? thread.openSharedHold(lock) : null;
        if (shared != null) {
            shared.depth++;
            add(shared, ProfiledLock.REENTRIES, 1);
            return;
        }
        shared = thread.unusedSharedHold(lock);
        if (shared.row == 0 && ++shared.uses == 2 * ProfiledLock.BUSY_USES && RowAllocator.mayWriteTrace()) {
            shared.row = rows.privateRow(lock);
            shared.hold = lock.kind == LockKind.READ ? lock.state.addReader() : null;
        }
        if (lock.kind == LockKind.SEMAPHORE && lock.row == 0) {
            shared.pin();
        }
        shared.depth = 1;
        shared.since = now;
        shared.bin = bin;
        if (shared.point != point) {
            shared.point = point;
        }
        if (shared.hold != null) {
            shared.hold.set(thread, point, now);
            shared.hold.isOpen = true;
        } else {
            if (lock.countsHolders() && LockState.READERS.incrementAndGet(lock.state) > 1 &&
                !lock.state.wasShared) {
                lock.state.wasShared = true;
            }
            history(lock, bin).noteShared(thread, point, now, bin);
        }
        add(shared, ProfiledLock.HOLDS, 1);
    }

    private static void add(SharedHold shared, int word, long amount) {
        if (shared.row != 0) {
            Mapping.increase(shared.row + word, amount);
        } else {
            shared.lock.add(word, amount);
        }
    }

    void end(ProfiledThread thread, ProfiledLock lock, String point) {
        LockState state = lock.state;
        if (!lock.isExclusive) {
            endShared(thread, lock, point);
        } else if (state.isReentrant ? state.owner == thread.number && --state.depth == 0
                                     : state.owner != 0) {
            long now = System.nanoTime();
            findSiteIfWanted(thread, state, now);
            lock.endHold(now);
        }
    }

    private static void findSiteIfWanted(ProfiledThread thread, LockState state, long now) {
        if (now - state.exclusive.start >= WALK_FROM_NANOS && state.waiters > 0 &&
            Point.isInside(state.exclusive.point)) {
            state.exclusive.point = callerSite(thread);
        }
    }

    private static String siteOf(ProfiledThread thread, SharedHold shared, long now) {
        long length = now - shared.since;
        boolean needsWalk =
            shared.lock.kind == LockKind.MAP
                ? length >= BIN_WALK_FROM_NANOS
                : length >= WALK_FROM_NANOS && shared.lock.state.waiters > 0 && Point.isInside(shared.point);
        return needsWalk ? callerSite(thread) : shared.point;
    }

    private static String callerSite(ProfiledThread thread) {
        thread.isIgnored = true;
        try {
            return Stacks.callerSite();
        } finally {
            thread.isIgnored = false;
        }
    }

    private void endShared(ProfiledThread thread, ProfiledLock lock, String point) {
        SharedHold shared = thread.openSharedHold(lock);
        if (shared != null && --shared.depth > 0) {
            return;
        }
        long now = System.nanoTime();
        if ((shared == null || shared.hold == null) && lock.countsHolders() && lock.state.readers > 0) {
            LockState.READERS.decrementAndGet(lock.state);
        }
        if (shared == null) {
            if (lock.kind != LockKind.MAP) { // Another thread took this permit or stamp.
                lock.state.noteSharedEnd(thread, point, now, 0, now);
            }
            return;
        }
        shared.unpin();
        String site = siteOf(thread, shared, now);
        if (shared.hold == null) {
            history(lock, shared.bin).noteSharedEnd(thread, site, shared.since, shared.bin, now);
        } else {
            if (site != shared.point) {
                shared.hold.point = site;
            }
            lock.state.noteEnd(shared.hold, now);
        }
        add(shared, ProfiledLock.HOLD_TIME, now - shared.since);
        add(shared, ProfiledLock.ENDED, 1);
    }

    /** A custom lock that took another lock during the attempt is only a wrapper of that one. */
    static void noteWrapped(Operation attempt) {
        ProfiledThread thread = attempt.thread;
        SharedHold shared = thread.openSharedHold(attempt.lock);
        if (shared != null && shared.depth == 1) {
            boolean wraps =
                thread.holdsLastTaken() && thread.lastTaken.state.exclusive.start - attempt.start >= 0;
            shared.wrapped = wraps ? thread.lastTaken : null;
        }
    }

    /** A wait gives the lock up, however often it was taken. */
    void interrupt(Operation wait, ProfiledLock held) {
        ProfiledThread thread = wait.thread;
        LockState state = held.state;
        if (held.isExclusive && state.owner == thread.number) {
            LockState.PINS.incrementAndGet(state);
            wait.depth = state.depth;
            wait.holdPoint = state.exclusive.point;
            findSiteIfWanted(thread, state, wait.start);
            held.endHold(wait.start);
        }
        for (SharedHold shared = null; (shared = thread.nextGivenUpWith(held, shared)) != null;) {
            LockState custom = shared.lock.state;
            LockState.PINS.incrementAndGet(custom);
            custom.noteSharedEnd(thread, shared.point, shared.since, 0, wait.start);
            add(shared, ProfiledLock.HOLD_TIME, wait.start - shared.since);
            LockState.READERS.decrementAndGet(custom);
        }
    }

    /** The wait is over, and the thread has the lock again. */
    void resume(Operation wait, long now) {
        ProfiledThread thread = wait.thread;
        ProfiledLock held = wait.lock;
        if (wait.depth > 0) {
            held.state.take(thread, wait.holdPoint, now, wait.depth);
            held.addAsOwner(ProfiledLock.ENDED, -1);
            LockState.PINS.decrementAndGet(held.state);
        }
        for (SharedHold shared = null; (shared = thread.nextGivenUpWith(held, shared)) != null;) {
            LockState custom = shared.lock.state;
            shared.since = now;
            LockState.READERS.incrementAndGet(custom);
            custom.noteShared(thread, shared.point, now, 0);
            LockState.PINS.decrementAndGet(custom);
        }
    }
}
