package prfruntime.lock;

import prfruntime.file.Mapping;

/** Begins, interrupts and ends holds. Each method runs while the thread really has the lock. */
final class LockHolds {
    /** A wanted hold this long is worth a stack walk, if only that can tell its site. */
    private static final long NAMED_FROM = 200_000;
    /** The same for a map's bin, of which we cannot tell whether it is wanted. */
    private static final long BIN_NAMED_FROM = 1_000_000;

    private final LockLedger ledger;
    /** A map has too many bins for a history each, so all bins share these, by their hash. */
    private final LockHistory[] bins = new LockHistory[256];

    LockHolds(LockLedger ledger) {
        this.ledger = ledger;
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
        if (share.row == 0 && ++share.uses == 2 * LockAccount.BUSY_USES && LockLedger.isInReach()) {
            share.row = ledger.privateRow(account);
            share.hold = account.kind == LockAccount.READ ? account.state.addReader() : null;
        }
        if (account.kind == LockAccount.SEMAPHORE && account.row == 0) {
            share.pin();
        }
        share.depth = 1;
        share.since = now;
        share.bin = bin;
        if (share.point != point) {
            share.point = point;
        }
        if (share.hold != null) {
            share.hold.set(me, point, now);
            share.hold.isOpen = true;
        } else {
            if (account.countsHolders() && LockState.READERS.incrementAndGet(account.state) > 1 &&
                !account.state.wasShared) {
                account.state.wasShared = true;
            }
            history(account, bin).noteShared(me, point, now, bin);
        }
        add(share, LockAccount.HOLDS, 1);
    }

    private static void add(LockThread.Share share, int word, long amount) {
        if (share.row != 0) {
            Mapping.increase(share.row + word, amount);
        } else {
            share.account.add(word, amount);
        }
    }

    void end(LockThread me, LockAccount account, String point) {
        LockState state = account.state;
        if (!account.isExclusive) {
            endShare(me, account, point);
        } else if (state.isReentrant ? state.owner == me.number && --state.depth == 0 : state.owner != 0) {
            long now = System.nanoTime();
            nameSite(me, state, now);
            account.endHold(now);
        }
    }

    private static void nameSite(LockThread me, LockState state, long now) {
        if (now - state.exclusive.start >= NAMED_FROM && state.waiters > 0 &&
            LockPoint.isInside(state.exclusive.point)) {
            state.exclusive.point = user(me);
        }
    }

    private static String siteOf(LockThread me, LockThread.Share share, long now) {
        long length = now - share.since;
        boolean needsName =
            share.account.kind == LockAccount.MAP
                ? length >= BIN_NAMED_FROM
                : length >= NAMED_FROM && share.account.state.waiters > 0 && LockPoint.isInside(share.point);
        return needsName ? user(me) : share.point;
    }

    private static String user(LockThread me) {
        me.isBusy = true;
        try {
            return LockStacks.user();
        } finally {
            me.isBusy = false;
        }
    }

    private void endShare(LockThread me, LockAccount account, String point) {
        LockThread.Share share = me.openShare(account);
        if (share != null && --share.depth > 0) {
            return;
        }
        long now = System.nanoTime();
        if ((share == null || share.hold == null) && account.countsHolders() && account.state.readers > 0) {
            LockState.READERS.decrementAndGet(account.state);
        }
        if (share == null) {
            if (account.kind != LockAccount.MAP) { // A permit or stamp from another thread.
                account.state.noteSharedEnd(me, point, now, 0, now);
            }
            return;
        }
        share.unpin();
        String site = siteOf(me, share, now);
        if (share.hold == null) {
            history(account, share.bin).noteSharedEnd(me, site, share.since, share.bin, now);
        } else {
            if (site != share.point) {
                share.hold.point = site;
            }
            account.state.noteEnd(share.hold, now);
        }
        add(share, LockAccount.HOLD_TIME, now - share.since);
        add(share, LockAccount.ENDED, 1);
    }

    /** A lock of the application's own that took another on the way is only a wrapper of that one. */
    static void noteWrapped(LockAttempt attempt) {
        LockThread me = attempt.thread;
        LockThread.Share share = me.openShare(attempt.account);
        if (share != null && share.depth == 1) {
            boolean wraps = me.holdsLastTaken() && me.lastTaken.state.exclusive.start - attempt.start >= 0;
            share.wrapped = wraps ? me.lastTaken : null;
        }
    }

    /** A wait gives the lock up, however often it was taken. */
    void interrupt(LockAttempt wait, LockAccount held) {
        LockThread me = wait.thread;
        LockState state = held.state;
        if (held.isExclusive && state.owner == me.number) {
            LockState.PINS.incrementAndGet(state);
            wait.depth = state.depth;
            wait.holdPoint = state.exclusive.point;
            nameSite(me, state, wait.start);
            held.endHold(wait.start);
        }
        for (LockThread.Share share = null; (share = me.nextGivenUpWith(held, share)) != null;) {
            LockState custom = share.account.state;
            LockState.PINS.incrementAndGet(custom);
            custom.noteSharedEnd(me, share.point, share.since, 0, wait.start);
            add(share, LockAccount.HOLD_TIME, wait.start - share.since);
            LockState.READERS.decrementAndGet(custom);
        }
    }

    void resume(LockAttempt wait, long now) {
        LockThread me = wait.thread;
        LockAccount held = wait.account;
        if (wait.depth > 0) {
            held.state.take(me, wait.holdPoint, now, wait.depth);
            held.addAsOwner(LockAccount.ENDED, -1);
            LockState.PINS.decrementAndGet(held.state);
        }
        for (LockThread.Share share = null; (share = me.nextGivenUpWith(held, share)) != null;) {
            LockState custom = share.account.state;
            share.since = now;
            LockState.READERS.incrementAndGet(custom);
            custom.noteShared(me, share.point, now, 0);
            LockState.PINS.decrementAndGet(custom);
        }
    }
}
