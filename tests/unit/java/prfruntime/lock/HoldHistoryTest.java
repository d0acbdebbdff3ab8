package prfruntime.lock;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import org.junit.Test;
import prfruntime.call.OtherThreads;

public class HoldHistoryTest {
    private static final long MILLI = 1_000_000;

    private final ProfiledThread waiter = OtherThreads.call(ProfiledThread::current);
    private final ProfiledThread holder = OtherThreads.call(ProfiledThread::current);
    private final LockState state = new LockState("MON", "p.A", true);

    private void hold(ProfiledThread thread, String point, long from, long until) {
        state.take(thread, point, from, 1);
        state.giveUp(until);
    }

    private String blocker(long from, long until, boolean isBlockedByShared, int bin) {
        HoldHistory.Hold hold = state.findBlocker(waiter, from, until, isBlockedByShared, false, bin);
        return hold == null ? null : hold.point;
    }

    @Test
    public void aLongHoldOutlastsTheShortOnesAfterIt() {
        hold(holder, "long", 0, 50 * MILLI);
        for (long start = 50 * MILLI; start < 60 * MILLI; start += 10_000) {
            hold(holder, "short", start, start + 9_000);
        }
        assertEquals("long", blocker(MILLI, 60 * MILLI, true, 0));
    }

    @Test
    public void anOpenHoldLastsUntilTheDelayEnds() {
        hold(holder, "ended", 0, 3 * MILLI);
        state.take(holder, "open", 3 * MILLI, 1);
        assertEquals("ended", blocker(0, 5 * MILLI, true, 0));
        assertEquals("open", blocker(0, 7 * MILLI, true, 0));
    }

    @Test
    public void aThreadDoesNotBlockItself() {
        hold(waiter, "own", 0, MILLI);
        assertNull(blocker(0, MILLI, true, 0));
    }

    @Test
    public void aHoldThatEndedEarlierCountsOnlyIfThatWasJustBefore() {
        hold(holder, "earlier", 0, MILLI);
        assertEquals("earlier", blocker(MILLI + 900, MILLI + 16_900, true, 0));
        assertNull(blocker(MILLI + 1_100, MILLI + 17_100, true, 0));
        assertNull(state.findBlocker(waiter, MILLI + 900, MILLI + 16_900, true, true, 0));
    }

    @Test
    public void aSharedHoldBlocksNeitherReadersNorOtherBins() {
        state.noteSharedEnd(holder, "shared", 0, 5, MILLI);
        assertEquals("shared", blocker(0, MILLI, true, 5));
        assertNull(blocker(0, MILLI, false, 5));
        assertNull(blocker(0, MILLI, true, 6));
    }
}
