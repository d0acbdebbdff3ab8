package prfruntime.call;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static prfruntime.call.OtherThreads.call;
import static prfruntime.call.TestRun.RECORDER;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

public class LanesTest {
    private static final String PROBE = "A,ae00,lanes,p/Lanes.run.()V";

    private final Lanes lanes = new Lanes(RECORDER);

    @Test
    public void aLivingThreadKeepsItsLane() {
        call(() -> {
            Lane own = lanes.current();
            assertNotSame(own, call(lanes::current));
            assertSame(own, lanes.current());
            return null;
        });
    }

    @Test
    public void theLaneOfAnEndedThreadPassesOnWithoutItsOpenCalls() {
        Lane first =
            call(() -> lanes.current().begin(PROBE, Recorder.control(), null, System.nanoTime()).lane);
        assertEquals(1, first.depth);
        assertSame(first, call(lanes::current));
        assertEquals(0, first.depth);
    }

    @Test
    public void askingWhetherAThreadIsInsideACallGivesItNoLane() {
        call(() -> {
            assertFalse(Threads.isInsideCall());
            assertNull(Threads.register().lane);
            Frame frame = lanes.current().begin(PROBE, Recorder.control(), null, System.nanoTime());
            assertTrue(Threads.isInsideCall());
            frame.exit(0);
            assertFalse(Threads.isInsideCall());
            return null;
        });
    }

    @Test
    public void aProbeThatFiresWhileTheHelperIsMadeGetsNoLane() {
        List<Lane> inner = new ArrayList<>();
        class Nosy extends Thread {
            Nosy(Runnable work) {
                super(work);
            }

            /** The constructor of the helper thread calls this. */
            @Override
            public ClassLoader getContextClassLoader() {
                inner.add(lanes.current());
                return null;
            }
        }
        assertNotNull(call(Nosy::new, lanes::current));
        assertEquals(1, inner.size());
        assertNull(inner.get(0));
    }
}
