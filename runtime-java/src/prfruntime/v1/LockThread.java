package prfruntime.v1;

import java.util.Arrays;

/** What the lock profiler knows of one thread. Only that thread changes it. */
final class LockThread implements LockTable.Value {
    private static final int MOST_SHARES = 64;
    /** So many shares are kept when they end, for the rows that they may have earned. */
    private static final int KEPT_SHARES = 8;
    private static final Share[] NO_SHARES = {};

    /** Never 0. */
    final int number;
    final long id;
    String name = "";
    /** It is inside the profiler, or must never be delayed by it. */
    boolean isBusy;
    int contentions;

    /** The two monitors and the two locks that it used last. Hashing a locked object is slow. */
    LockTable.Entry<LockAccount> monitor, earlierMonitor, lock, earlierLock;
    LockAttempt lastAttempt;
    /** The exclusive lock that it took last. */
    LockAccount lastTaken;

    /** A call that may reach a synchronized method: its point, its receiver's class, and when it began. */
    String call;
    String receiverClass;
    long callStart;
    /** A method that is known to have the signature of that call, or null. */
    String called;

    /** Under the JDK patch: the call site that leads to a lock's method, and the lock whose method runs. */
    String announced;
    LockState inside;
    /** Also under the patch: its attempt on a lock of the application's own, while that lasts. */
    LockAttempt custom;

    private Share[] shares = NO_SHARES;
    private int shareCount;

    /** A hold that other threads may have at the same time. */
    static final class Share {
        LockAccount account;
        int depth;
        long since;
        String point;
        /** Of a map: the identity hash of the bin. */
        int bin;
        int uses;
        /** A row that only this thread writes, or 0. */
        int row;
        /** Its place in the history, if it is a busy reader. */
        LockHistory.Hold hold;
    }

    LockThread(int number, long id) {
        this.number = number;
        this.id = id;
    }

    @Override
    public boolean isIdle() {
        return false;
    }

    void noteName() {
        String present = Thread.currentThread().getName();
        if (name != present && present != null) {
            name = present;
        }
    }

    int timesHeld(LockAccount account) {
        int times = account.isExclusive && account.state.owner == number ? account.state.depth : 0;
        for (int i = 0; i < shareCount; i++) {
            times += shares[i].account == account ? shares[i].depth : 0;
        }
        return times;
    }

    /** The newest open share of that lock, or null. */
    Share openShare(LockAccount account) {
        for (int i = shareCount - 1; i >= 0; i--) {
            if (shares[i].account == account && shares[i].depth > 0) {
                return shares[i];
            }
        }
        return null;
    }

    /** One that is not open. The oldest is given up if too many are, as permits need not come back. */
    Share freeShare(LockAccount account) {
        int spare = -1;
        for (int i = shareCount - 1; i >= 0; i--) {
            Share share = shares[i];
            if (share.depth > 0 && share.account == account) {
                break; // The new one must come after it.
            }
            if (share.depth == 0 && share.account == account) {
                return share;
            }
        }
        for (int i = 0; i < shareCount && shareCount >= KEPT_SHARES; i++) {
            if (shares[i].depth == 0 && (spare < 0 || shares[i].uses < shares[spare].uses)) {
                spare = i;
            }
        }
        Share share = new Share();
        share.account = account;
        if (spare >= 0 || shareCount == MOST_SHARES) {
            spare = Math.max(spare, 0);
            System.arraycopy(shares, spare + 1, shares, spare, --shareCount - spare);
        } else if (shareCount == shares.length) {
            shares = Arrays.copyOf(shares, Math.max(2, 2 * shareCount));
        }
        shares[shareCount++] = share;
        return share;
    }
}
