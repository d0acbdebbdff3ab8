package prfruntime.lock;

import java.io.IOException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.contract.LockAction;
import prfruntime.contract.LockKind;
import prfruntime.contract.LockSide;
import prfruntime.file.Key;
import prfruntime.util.Types;

/**
 * Turns each lock probe into a step of a hold or a delay. It only watches, and never tries a lock itself. It
 * asks a lock about its state only if the lock's class is the JDK's own, as a subclass may override anything.
 *
 * <p>Throughout this package, {@code target} is the application's object, and {@code lock} is its
 * {@link ProfiledLock}. A {@code point} is a probe's description; see {@link Point}.
 */
public class LockProfiler {
    private final Recorder recorder;
    final LockIndex index = new LockIndex();
    private final SynchronizedCalls calls = new SynchronizedCalls();
    private final RowAllocator rows;
    final Stacks stacks;
    private final Holds holds;
    final Delays delays;

    public LockProfiler(Recorder recorder) throws IOException {
        this.recorder = recorder;
        rows = new RowAllocator(recorder);
        stacks = new Stacks(recorder.catalog);
        holds = new Holds(rows);
        delays = new Delays(recorder, rows, stacks);
    }

    /**
     * Begins an operation, and gives its token or null. It never throws.
     *
     * <p>This is one method on purpose: HotSpot inlines none of over 325 bytes. Split in four, it can be
     * inlined into the application, and on JDK 8 Derby then took a fifth more processor time.
     */
    public final Token begin(Object target, String point) {
        try {
            char action = Point.action(point);
            if (isOff() && !continuesHold(target, action)) {
                return null;
            }
            if (action == LockAction.CALL ? calls.isUnsynchronized(target, point) : target == null) {
                return null;
            }
            ProfiledThread thread = ProfiledThread.current();
            if (thread.isIgnored) {
                return null;
            }
            switch (action) {
            case LockAction.ENTER:
                Operation entry =
                    open(thread, index.monitorOf(thread, target, true), LockAction.ENTER, point);
                LockState state = entry.lock.state;
                if (state.owner == thread.number && !Thread.holdsLock(target)) {
                    state.owner = 0; // The thread's last release had no stack left to run a probe.
                }
                entry.start = System.nanoTime();
                if (state.owner != 0 && state.owner != thread.number) {
                    delays.beginBlocked(entry);
                }
                return entry;
            case LockAction.EXIT:
                ProfiledLock monitor = index.monitorOf(thread, target, false);
                if (monitor != null) {
                    holds.end(thread, monitor, point);
                }
                return null;
            case LockAction.CALL:
                calls.noteCall(thread, target, point);
                return null;
            case LockAction.METHOD:
                return enterMethod(thread, target, calls.takeStart(thread, target, point), point);
            case LockAction.STATIC_METHOD:
                return enterMethod(thread, target, calls.takeStart(thread, null, point), point);
            case LockAction.WAIT:
                return await(thread, index.monitorOf(thread, target, true), point);
            case LockAction.CREATE:
                create(thread, target, point);
                return null;
            default:
                return operate(thread, target, action, point);
            }
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            countMissed();
            return null;
        }
    }

    final boolean isOff() {
        return recorder.isOff();
    }

    /** A hold that was seen to begin is followed to its end at any level, through reentries and waits. */
    private boolean continuesHold(Object target, char action) {
        if (target == null || !rows.isUsed) {
            return false;
        }
        if (!Point.mayChangeHold(action)) {
            return Point.endsHold(action);
        }
        ProfiledThread thread = ProfiledThread.current();
        if (thread.isIgnored) {
            return false;
        }
        if (action == LockAction.AWAIT && thread.holdsLastTaken()) {
            return true;
        }
        ProfiledLock lock = action == LockAction.ENTER || action == LockAction.WAIT
                                ? index.monitorOf(thread, target, false)
                                : index.lockOf(thread, target, false);
        // A further permit or stamp is a hold of its own, and so does not continue one.
        boolean converts = action == LockAction.UPGRADE || action == LockAction.DOWNGRADE;
        return lock != null && (lock.state.isReentrant || converts) &&
            (lock.state.owner == thread.number || thread.openSharedHold(lock) != null ||
             thread.openSharedHold(lock.state.read) != null);
    }

    final void countMissed() {
        try {
            recorder.countMissed(1);
        } catch (StackOverflowError overflow) {
            // The miss goes uncounted, because a probe must not throw.
        }
    }

    Operation operate(ProfiledThread thread, Object target, char action, String point) {
        ProfiledLock lock = index.lockOf(thread, target, action != LockAction.RELEASE);
        return lock == null ? null : operate(thread, lock, target, action, point, point);
    }

