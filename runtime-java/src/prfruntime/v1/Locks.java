package prfruntime.v1;

import java.io.IOException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * The lock profiler: turns each probe into a step of a hold or a delay. It only watches, and never tries a
 * lock itself. It asks a lock about its state only if that is of the JDK's very class.
 */
final class Locks {
    private final Recorder recorder;
    private final LockThreads threads = new LockThreads();
    private final LockDirectory directory = new LockDirectory();
    private final LockCalls calls = new LockCalls();
    private final LockLedger ledger;
    private final LockStacks stacks;
    private final LockHolds holds;
    private final LockDelays delays;
    /** The JDK's locks have probes inside, so those at their calls only say where they are. */
    boolean isJdkPatched;

    Locks(Recorder recorder) throws IOException {
        this.recorder = recorder;
        ledger = new LockLedger(recorder);
        stacks = new LockStacks(ledger);
        holds = new LockHolds(ledger, stacks);
        delays = new LockDelays(recorder, ledger, stacks);
    }

    /** Never throws. {@code bin} is null unless the lock is a map. */
    LockAttempt begin(Object lock, Object bin, String point) {
        try {
            char action = LockPoint.action(point);
            // A hold that was seen to begin is ended at any level.
            if ((recorder.control() & Control.LEVEL) == 0 && action != LockPoint.EXIT &&
                action != LockPoint.RELEASE && action != LockPoint.EXIT_BIN) {
                return null;
            }
            if (action == LockPoint.CALL ? calls.isPlain(lock, point) : lock == null) {
                return null;
            }
            LockThread me = threads.current();
            return me.isBusy ? null : begin(me, lock, bin, action, point);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            miss();
            return null;
        }
    }

    void miss() {
        try {
            recorder.accept(1);
        } catch (StackOverflowError overflow) {
            // The application's outcome comes first.
        }
    }

    private LockAttempt begin(LockThread me, Object lock, Object bin, char action, String point) {
        switch (action) {
        case LockPoint.ENTER:
            return attempt(me, directory.monitor(me, lock, true), lock, action, point);
        case LockPoint.EXIT:
            release(me, directory.monitor(me, lock, false), point);
            return null;
        case LockPoint.CALL:
            calls.announce(me, lock, point);
            return null;
        case LockPoint.METHOD:
        case LockPoint.STATIC_METHOD:
            return enterMethod(me, lock, action, point);
        case LockPoint.WAIT:
            return await(me, directory.monitor(me, lock, true), point);
        case LockPoint.ENTER_BIN:
            int hash = System.identityHashCode(bin);
            LockAttempt attempt = attempt(me, directory.lock(me, lock, true), lock, action, point);
            attempt.bin = hash;
            return attempt;
        case LockPoint.EXIT_BIN:
            release(me, directory.lock(me, lock, false), point);
            return null;
        case LockPoint.CREATE:
            create(me, lock, point);
            return null;
        default:
            return isJdkPatched ? operatePatched(me, lock, action, point) : operate(me, lock, action, point);
        }
    }

    private LockAttempt operatePatched(LockThread me, Object lock, char action, String point) {
        if (!LockPoint.isInside(point)) {
            if (!LockDirectory.isOfJdk(lock) || action == LockPoint.VIEW) {
                return operate(me, lock, action, point);
            }
            me.announced = point;
            return null;
        }
        String call = me.announced;
        me.announced = null;
        LockAccount account = directory.lock(me, lock, true);
        if (account == null || me.inside == account.state) {
            return null;
        }
        boolean isAnnounced = call != null && LockPoint.action(call) == action;
        LockAttempt attempt = operate(me, lock, action, point, isAnnounced ? call : point);
        attempt = attempt != null ? attempt : new LockAttempt(this, me, account, LockPoint.RELEASE, point);
        attempt.isInside = true;
        me.inside = account.state;
        return attempt;
    }

    private LockAttempt operate(LockThread me, Object lock, char action, String point) {
        return operate(me, lock, action, point, point);
    }

