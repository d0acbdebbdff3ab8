package prfruntime.call;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static prfruntime.call.TestRun.RECORDER;

import org.junit.Test;

public class SamplerTest {
    private static final int WINDOW = 512;

    private final Lane lane = new Lane(RECORDER, 1, false);
    private final Slot slot = lane.addSlot("A,ae00,sampler,p/Sampler.run.()V", RECORDER.catalog);
    private final Sampler sampler = new Sampler(slot, lane);
    private long now;

    private void observe(int calls, long duration, long interval, int open) {
        slot.open = open;
        for (int i = 0; i < calls; i++) {
            lane.timedCalls++;
            sampler.observe(duration, 1, now += interval);
        }
    }

    @Test
    public void aHotTinyMethodIsMutedAfterAWholeWindow() {
        observe(WINDOW - 1, 999, 99_999, 1);
        assertFalse(sampler.isMuted);
        observe(1, 999, 99_999, 1);
        assertTrue(sampler.isMuted);
        assertEquals(0, slot.mutedFrom);
    }

    @Test
    public void aLongerMethodOrACoolerLaneStaysTimed() {
        observe(WINDOW, 1000, 2000, 1);
        assertFalse(sampler.isMuted);
        observe(WINDOW, 10, 100_000, 1);
        assertFalse(sampler.isMuted);
    }

    @Test
    public void aMutedMethodIsTimedAgainOnlyAtTwiceTheLimit() {
        observe(WINDOW, 10, 100, 1);
        observe(WINDOW, 1999, 100, 1);
        assertTrue(sampler.isMuted);
        observe(WINDOW, 2000, 100, 1);
        assertFalse(sampler.isMuted);
    }

    @Test
    public void aRecursiveMethodIsJudgedAndMutedByItsInnerCalls() {
        observe(WINDOW / 2, 50_000, 100, 1);
        observe(WINDOW / 2, 10, 100, 2);
        assertTrue(sampler.isMuted);
        assertEquals(1, slot.mutedFrom);
    }
}