    /** {@code point} says what is done, and {@code site} where. */
    final Operation operate(ProfiledThread thread, ProfiledLock whole, Object target, char action,
                            String point, String site) {
        ProfiledLock lock = whole;
        LockState state = lock.state;
        char side = Point.side(point);
        if (action == LockAction.VIEW) {
            boolean isLinked = side != LockSide.CONDITION && (state.views & LockIndex.bitOf(side)) != 0;
            return isLinked ? null : new Operation(this, thread, lock, action, point);
        }
        if (side != LockSide.NONE && state.read != null) {
            boolean writes = side == LockSide.WRITE || (side != LockSide.READ && state.owner != 0);
            lock = writes ? state.main : state.read;
        }
        switch (action) {
        case LockAction.RELEASE:
            holds.end(thread, lock, site);
            return null;
        case LockAction.AWAIT:
            // A condition that unprobed code made most likely belongs to the lock that was taken last.
            boolean isUnlinked = lock.kind == LockKind.CONDITION && thread.holdsLastTaken();
            return await(thread, isUnlinked ? thread.lastTaken : lock, site);
        case LockAction.DROP:
        case LockAction.DOWNGRADE:
            if (state.owner == thread.number) {
                holds.end(thread, state.main, site);
            } else if (thread.openSharedHold(state.read) != null) {
                if (action == LockAction.DROP) {
                    holds.end(thread, state.read, site);
                }
                return null;
            }
            return action == LockAction.DROP ? null : attempt(thread, lock, target, LockAction.TRY, site);
        case LockAction.UPGRADE:
            return state.owner == thread.number ? null : attempt(thread, lock, target, action, site);
        default:
            return attempt(thread, lock, target, action, site);
        }
    }

    private void assignRowIfNeeded(ProfiledThread thread, ProfiledLock lock, String point) {
        if (lock.row == 0 && lock.needsRow()) {
            rows.assignRow(thread, lock, point, false);
        }
    }

    /** Gives a token for an operation. The fast path reuses the last one, and so allocates nothing. */
    final Operation open(ProfiledThread thread, ProfiledLock lock, char action, String point) {
        assignRowIfNeeded(thread, lock, point);
        thread.noteName();
        Operation last = thread.lastOperation;
        if (last != null && last.isReusable) {
            last.reuse(lock, action, point);
            return last;
        }
        return thread.lastOperation = new Operation(this, thread, lock, action, point);
    }

    private Operation attempt(ProfiledThread thread, ProfiledLock lock, Object target, char action,
                              String point) {
        Operation attempt = open(thread, lock, action, point);
        LockState state = lock.state;
        if (state.owner == thread.number && lock.isExclusive && wasReleasedUnseen(target)) {
            state.owner = 0; // The thread's last release had no probe.
        }
        attempt.heldBefore = Types.isOfJdk(target.getClass()) ? -1 : thread.timesHeld(lock);
        attempt.isDelayExplained = target.getClass() == ReentrantLock.class; // isTaken asks it.
        attempt.start = System.nanoTime();
        if (action != LockAction.TRY && action != LockAction.UPGRADE && isTaken(thread, lock, target)) {
            delays.beginBlocked(attempt);
        }
        return attempt;
    }

    private static boolean wasReleasedUnseen(Object target) {
        return target.getClass() == ReentrantLock.class
            ? !((ReentrantLock)target).isHeldByCurrentThread()
            : target.getClass() == ReentrantReadWriteLock.WriteLock.class &&
                  !((ReentrantReadWriteLock.WriteLock)target).isHeldByCurrentThread();
    }

    /** Tells whether the thread is going to block, as far as that can be known beforehand. */
    private static boolean isTaken(ProfiledThread thread, ProfiledLock lock, Object target) {
        LockState state = lock.state;
        if (lock.kind == LockKind.LOCK && target.getClass() == ReentrantLock.class) {
            return ((ReentrantLock)target).isLocked() && !((ReentrantLock)target).isHeldByCurrentThread();
        }
        if (lock.kind == LockKind.SEMAPHORE) {
            return target.getClass() == Semaphore.class && ((Semaphore)target).availablePermits() <= 0;
        }
        int owner = state.owner;
        return owner != 0 ? owner != thread.number || !state.isReentrant
                          : lock.kind == LockKind.WRITE && state.hasReaders();
    }

