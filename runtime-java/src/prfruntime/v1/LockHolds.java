package prfruntime.v1;

/** Begins, interrupts and ends holds. Each method runs while the thread really has the lock. */
final class LockHolds {
    /** A wanted hold this long is worth a stack walk, if only that can tell its site. */
    private static final long NAMED_FROM = 200_000;

    private final LockLedger ledger;
    private final LockStacks stacks;
    /** A map has too many bins for a history each, so all bins share these, by their hash. */
    private final LockHistory[] bins = new LockHistory[256];

    LockHolds(LockLedger ledger, LockStacks stacks) {
        this.ledger = ledger;
        this.stacks = stacks;
        for (int i = 0; i < bins.length; i++) {
            bins[i] = new LockHistory();
        }
    }

    LockHistory history(LockAccount account, int bin) {
        return account.kind == LockAccount.MAP ? bins[bin & (bins.length - 1)] : account.state;
    }

    void begin(LockThread me, LockAccount account, String point, long now, int bin) {
        LockState state = account.state;
        if (!account.isExclusive) {
            beginShare(me, account, point, now, bin);
        } else if (state.owner == me.number && state.isReentrant) {
            state.depth++;
            account.addAsOwner(LockAccount.REENTRIES, 1);
        } else {
            state.take(me, point, now, 1);
            account.addAsOwner(LockAccount.HOLDS, 1);
            if (account.kind != LockAccount.MONITOR && me.lastTaken != account) {
                me.lastTaken = account;
            }
        }
    }

    private void beginShare(LockThread me, LockAccount account, String point, long now, int bin) {
        LockThread.Share share = account.state.isReentrant ? me.openShare(account) : null;
        if (share != null) {
            share.depth++;
            add(share, LockAccount.REENTRIES, 1);
            return;
        }
        share = me.freeShare(account);
        if (share.row == 0 && ++share.uses == 2 * LockAccount.BUSY_USES) {
            share.row = ledger.privateRow(account);
        }
        share.depth = 1;
        share.since = now;
        share.bin = bin;
        if (share.point != point) {
            share.point = point;
        }
        if (account.kind == LockAccount.READ) {
            LockState.READERS.incrementAndGet(account.state);
        }
        history(account, bin).noteShared(me, point, now, bin);
        add(share, LockAccount.HOLDS, 1);
    }

    private static void add(LockThread.Share share, int word, long amount) {
        if (share.row != 0) {
            LockAccount.increase(share.row + word, amount);
        } else {
            share.account.add(word, amount);
        }
    }

    void end(LockThread me, LockAccount account, String point) {
        LockState state = account.state;
        if (!account.isExclusive) {
            endShare(me, account, point);
        } else if (state.isReentrant ? state.owner == me.number && --state.depth == 0 : state.owner != 0) {
            account.addAsOwner(LockAccount.HOLD_TIME, giveUp(me, state, System.nanoTime()));
            account.addAsOwner(LockAccount.ENDED, 1);
        }
    }

    private long giveUp(LockThread me, LockState state, long now) {
        if (state.isWanted && now - state.exclusive.start >= NAMED_FROM &&
            LockPoint.isInside(state.exclusive.point)) {
            me.isBusy = true;
            try {
                state.exclusive.point = stacks.caller();
            } finally {
                me.isBusy = false;
            }
        }
        return state.giveUp(now);
    }

    private void endShare(LockThread me, LockAccount account, String point) {
        LockThread.Share share = me.openShare(account);
        if (share != null && --share.depth > 0) {
            return;
        }
        long now = System.nanoTime();
        if (account.kind == LockAccount.READ && account.state.readers > 0) {
            LockState.READERS.decrementAndGet(account.state);
        }
        if (share != null) {
            history(account, share.bin).noteSharedEnd(me, share.point, share.since, share.bin, now);
            add(share, LockAccount.HOLD_TIME, now - share.since);
            add(share, LockAccount.ENDED, 1);
        } else if (account.kind != LockAccount.MAP) {
            account.state.noteSharedEnd(me, point, now, 0, now); // A permit or stamp from another thread.
        }
    }

    /** A wait gives the lock up, however often it was taken. */
    void interrupt(LockAttempt wait, LockAccount held) {
        LockThread me = wait.thread;
        LockState state = held.state;
        LockThread.Share share = held.kind == LockAccount.CUSTOM ? me.openShare(held) : null;
        if (held.isExclusive && state.owner == me.number) {
            wait.depth = state.depth;
            wait.holdPoint = state.exclusive.point;
            held.addAsOwner(LockAccount.HOLD_TIME, giveUp(me, state, wait.start));
        } else if (share != null) {
            state.noteSharedEnd(me, share.point, share.since, 0, wait.start);
            add(share, LockAccount.HOLD_TIME, wait.start - share.since);
        }
    }

    void resume(LockAttempt wait, long now) {
        LockAccount held = wait.account;
        LockThread.Share share = held.kind == LockAccount.CUSTOM ? wait.thread.openShare(held) : null;
        if (wait.depth > 0) {
            held.state.take(wait.thread, wait.holdPoint, now, wait.depth);
        } else if (share != null) {
            share.since = now;
        }
    }
}
