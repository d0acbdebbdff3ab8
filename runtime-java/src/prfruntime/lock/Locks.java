package prfruntime.lock;

import java.io.IOException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.file.Key;
import prfruntime.util.Types;

/**
 * The lock profiler: turns each probe into a step of a hold or a delay. It only watches, and never tries a
 * lock itself. It asks a lock about its state only if that is of the JDK's very class.
 */
public class Locks {
    private final Recorder recorder;
    final LockDirectory directory = new LockDirectory();
    private final LockCalls calls = new LockCalls();
    private final LockLedger ledger;
    final LockStacks stacks;
    private final LockHolds holds;
    final LockDelays delays;

    public Locks(Recorder recorder) throws IOException {
        this.recorder = recorder;
        ledger = new LockLedger(recorder);
        stacks = new LockStacks(recorder.catalog);
        holds = new LockHolds(ledger);
        delays = new LockDelays(recorder, ledger, stacks);
    }

    /** Begins an operation, and gives its token or null. It never throws. */
    public final Token begin(Object lock, String point) {
        try {
            char action = LockPoint.action(point);
            if (isOff() && !continuesHold(lock, action)) {
                return null;
            }
            if (action == LockPoint.CALL ? calls.isPlain(lock, point) : lock == null) {
                return null;
            }
            LockThread me = LockThread.current();
            return me.isBusy ? null : dispatch(me, lock, action, point);
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            miss();
            return null;
        }
    }

    private Token dispatch(LockThread me, Object lock, char action, String point) {
        switch (action) {
        case LockPoint.ENTER:
            return enterMonitor(me, lock, point);
        case LockPoint.EXIT:
            exitMonitor(me, lock, point);
            return null;
        case LockPoint.CALL:
            calls.announce(me, lock, point);
            return null;
        case LockPoint.METHOD:
            return enterMethod(me, lock, calls.take(me, lock, point), point);
        case LockPoint.STATIC_METHOD:
            return enterMethod(me, lock, calls.take(me, null, point), point);
        case LockPoint.WAIT:
            return await(me, directory.monitor(me, lock, true), point);
        case LockPoint.CREATE:
            create(me, lock, point);
            return null;
        default:
            return operate(me, lock, action, point);
        }
    }

    private LockAttempt enterMonitor(LockThread me, Object lock, String point) {
        LockAttempt entry = open(me, directory.monitor(me, lock, true), LockPoint.ENTER, point);
        LockState state = entry.account.state;
        if (state.owner == me.number && !Thread.holdsLock(lock)) {
            state.owner = 0; // Its release had no stack left to run a probe.
        }
        entry.start = System.nanoTime();
        if (state.owner != 0 && state.owner != me.number) {
            delays.beginBlocked(entry);
        }
        return entry;
    }

    private void exitMonitor(LockThread me, Object lock, String point) {
        LockAccount monitor = directory.monitor(me, lock, false);
        if (monitor != null) {
            holds.end(me, monitor, point);
        }
    }

    final boolean isOff() {
        return recorder.isOff();
    }

    /** A hold that was seen to begin is followed to its end at any level, through reentries and waits. */
    private boolean continuesHold(Object lock, char action) {
        if (lock == null || !ledger.isUsed) {
            return false;
        }
        if (!LockPoint.mayChangeHold(action)) {
            return LockPoint.endsHold(action);
        }
        LockThread me = LockThread.current();
        if (me.isBusy) {
            return false;
        }
        if (action == LockPoint.AWAIT && me.holdsLastTaken()) {
            return true;
        }
        LockAccount account = action == LockPoint.ENTER || action == LockPoint.WAIT
                                  ? directory.monitor(me, lock, false)
                                  : directory.lock(me, lock, false);
        // Another permit or stamp is a hold of its own.
        boolean converts = action == LockPoint.UPGRADE || action == LockPoint.DOWNGRADE;
        return account != null && (account.state.isReentrant || converts) &&
            (account.state.owner == me.number || me.openShare(account) != null ||
             me.openShare(account.state.read) != null);
    }

    final void miss() {
        try {
            recorder.countMissed(1);
        } catch (StackOverflowError overflow) {
            // The application's outcome comes first.
        }
    }

    LockAttempt operate(LockThread me, Object lock, char action, String point) {
        LockAccount account = directory.lock(me, lock, action != LockPoint.RELEASE);
        return account == null ? null : operate(me, account, lock, action, point, point);
    }

