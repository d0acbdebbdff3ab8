package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import prfruntime.contract.ControlWord;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * Decides which methods of wide rules to mute.
 *
 * <p>A lane may spend a share of its time inside traced calls on timing them, and what it spends beyond that
 * is its <i>debt</i>. A method is muted if its calls come so fast that a review's worth of them takes less
 * than a multiple of the debt. So the hottest methods go first, and cooler ones only while the debt grows.
 */
final class Budget {
    /**
     * A method is reviewed after so many calls; HotSpot first compiles it after 200. Until lanes have their
     * own tallies, those of all count together, or many threads would each have to make as many.
     */
    static final int REVIEW_CALLS = 64;
    /** A method that cannot be muted is reviewed only to measure the cost, at one chance in so many. */
    private static final int SELDOM = 16;
    /** Nothing is muted before so many calls, which cost a small program little. */
    private static final int FREE_CALLS = 500_000;
    private static final int ONE_PART_IN = 50;
    private static final long MOST_CREDIT_NANOS = 5_000_000, MOST_DEBT_NANOS = 5_000_000;
    private static final int DEBT_MULTIPLE = 50;
    /** A method takes long if its mean is this many times what timing it costs, or this long. */
    private static final int LONG_MULTIPLE = 250;
    private static final long LONG_NANOS = 125_000;
    /** An outermost call is worth so much more: it is all that shows of its thread. */
    private static final int OUTERMOST_WORTH = 5;
    /** A period is about a quarter of a second. */
    private static final int PERIOD_BITS = 28;

    private final Recorder recorder;
    private final CallCost callCost = new CallCost();
    /** Threads may lose each other's additions, which only delays muting. */
    private int calls;
    private final int cores = Runtime.getRuntime().availableProcessors();
    /** The lanes that have made many calls in this period, and in the one before. */
    private int period, lanesNow, lanesBefore;

    Budget(Recorder recorder) {
        this.recorder = recorder;
    }

    /** Reviews the method of a call that has just ended. */
    @OutOfLine
    void review(Lane lane, Slot slot, long now) {
        Site site = slot.site;
        long control = Recorder.control();
        boolean mayMute = site.isWide && (control & (ControlWord.AUTO | ControlWord.ADAPTIVE)) != 0;
        long elapsed = Math.abs(now - slot.reviewedAt);
        slot.reviewedAt = now;
        if (slot.reviews++ % SELDOM != 0 && !mayMute) {
            return;
        }
        LaneDetail account = lane.detail();
        boolean hasCpu = (control & ControlWord.CPU) != 0;
        if (hasCpu) {
            recorder.cpuClock.measureCost();
        }
        long cost = callCost.measure(account, hasCpu ? 0 : System.nanoTime() - now, elapsed / REVIEW_CALLS,
                                     mayMute || slot.reviews == 1 ? 1 : SELDOM) +
                    (hasCpu ? WORDS.get(TraceFile.CPU_COST) : 0);
        if (!mayMute) {
            return;
        }
        int crowding = crowding(account, now);
        boolean isOutermost = lane.depth == 0;
        long traced = isOutermost ? lane.spent : lane.frames[1].mark + now - lane.frames[1].start;
        // The time between outermost calls is not traced, but shows how seldom they come.
        long window = isOutermost ? elapsed : traced - slot.tracedAtReview;
        slot.tracedAtReview = traced;
        if (isOutermost && window > REVIEW_CALLS * cost * ONE_PART_IN * 8) {
            return;
        }
        long debt =
            account.debt + REVIEW_CALLS * cost - (traced - account.reviewedAt) / ONE_PART_IN / crowding;
        account.reviewedAt = traced;
        account.debt = Math.max(Math.min(debt, calls < FREE_CALLS ? 0 : MOST_DEBT_NANOS), -MOST_CREDIT_NANOS);
        if (calls < FREE_CALLS) {
            calls += REVIEW_CALLS;
        } else if (window < account.debt * DEBT_MULTIPLE * crowding &&
                   slot.meanTime(lane.openTimeOf(slot, now)) * (isOutermost ? OUTERMOST_WORTH : 1) <
                       longTime(cost, crowding)) {
            Headroom.require();
            recorder.sites.mute(site);
        }
    }

    /**
     * Gives from which mean on a method takes long. Waiting for a core adds to that, but only samples can
     * tell it from waiting for an answer.
     */
    private long longTime(long cost, int crowding) {
        long alone = Math.min(cost * LONG_MULTIPLE, LONG_NANOS);
        long certain = Math.max(2 * LONG_NANOS, alone * recorder.watcher.computingThreads / cores);
        return Math.min(alone * crowding, certain);
    }

    /** Gives how many threads share a core. Waiting for it makes each of their times so much longer. */
    private int crowding(LaneDetail account, long now) {
        int current = (int)(now >> PERIOD_BITS);
        if (current - period > 0 || period == 0) {
            lanesBefore = current - period == 1 ? lanesNow : 0;
            lanesNow = 0;
            period = current;
        }
        if (account.period != period) {
            account.period = period;
            lanesNow++;
        }
        return Math.max(Math.max(lanesNow, lanesBefore) / cores, 1);
    }
}
