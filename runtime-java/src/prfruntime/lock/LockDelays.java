package prfruntime.lock;

import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.file.Key;

/** Judges and records the time that a thread was kept from a lock, or waited on one. */
final class LockDelays {
    /** A longer delay is contention if another thread had the lock meanwhile. */
    static final long CONTENDED_ABOVE = 1_000;
    /**
     * Without a holder to be seen, a delay this long is a stall: unprobed code had the lock, or we paused.
     */
    private static final long STALL_FROM = 1_000_000;

    private final Recorder recorder;
    private final LockLedger ledger;
    private final LockStacks stacks;
    private final LockEvents events;
    private final LockWitnesses witnesses;

    LockDelays(Recorder recorder, LockLedger ledger, LockStacks stacks) {
        this.recorder = recorder;
        this.ledger = ledger;
        this.stacks = stacks;
        events = new LockEvents(recorder);
        witnesses = new LockWitnesses(recorder.catalog);
    }

    /** For an attempt that has found the lock taken. */
    void beginBlocked(LockAttempt attempt) {
        attempt.foundTaken = true;
        LockState.WAITERS.incrementAndGet(attempt.account.state);
        begin(attempt, false);
    }

    void beginWait(LockAttempt wait) {
        begin(wait, true);
    }

    /** Begins the event before the thread blocks, so that a deadlock shows as unfinished calls. */
    private void begin(LockAttempt attempt, boolean isWait) {
        if (!LockLedger.isInReach()) {
            return;
        }
        LockThread me = attempt.thread;
        me.isBusy = true;
        try {
            if (attempt.account.row == 0) {
                ledger.admit(me, attempt.account, attempt.point, !isWait);
            }
            // A pool's idle threads would be the slowest calls of all.
            if (!isWait || recorder.isInsideCall()) {
                attempt.frame = events.enter(attempt, isWait);
            }
            if (!isWait) { // Behind other waiters, it has time to spare.
                LockState state = attempt.account.state;
                attempt.stack = stacks.ofContention(state, state.waiters > 1);
            }
        } finally {
            me.isBusy = false;
        }
    }

    void judge(LockAttempt attempt, LockHistory history, long now, boolean timedOut) {
        LockThread me = attempt.thread;
        LockAccount account = attempt.account;
        long onOtherLocks = me.contended - attempt.contended;
        long delay = now - attempt.start - onOtherLocks;
        if (attempt.foundTaken) {
            LockState.WAITERS.decrementAndGet(account.state);
        }
        me.isBusy = true;
        try {
            Token.exitIfBegun(attempt.frame, 0);
            if (onOtherLocks > delay) {
                return; // It wraps another lock, which has this delay.
            }
            if (attempt.followsLostHold && delay < STALL_FROM) {
                return;
            }
            LockHistory.Hold holder =
                attempt.owner != null
                    ? LockHistory.Hold.by(attempt.owner)
                    : history.culprit(me, attempt.start, now, account.kind != LockAccount.READ,
                                      attempt.excusesDelay && !attempt.foundTaken, attempt.bin);
            if (attempt.foundTaken || timedOut ||
                (holder != null && (!mayShare(account) || delay >= STALL_FROM))) {
                history.noteContention();
                record(attempt, holder, delay);
            } else if (delay >= STALL_FROM && !attempt.excusesDelay) {
                account.add(LockAccount.STALLS, 1);
                account.add(LockAccount.STALL_TIME, delay);
            }
        } finally {
            me.isBusy = false;
        }
    }

    /** That others hold such a lock does not mean that they are in the way. */
    private static boolean mayShare(LockAccount account) {
        LockState state = account.state;
        return account.kind == LockAccount.SEMAPHORE ||
            (account.kind == LockAccount.CUSTOM && (state.wasShared || state.readers > 0));
    }

    private void record(LockAttempt attempt, LockHistory.Hold holder, long delay) {
        LockAccount account = attempt.account;
        if (!LockLedger.isInReach()) {
            return;
        }
        if (account.row == 0) {
            ledger.admit(attempt.thread, account, attempt.point, true);
        }
        attempt.thread.contended += delay;
        account.add(LockAccount.CONTENTIONS, 1);
        account.add(LockAccount.CONTENTION_TIME, delay);
        if (!attempt.foundTaken) {
            Token.exitIfBegun(events.enter(attempt, false), 0);
        }
        int stack = attempt.stack != Key.NONE ? attempt.stack : stacks.ofContention(account.state, false);
        witnesses.add(attempt, stack, holder, delay);
        account.pooledContentions += account.row == 0 ? 1 : 0;
    }
}