    /** {@code point} says what is done, and {@code site} where. */
    final LockAttempt operate(LockThread me, LockAccount found, Object lock, char action, String point,
                              String site) {
        LockAccount account = found;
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
            boolean isStray = account.kind == LockAccount.CONDITION && me.holdsLastTaken();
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

    private void admit(LockThread me, LockAccount account, String point) {
        if (account.row == 0 && account.isDue()) {
            ledger.admit(me, account, point, false);
        }
    }

    final LockAttempt open(LockThread me, LockAccount account, char action, String point) {
        admit(me, account, point);
        me.noteName();
        LockAttempt last = me.lastAttempt;
        if (last != null && last.isSpare) {
            last.reuse(account, action, point);
            return last;
        }
        return me.lastAttempt = new LockAttempt(this, me, account, action, point);
    }

    private LockAttempt attempt(LockThread me, LockAccount account, Object lock, char action, String point) {
        LockAttempt attempt = open(me, account, action, point);
        LockState state = account.state;
        if (state.owner == me.number && account.isExclusive && hasLetGo(lock)) {
            state.owner = 0; // Its release had no probe.
        }
        attempt.heldBefore = Types.isOfJdk(lock.getClass()) ? -1 : me.timesHeld(account);
        attempt.excusesDelay = lock.getClass() == ReentrantLock.class; // It tells us if it is taken.
        attempt.start = System.nanoTime();
        if (action != LockPoint.TRY && action != LockPoint.UPGRADE && isTaken(me, account, lock)) {
            delays.beginBlocked(attempt);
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
                          : account.kind == LockAccount.WRITE && state.hasReaders();
    }

    /** The monitor's account is the token, as the method's end needs nothing else. A reentry needs none. */
    private LockAccount enterMethod(LockThread me, Object lock, long start, String point) {
        long now = System.nanoTime();
        LockAccount account = directory.monitor(me, lock, true);
        boolean isNew = account.row == 0 && account.pool == null;
        admit(me, account, point);
        me.noteName();
        if (account.state.owner == me.number) {
            account.addAsOwner(LockAccount.REENTRIES, 1);
            return null;
        }
        if (start == 0) {
            account.addAsOwner(LockAccount.UNMEASURED, 1);
        } else if (now - start > LockDelays.CONTENDED_ABOVE) {
            LockAttempt attempt = new LockAttempt(this, me, account, LockPoint.METHOD, point);
            attempt.start = start;
            attempt.excusesDelay = isNew; // The first call may also load and initialize classes.
            attempt.followsLostHold = account.state.owner != 0;
            delays.judge(attempt, account.state, now, false);
            isNew = true;
        }
        holds.begin(me, account, point, isNew ? System.nanoTime() : now, 0);
        return account;
    }

    final LockAttempt await(LockThread me, LockAccount account, String point) {
        LockAttempt wait = open(me, account, LockPoint.WAIT, point);
        wait.start = System.nanoTime();
        holds.interrupt(wait, account);
        delays.beginWait(wait);
        return wait;
    }

    void create(LockThread me, Object lock, String point) {
        if (!(lock instanceof ConcurrentHashMap)) { // Only the JDK patch sees its bins.
            noteCreation(me, lock, point);
        }
    }

    final void noteCreation(LockThread me, Object lock, String point) {
        LockAccount account = lock.getClass() == Object.class ? directory.monitor(me, lock, true)
                                                              : directory.lock(me, lock, true);
        if (account == null) {
            return;
        }
        account.state.creation = point;
        if (stacks.creationDepth > 0 && account.state.creationStack == Key.NONE && LockLedger.isInReach()) {
            me.isBusy = true;
            try {
                account.state.creationStack = stacks.ofCreation();
            } finally {
                me.isBusy = false;
            }
        }
    }

    final void end(LockAttempt attempt, boolean succeeded, Throwable thrown, Object view) {
        switch (attempt.action) {
        case LockPoint.RELEASE:
            break;
        case LockPoint.QUEUE:
            delays.judge(attempt, attempt.account.state, System.nanoTime(), false);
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
        Token.exitIfBegun(wait.frame, 0);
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
        if (me.custom == attempt) {
            me.custom = null;
        }
        boolean waits = attempt.action != LockPoint.TRY && attempt.action != LockPoint.UPGRADE;
        if (attempt.foundTaken || (waits && !isMine && now - attempt.start > LockDelays.CONTENDED_ABOVE)) {
            boolean lostReaders = succeeded && !isMine && account.kind == LockAccount.WRITE &&
                                  attempt.foundTaken && state.hasReaders();
            attempt.followsLostHold =
                lostReaders || (succeeded && !isMine && state.owner != 0 && !attempt.excusesDelay);
            delays.judge(attempt, holds.history(account, attempt.bin), now, !succeeded && thrown == null);
            if (lostReaders) {
                state.readers = 0;
                state.forgetBusyReaders();
            }
            now = System.nanoTime();
        } else {
            attempt.isSpare = true;
        }
        if (!succeeded) {
            account.add(thrown instanceof InterruptedException ? LockAccount.INTERRUPTED : LockAccount.FAILED,
                        1);
        } else if (attempt.heldBefore < 0 || attempt.heldBefore == me.timesHeld(account)) {
            if (attempt.action == LockPoint.UPGRADE && me.openShare(state.read) != null) {
                holds.end(me, state.read, attempt.point);
            }
            if (account.kind == LockAccount.READ && !isMine && state.owner != 0) {
                state.forgetOwner();
            }
            holds.begin(me, account, attempt.point, now, attempt.bin);
            if (account.kind == LockAccount.CUSTOM) {
                LockHolds.noteWrapped(attempt);
            }
        }
    }
}