    /** {@code point} says what is done, and {@code site} where. */
    private LockAttempt operate(LockThread me, Object lock, char action, String point, String site) {
        LockAccount account = directory.lock(me, lock, action != LockPoint.RELEASE);
        if (account == null) {
            return null;
        }
        LockState state = account.state;
        char side = LockPoint.side(point);
        if (action == LockPoint.VIEW) {
            boolean isLinked = side != LockPoint.CONDITION && (state.views & LockDirectory.bitOf(side)) != 0;
            return isLinked ? null : new LockAttempt(this, me, account, action, point);
        }
        if (side != '-' && state.read != null) {
            boolean writes = side == LockPoint.WRITE || (side != LockPoint.READ && state.owner != 0);
            account = writes ? state.main : state.read;
        }
        switch (action) {
        case LockPoint.RELEASE:
            holds.end(me, account, site);
            return null;
        case LockPoint.AWAIT:
            // A condition that unprobed code made most likely belongs to the lock that was taken last.
            boolean isStray = account.kind == LockAccount.CONDITION && me.lastTaken != null &&
                              me.lastTaken.state.owner == me.number;
            return await(me, isStray ? me.lastTaken : account, site);
        case LockPoint.DROP:
        case LockPoint.DOWNGRADE:
            if (state.owner == me.number) {
                holds.end(me, state.main, site);
            } else if (me.openShare(state.read) != null) {
                if (action == LockPoint.DROP) {
                    holds.end(me, state.read, site);
                }
                return null;
            }
            return action == LockPoint.DROP ? null : attempt(me, account, lock, LockPoint.TRY, site);
        case LockPoint.UPGRADE:
            return state.owner == me.number ? null : attempt(me, account, lock, action, site);
        default:
            return attempt(me, account, lock, action, site);
        }
    }

    private void release(LockThread me, LockAccount account, String point) {
        if (account != null) {
            holds.end(me, account, point);
        }
    }

    private LockAttempt open(LockThread me, LockAccount account, char action, String point) {
        if (account.row == 0 && account.isDue()) {
            ledger.admit(account, point, false);
        }
        return new LockAttempt(this, me, account, action, point);
    }

    private LockAttempt attempt(LockThread me, LockAccount account, Object lock, char action, String point) {
        LockAttempt attempt = open(me, account, action, point);
        LockState state = account.state;
        if (state.owner == me.number && account.isExclusive && hasLetGo(lock)) {
            state.owner = 0; // Its release had no probe.
        }
        attempt.start = System.nanoTime();
        if (action != LockPoint.TRY && action != LockPoint.UPGRADE && isTaken(me, account, lock)) {
            attempt.foundTaken = state.isWanted = true;
            delays.begin(attempt, false);
        }
        return attempt;
    }

    private static boolean hasLetGo(Object lock) {
        return lock.getClass() == ReentrantLock.class
            ? !((ReentrantLock)lock).isHeldByCurrentThread()
            : lock.getClass() == ReentrantReadWriteLock.WriteLock.class &&
                  !((ReentrantReadWriteLock.WriteLock)lock).isHeldByCurrentThread();
    }

    private static boolean isTaken(LockThread me, LockAccount account, Object lock) {
        LockState state = account.state;
        if (account.kind == LockAccount.LOCK && lock.getClass() == ReentrantLock.class) {
            return ((ReentrantLock)lock).isLocked() && !((ReentrantLock)lock).isHeldByCurrentThread();
        }
        if (account.kind == LockAccount.SEMAPHORE) {
            return lock.getClass() == Semaphore.class && ((Semaphore)lock).availablePermits() <= 0;
        }
        int owner = state.owner;
        return owner != 0 ? owner != me.number || !state.isReentrant
                          : account.kind == LockAccount.WRITE && state.readers > 0;
    }

