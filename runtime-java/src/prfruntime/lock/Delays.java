package prfruntime.lock;

import prfruntime.call.Recorder;
import prfruntime.call.Threads;
import prfruntime.call.Token;
import prfruntime.contract.LockKind;
import prfruntime.file.Key;

/** Classifies and records the time that a thread was kept from a lock, or waited on one. */
final class Delays {
    /** A longer delay is contention if another thread had the lock meanwhile. */
    static final long CONTENDED_ABOVE = 1_000;
    /**
     * A delay this long with no holder in sight is a stall: unprobed code had the lock, or the JVM paused.
     */
    private static final long STALL_FROM = 1_000_000;

    private final RowAllocator rows;
    private final Stacks stacks;
    private final DelayEvents events;
    private final Contentions contentions;

    Delays(Recorder recorder, RowAllocator rows, Stacks stacks) {
        this.rows = rows;
        this.stacks = stacks;
        events = new DelayEvents(recorder);
        contentions = new Contentions(recorder.catalog);
    }

    /** Begins the delay of an attempt that has found the lock taken. */
    void beginBlocked(Operation attempt) {
        attempt.foundTaken = true;
        LockState.WAITERS.incrementAndGet(attempt.lock.state);
        begin(attempt, false);
    }

    void beginWait(Operation wait) {
        begin(wait, true);
    }

    /** Begins the event before the thread blocks, so that a deadlock shows as unfinished calls. */
    private void begin(Operation attempt, boolean isWait) {
        if (!RowAllocator.mayWriteTrace()) {
            return;
        }
        ProfiledThread thread = attempt.thread;
        thread.isIgnored = true;
        try {
            if (attempt.lock.row == 0) {
                rows.assignRow(thread, attempt.lock, attempt.point, !isWait);
            }
            // A wait outside traced calls gets no event, or idle workers would be the slowest calls of all.
            if (!isWait || Threads.isInsideCall()) {
                attempt.frame = events.enter(attempt, isWait);
            }
            if (!isWait) { // A thread that queues behind others has time to spare for its stack.
                LockState state = attempt.lock.state;
                attempt.stack = stacks.ofContention(state, state.waiters > 1);
            }
        } finally {
            thread.isIgnored = false;
        }
    }

    /** Ends an attempt that found the lock taken or was slow, as a contention, a stall or nothing. */
    void end(Operation attempt, HoldHistory history, long now, boolean timedOut) {
        ProfiledThread thread = attempt.thread;
        ProfiledLock lock = attempt.lock;
        long onOtherLocks = thread.contendedTime - attempt.contendedBefore;
        long delay = now - attempt.start - onOtherLocks;
        if (attempt.foundTaken) {
            LockState.WAITERS.decrementAndGet(lock.state);
        }
        thread.isIgnored = true;
        try {
            Token.exitIfBegun(attempt.frame, 0);
            if (onOtherLocks > delay) {
                return; // The lock wraps another one, which has recorded this delay.
            }
            if (attempt.followsUnseenRelease && delay < STALL_FROM) {
                return;
            }
            HoldHistory.Hold holder =
                attempt.owner != null
                    ? HoldHistory.Hold.by(attempt.owner)
                    : history.findBlocker(thread, attempt.start, now, lock.kind != LockKind.READ,
                                          attempt.isDelayExplained && !attempt.foundTaken, attempt.bin);
            if (attempt.foundTaken || timedOut ||
                (holder != null && (!mayShare(lock) || delay >= STALL_FROM))) {
                history.noteContention();
                record(attempt, holder, delay);
            } else if (delay >= STALL_FROM && !attempt.isDelayExplained) {
                lock.add(ProfiledLock.STALLS, 1);
                lock.add(ProfiledLock.STALL_TIME, delay);
            }
        } finally {
            thread.isIgnored = false;
        }
    }

    /** Tells whether other threads may hold the lock without being in the way. */
    private static boolean mayShare(ProfiledLock lock) {
        LockState state = lock.state;
        return lock.kind == LockKind.SEMAPHORE ||
            (lock.kind == LockKind.CUSTOM && (state.wasShared || state.readers > 0));
    }

    private void record(Operation attempt, HoldHistory.Hold holder, long delay) {
        ProfiledLock lock = attempt.lock;
        if (!RowAllocator.mayWriteTrace()) {
            return;
        }
        if (lock.row == 0) {
            rows.assignRow(attempt.thread, lock, attempt.point, true);
        }
        attempt.thread.contendedTime += delay;
        lock.add(ProfiledLock.CONTENTIONS, 1);
        lock.add(ProfiledLock.CONTENTION_TIME, delay);
        if (!attempt.foundTaken) {
            Token.exitIfBegun(events.enter(attempt, false), 0);
        }
        int stack = attempt.stack != Key.NONE ? attempt.stack : stacks.ofContention(lock.state, false);
        contentions.add(attempt, stack, holder, delay);
        lock.pooledContentions += lock.row == 0 ? 1 : 0;
    }
}
