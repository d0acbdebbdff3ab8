package prfruntime.lock;

import java.util.Arrays;

/**
 * Who held a lock lately, to name the one that a thread waited for. It keeps the latest hold of each order of
 * magnitude, and the longest of those just before it, so a long hold outlasts shorter ones. Holders write it
 * without a lock.
 */
class HoldHistory {
    /** Holds under 4 microseconds are not worth an allocation. */
    private static final int SHORTEST_BITS = 12;
    private static final int MAGNITUDES = 12;
    private static final int KEPT = 2 * MAGNITUDES;
    /** A hold is of no more interest once so many times its length have passed. */
    private static final int STALE_AFTER = 8;
    /** After so many contentions, a lock counts as often contended. */
    private static final int OFTEN = 8;
    /** Busy readers are few, because a writer looks at each of them. */
    private static final int MOST_READERS = 16;

    private Hold[] byLength;
    /** The latest exclusive and shared holds, which may still be open. */
    final Hold exclusive = new Hold();
    private Hold shared;
    /** The latest hold of each busy reader, which thus writes to no memory that the others use. */
    private Hold[] ofReaders;
    /** The lock's contentions, counted up to {@link #OFTEN}. */
    private int contentions;

    static final class Hold {
        int threadNumber;
        String threadName;
        String point;
        long start;
        long end;
        boolean isOpen;
        boolean isShared;
        int bin;

        /** Gives a hold of which only the thread's name is known. */
        static Hold by(String thread) {
            Hold hold = new Hold();
            hold.threadName = thread;
            return hold;
        }

        /** References are stored only if they change, since each store costs a collector barrier. */
        void set(ProfiledThread holder, String where, long since) {
            threadNumber = holder.number;
            start = since;
            if (threadName != holder.name) {
                threadName = holder.name;
            }
            if (point != where) {
                point = where;
            }
        }

        long length() {
            return end - start;
        }

        Hold copy() {
            Hold copy = new Hold();
            copy.threadNumber = threadNumber;
            copy.threadName = threadName;
            copy.point = point;
            copy.start = start;
            copy.end = end;
            copy.isShared = isShared;
            copy.bin = bin;
            return copy;
        }
    }

    /** Gives an entry for one busy reader's holds, or null if there are too many. */
    final synchronized Hold addReader() {
        int count = ofReaders == null ? 0 : ofReaders.length;
        if (count == MOST_READERS) {
            return null;
        }
        Hold[] more = count == 0 ? new Hold[1] : Arrays.copyOf(ofReaders, count + 1);
        more[count] = new Hold();
        more[count].isShared = true;
        ofReaders = more;
        return more[count];
    }

    final boolean hasBusyReader() {
        Hold[] holds = ofReaders;
        for (int i = 0; holds != null && i < holds.length; i++) {
            if (holds[i] != null && holds[i].isOpen) {
                return true;
            }
        }
        return false;
    }

    /** A writer has got the lock, so the busy readers must have released it unseen. */
    final void forgetBusyReaders() {
        Hold[] holds = ofReaders;
        for (int i = 0; holds != null && i < holds.length; i++) {
            if (holds[i] != null) {
                holds[i].isOpen = false;
            }
        }
    }

    final Hold noteShared(ProfiledThread holder, String point, long since, int bin) {
        Hold hold = shared;
        if (hold == null) {
            hold = new Hold();
            hold.isShared = true;
            shared = hold;
        }
        hold.set(holder, point, since);
        hold.bin = bin;
        hold.isOpen = true;
        return hold;
    }

    final void noteSharedEnd(ProfiledThread holder, String point, long since, int bin, long now) {
        Hold hold = noteShared(holder, point, since, bin);
        hold.end = now;
        hold.isOpen = false;
        if ((now - since) >> SHORTEST_BITS > 0) {
            Hold own = hold.copy(); // Another thread may have written to the entry since.
            own.set(holder, point, since);
            own.end = now;
            own.bin = bin;
            keep(own);
        }
    }

    /** Ends the exclusive hold or a busy reader's, whose entries have only one writer. */
    final void noteEnd(Hold hold, long now) {
        hold.end = now;
        hold.isOpen = false;
        if ((now - hold.start) >> SHORTEST_BITS > 0) {
            keep(hold.copy());
        }
    }

    final void noteContention() {
        contentions = Math.min(contentions + 1, OFTEN);
    }

    private void keep(Hold hold) {
        Hold[] holds = byLength;
        if (holds == null) {
            byLength = holds = new Hold[KEPT];
        }
        int bits = 63 - Long.numberOfLeadingZeros(hold.length()) - SHORTEST_BITS;
        int place = 2 * Math.max(0, Math.min(bits / 2, MAGNITUDES - 1));
        Hold latest = holds[place];
        Hold longest = holds[place + 1];
        if (latest != null && (longest == null || latest.length() > longest.length() ||
                               hold.end - longest.end > STALE_AFTER * longest.length())) {
            holds[place + 1] = latest;
        }
        holds[place] = hold;
    }

    /**
     * Gives the hold of another thread that covers most of a delay, or null. A hold's end is noted before the
     * lock is free, and the holder may be paused in between. So one that ended shortly before the delay
     * counts too; on a lock that is seldom contended, it must have ended very shortly before. No such hold
     * counts if the lock said that it was free.
     */
    final Hold findBlocker(ProfiledThread waiter, long start, long end, boolean isBlockedByShared,
                           boolean wasFree, int bin) {
        Hold best = null;
        long most = wasFree ? 0 : (start - end) / (contentions == OFTEN ? 1 : 16);
        Hold[] holds = byLength;
        Hold[] readers = ofReaders;
        int count = KEPT + 2 + (readers == null ? 0 : readers.length);
        for (int i = holds == null ? KEPT : 0; i < count; i++) {
            Hold hold = i < KEPT        ? holds[i]
                        : i == KEPT     ? exclusive
                        : i == KEPT + 1 ? shared
                                        : readers[i - KEPT - 2];
            if (hold != null && hold.point != null && hold.threadName != null &&
                hold.threadNumber != waiter.number && hold.bin == bin &&
                (isBlockedByShared || !hold.isShared)) {
                long overlap = (hold.isOpen ? end : hold.end) - start - Math.max(hold.start - start, 0);
                if (overlap > most) {
                    most = overlap;
                    best = hold;
                }
            }
        }
        return best == null ? null : best.copy();
    }
}
