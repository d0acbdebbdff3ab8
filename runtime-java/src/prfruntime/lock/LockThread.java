package prfruntime.lock;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import prfruntime.call.Attachment;
import prfruntime.call.Threads;

/** What the lock profiler knows of one thread. Only that thread changes it. */
final class LockThread extends Attachment {
    /**
     * Beyond these, the oldest is given up: a release may have no probe, and permits and stamps need not
     * come back.
     */
    private static final int MOST_SHARES = 1024, MOST_PERMITS = 64;
    /** So many shares are kept when they end, for the rows that they may have earned. */
    private static final int KEPT_SHARES = 8;
    private static final Share[] NO_SHARES = {};

    private static final AtomicInteger COUNT = new AtomicInteger();
    /** Stands for the threads that schedule virtual threads, whose locks are not profiled. */
    private static final LockThread SCHEDULER = new LockThread(true);

    /** Stands for the thread as a lock's owner. It is never 0. */
    final int number = COUNT.incrementAndGet() | Integer.MIN_VALUE;
    String name = "";
    /** It is inside the profiler, or must never be delayed by it. */
    boolean isBusy;
    /** The time of its contentions so far. */
    long contended;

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
        /** Of a custom lock: the lock that it forwards to, or null. */
        LockAccount wrapped;
        private boolean pins;

        void pin() {
            LockState.PINS.incrementAndGet(account.state);
            pins = true;
        }

        void unpin() {
            if (pins) {
                pins = false;
                LockState.PINS.decrementAndGet(account.state);
            }
        }
    }

    private LockThread(boolean isBusy) {
        this.isBusy = isBusy;
    }

    static LockThread current() {
        LockThread known = (LockThread)Threads.attached(LockThread.class);
        if (known != null) {
            return known;
        }
        return schedulesVirtualThreads() ? SCHEDULER : (LockThread)Threads.attach(new LockThread(false));
    }

    /** Such a thread must not wait for our monitors: a virtual thread may be next in line, and need it. */
    private static boolean schedulesVirtualThreads() {
        Thread thread = Thread.currentThread();
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread") ||
            "VirtualThread-unblocker".equals(thread.getName());
    }

    void noteName() {
        String present = Thread.currentThread().getName();
        if (name != present && present != null) {
            name = present;
        }
    }

    boolean holdsLastTaken() {
        return lastTaken != null && lastTaken.state.owner == number;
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

    /** The custom locks that a wait on {@code held} gives up, one after the other. */
    Share nextGivenUpWith(LockAccount held, Share previous) {
        boolean isPast = previous == null;
        for (int i = 0; i < shareCount; i++) {
            Share share = shares[i];
            if (isPast && share.depth > 0 && share.account.kind == LockAccount.CUSTOM &&
                (share.account == held || share.wrapped == held)) {
                return share;
            }
            isPast |= share == previous;
        }
        return null;
    }

    /** One that is not open. */
    Share freeShare(LockAccount account) {
        for (int i = shareCount - 1; i >= 0; i--) {
            Share share = shares[i];
            if (share.account == account) {
                if (share.depth == 0) {
                    return share;
                }
                break; // The new one must come after it.
            }
        }
        Share share = new Share();
        share.account = account;
        for (int spare; shareCount >= KEPT_SHARES && (spare = leastNeeded()) >= 0;) {
            shares[spare].unpin();
            System.arraycopy(shares, spare + 1, shares, spare, --shareCount - spare);
            shares[shareCount] = null;
        }
        if (shareCount == shares.length) {
            shares = Arrays.copyOf(shares, Math.max(2, 2 * shareCount));
        }
        shares[shareCount++] = share;
        return share;
    }

    /** The place of a share to give up, or -1. */
    private int leastNeeded() {
        int closed = -1;
        int oldestPermit = -1;
        int permits = 0;
        for (int i = 0; i < shareCount; i++) {
            if (shares[i].depth == 0) {
                closed = closed < 0 || shares[i].uses < shares[closed].uses ? i : closed;
            } else if (!shares[i].account.state.isReentrant && permits++ == 0) {
                oldestPermit = i;
            }
        }
        if (closed >= 0) {
            return closed;
        }
        if (permits >= MOST_PERMITS) {
            return oldestPermit;
        }
        return shareCount == MOST_SHARES ? 0 : -1;
    }
}
