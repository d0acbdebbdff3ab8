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
    /** A lane reviews a method after so many calls. HotSpot first compiles it after 200. */
    static final int REVIEW_CALLS = 64;
    /** A method that cannot be muted is reviewed only to measure the cost, at one chance in so many. */
    private static final int SELDOM = 16;
    /** Nothing is muted before so many calls, which cost a small program little. */
    private static final int FREE_CALLS = 500_000;
    private static final int ONE_PART_IN = 50;
    private static final long MOST_CREDIT_NANOS = 5_000_000, MOST_DEBT_NANOS = 5_000_000;
    private static final int DEBT_MULTIPLE = 50;
    /** A method takes long if its mean is this many times what timing it costs. */
    private static final int LONG_MULTIPLE = 250;
    private static final long LONG_NANOS = 250_000;
    /** An outermost call is worth more: it is all that shows of its thread. */
    private static final int LONG_OUTERMOST_MULTIPLE = 50;
    /** A timed call costs so many tenths of a clock read, and its own duration holds so many of those. */
    private static final int CALL_TENTHS = 26, INNER_TENTHS = 11;
    private static final int CLOCK_READS = 8;
    /** Cold code and cache misses make a call cost up to so many times the least. More is an interruption. */
    private static final int MOST_COST_MULTIPLE = 12;
    /** The budget counts no more than this, since muting is for good and code soon gets warm. */
    private static final int MOST_BUDGETED_MULTIPLE = 6;
    /** A period is about a quarter of a second. */
    private static final int PERIOD_BITS = 28;
    private static final long SLOWEST_CLOCK_NANOS = 2_000;

    private final Recorder recorder;
    /** Threads may lose each other's additions, which only delays muting. */
    private int calls;
    private int reviews;
    private final int cores = Runtime.getRuntime().availableProcessors();
    /** The lanes that have made many calls in this period, and in the one before. */
    private int period, lanesNow, lanesBefore;
    private long totalCost, totalWeight;
    /** The least time that so many reads of the clock have taken. */
    private long clockReads = CLOCK_READS * SLOWEST_CLOCK_NANOS;

    Budget(Recorder recorder) {
        this.recorder = recorder;
    }

    /** Reviews the method of a call that has just ended. */
    @OutOfLine
    void review(Lane lane, Slot slot, long now) {
        Site site = slot.site;
        long control = Recorder.control();
        boolean mayMute = site.isWide && (control & (ControlWord.AUTO | ControlWord.ADAPTIVE)) != 0;
        if (slot.reviews++ % SELDOM != 0 && !mayMute) {
            return;
        }
        LaneDetail account = lane.detail();
        boolean hasCpu = (control & ControlWord.CPU) != 0;
        long cost = measureCost(account, hasCpu ? 0 : System.nanoTime() - now,
                                mayMute || slot.reviews == 1 ? 1 : SELDOM) +
                    (hasCpu ? WORDS.get(TraceFile.CPU_COST) : 0);
        if (!mayMute) {
            return;
        }
        int crowding = crowding(account, now);
        boolean isOutermost = lane.depth == 0;
        long traced = isOutermost ? lane.spent : lane.frames[1].mark + now - lane.frames[1].start;
        // The time between outermost calls is not traced, but shows how seldom they come.
        long window = Math.abs((isOutermost ? now : traced) - slot.reviewedAt);
        slot.reviewedAt = isOutermost ? now : traced;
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
                   slot.time() / slot.reviews / REVIEW_CALLS <
                       Math.min(cost * crowding * (isOutermost ? LONG_OUTERMOST_MULTIPLE : LONG_MULTIPLE),
                                LONG_NANOS)) {
            Headroom.require();
            recorder.sites.mute(site);
        }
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

    /**
     * Gives what a call costs the lane lately, and tells the trace the run's mean. The exit that has just
     * been recorded is a third of a call, but for the extra work of the slow path.
     */
    private long measureCost(LaneDetail account, long exit, int weight) {
        if (reviews++ % REVIEW_CALLS == 0) {
            measureClock();
        }
        long least = clockReads * CALL_TENTHS / 10 / CLOCK_READS;
        long cost = Math.max(Math.min(3 * exit - 3 * least / 2, MOST_COST_MULTIPLE * least), least);
        totalCost += cost * weight;
        totalWeight += weight;
        WORDS.put(TraceFile.CALL_COST, totalCost / totalWeight);
        account.callCost += (cost - account.callCost) / 8;
        return Math.max(Math.min(account.callCost, MOST_BUDGETED_MULTIPLE * least), least);
    }

    private void measureClock() {
        long start = System.nanoTime();
        long end = start;
        for (int i = 0; i < CLOCK_READS; i++) {
            end = System.nanoTime();
        }
        if (end > start && end - start < clockReads) {
            clockReads = end - start;
            WORDS.put(TraceFile.INNER_CALL_COST, clockReads * INNER_TENTHS / 10 / CLOCK_READS);
        }
    }
}