    private LockAttempt enterMethod(LockThread me, Object lock, char action, String point) {
        long now = System.nanoTime();
        long start = calls.take(me, action == LockPoint.METHOD ? lock : null, point);
        LockAccount account = directory.monitor(me, lock, true);
        boolean isFirst = account.state.exclusive.point == null;
        boolean isNew = account.row == 0 && account.pool == null;
        LockAttempt attempt = open(me, account, action, point);
        attempt.start = start;
        attempt.mayHaveLinked = isFirst;
        if (account.state.owner != me.number) {
            if (start == 0) {
                account.addAsOwner(LockAccount.UNMEASURED, 1);
            } else if (now - start > LockDelays.CONTENDED_ABOVE) {
                delays.judge(attempt, account.state, now, false);
                isNew = true;
            }
        }
        holds.begin(me, account, point, isNew ? System.nanoTime() : now, 0);
        return attempt;
    }

    private LockAttempt await(LockThread me, LockAccount account, String point) {
        LockAttempt wait = open(me, account, LockPoint.WAIT, point);
        wait.start = System.nanoTime();
        holds.interrupt(wait, account);
        delays.begin(wait, true);
        return wait;
    }

    private void create(LockThread me, Object lock, String point) {
        boolean isInside = LockPoint.isInside(point);
        if ((isInside && stacks.creationDepth == 0) || (!isJdkPatched && lock instanceof ConcurrentHashMap)) {
            return;
        }
        LockAccount account = lock.getClass() == Object.class ? directory.monitor(me, lock, true)
                                                              : directory.lock(me, lock, true);
        if (account == null) {
            return;
        }
        account.state.creation = isInside ? null : point;
        if (stacks.creationDepth > 0 && account.state.creationStack == Key.NONE) {
            me.isBusy = true;
            try {
                account.state.creationStack = stacks.ofCreation();
            } finally {
                me.isBusy = false;
            }
        }
    }

    void end(LockAttempt attempt, boolean succeeded, Throwable thrown, Object view) {
        switch (attempt.action) {
        case LockPoint.RELEASE:
            break;
        case LockPoint.METHOD:
        case LockPoint.STATIC_METHOD:
            holds.end(attempt.thread, attempt.account, attempt.point);
            break;
        case LockPoint.VIEW:
            if (view != null) {
                directory.link(view, attempt.account, LockPoint.side(attempt.point));
            }
            break;
        case LockPoint.WAIT:
            endWait(attempt, thrown);
            break;
        default:
            endAttempt(attempt, succeeded, thrown);
        }
    }

    private void endWait(LockAttempt wait, Throwable thrown) {
        long now = System.nanoTime();
        holds.resume(wait, now);
        Prf.exit(wait.frame, 0);
        if (thrown == null || thrown instanceof InterruptedException) {
            wait.account.add(LockAccount.WAITS, 1);
            wait.account.add(LockAccount.WAIT_TIME, now - wait.start);
        }
    }

    private void endAttempt(LockAttempt attempt, boolean succeeded, Throwable thrown) {
        long now = System.nanoTime();
        LockThread me = attempt.thread;
        LockAccount account = attempt.account;
        LockState state = account.state;
        boolean isMine = state.owner == me.number;
        boolean waits = attempt.action != LockPoint.TRY && attempt.action != LockPoint.UPGRADE;
        if (attempt.foundTaken || (waits && !isMine && now - attempt.start > LockDelays.CONTENDED_ABOVE)) {
            delays.judge(attempt, holds.history(account, attempt.bin), now, !succeeded && thrown == null);
            now = System.nanoTime();
        }
        if (!succeeded) {
            account.add(thrown instanceof InterruptedException ? LockAccount.INTERRUPTED : LockAccount.FAILED,
                        1);
        } else if (!isMine ||
                   state.exclusive.start - attempt.start <= 0) { // Else an override has counted it.
            if (attempt.action == LockPoint.UPGRADE && me.openShare(state.read) != null) {
                holds.end(me, state.read, attempt.point);
            }
            holds.begin(me, account, attempt.point, now, attempt.bin);
        }
    }
}