    /** The lock is the token, as the method's end needs nothing else. A reentry needs no token. */
    private ProfiledLock enterMethod(ProfiledThread thread, Object target, long start, String point) {
        long now = System.nanoTime();
        ProfiledLock lock = index.monitorOf(thread, target, true);
        boolean isNew = lock.row == 0 && lock.pool == null;
        assignRowIfNeeded(thread, lock, point);
        thread.noteName();
        if (lock.state.owner == thread.number) {
            lock.addAsOwner(ProfiledLock.REENTRIES, 1);
            return null;
        }
        if (start == 0) {
            lock.addAsOwner(ProfiledLock.UNMEASURED, 1);
        } else if (now - start > Delays.CONTENDED_ABOVE) {
            Operation attempt = new Operation(this, thread, lock, LockAction.METHOD, point);
            attempt.start = start;
            attempt.isDelayExplained = isNew; // The first call may also load and initialize classes.
            attempt.followsUnseenRelease = lock.state.owner != 0;
            delays.end(attempt, lock.state, now, false);
            isNew = true;
        }
        holds.begin(thread, lock, point, isNew ? System.nanoTime() : now, 0);
        return lock;
    }

    final Operation await(ProfiledThread thread, ProfiledLock lock, String point) {
        Operation wait = open(thread, lock, LockAction.WAIT, point);
        wait.start = System.nanoTime();
        holds.interrupt(wait, lock);
        delays.beginWait(wait);
        return wait;
    }

    void create(ProfiledThread thread, Object target, String point) {
        if (!(target instanceof ConcurrentHashMap)) { // Only the JDK patch sees a map's bins.
            noteCreation(thread, target, point);
        }
    }

    final void noteCreation(ProfiledThread thread, Object target, String point) {
        ProfiledLock lock = target.getClass() == Object.class ? index.monitorOf(thread, target, true)
                                                              : index.lockOf(thread, target, true);
        if (lock == null) {
            return;
        }
        lock.state.creation = point;
        if (stacks.creationDepth > 0 && lock.state.creationStack == Key.NONE &&
            RowAllocator.mayWriteTrace()) {
            thread.isIgnored = true;
            try {
                lock.state.creationStack = stacks.ofCreation();
            } finally {
                thread.isIgnored = false;
            }
        }
    }

    final void end(Operation operation, boolean succeeded, Throwable thrown, Object view) {
        switch (operation.action) {
        case LockAction.RELEASE:
            break;
        case LockAction.QUEUE:
            delays.end(operation, operation.lock.state, System.nanoTime(), false);
            break;
        case LockAction.VIEW:
            if (view != null) {
                index.link(view, operation.lock, Point.side(operation.point));
            }
            break;
        case LockAction.WAIT:
            endWait(operation, thrown);
            break;
        default:
            endAttempt(operation, succeeded, thrown);
        }
    }

    private void endWait(Operation wait, Throwable thrown) {
        long now = System.nanoTime();
        holds.resume(wait, now);
        Token.exitIfBegun(wait.frame, 0);
        if (thrown == null || thrown instanceof InterruptedException) {
            wait.lock.add(ProfiledLock.WAITS, 1);
            wait.lock.add(ProfiledLock.WAIT_TIME, now - wait.start);
        }
    }

    /** Records any delay, and then the failure or the beginning of the hold. */
    private void endAttempt(Operation attempt, boolean succeeded, Throwable thrown) {
        long now = System.nanoTime();
        ProfiledThread thread = attempt.thread;
        ProfiledLock lock = attempt.lock;
        LockState state = lock.state;
        boolean isMine = state.owner == thread.number;
        if (thread.customAttempt == attempt) {
            thread.customAttempt = null;
        }
        boolean waits = attempt.action != LockAction.TRY && attempt.action != LockAction.UPGRADE;
        if (attempt.foundTaken || (waits && !isMine && now - attempt.start > Delays.CONTENDED_ABOVE)) {
            boolean readersLeftUnseen = succeeded && !isMine && lock.kind == LockKind.WRITE &&
                                        attempt.foundTaken && state.hasReaders();
            attempt.followsUnseenRelease =
                readersLeftUnseen || (succeeded && !isMine && state.owner != 0 && !attempt.isDelayExplained);
            delays.end(attempt, holds.history(lock, attempt.bin), now, !succeeded && thrown == null);
            if (readersLeftUnseen) {
                state.readers = 0;
                state.forgetBusyReaders();
            }
            now = System.nanoTime();
        } else {
            attempt.isReusable = true;
        }
        if (!succeeded) {
            lock.add(thrown instanceof InterruptedException ? ProfiledLock.INTERRUPTED : ProfiledLock.FAILED,
                     1);
        } else if (attempt.heldBefore < 0 || attempt.heldBefore == thread.timesHeld(lock)) {
            if (attempt.action == LockAction.UPGRADE && thread.openSharedHold(state.read) != null) {
                holds.end(thread, state.read, attempt.point);
            }
            if (lock.kind == LockKind.READ && !isMine && state.owner != 0) {
                state.forgetOwner();
            }
            holds.begin(thread, lock, attempt.point, now, attempt.bin);
            if (lock.kind == LockKind.CUSTOM) {
                Holds.noteWrapped(attempt);
            }
        }
    }
}
