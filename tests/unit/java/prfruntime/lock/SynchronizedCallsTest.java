package prfruntime.lock;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;
import prfruntime.call.OtherThreads;

public class SynchronizedCallsTest {
    private static final String CALL = "c-.0123abcd";
    private static final String METHOD = "s-.0123abcdp.A.add()";

    private final SynchronizedCalls calls = new SynchronizedCalls();
    private final ProfiledThread thread = OtherThreads.call(ProfiledThread::current);

    @Test
    public void onlyTheCalledMethodGetsTheStartAndOnlyOnce() {
        calls.noteCall(thread, "receiver", CALL);
        assertEquals(0, calls.takeStart(thread, 1, METHOD));
        assertEquals(0, calls.takeStart(thread, "receiver", "s-.ffffffffp.A.other()"));
        assertNotEquals(0, calls.takeStart(thread, "receiver", METHOD));
        assertEquals(0, calls.takeStart(thread, "receiver", METHOD));
    }

    @Test
    public void aCallThatKeepsMissingIsGivenUpForThatClassAlone() {
        for (int i = 0; i <= 100; i++) {
            assertFalse(calls.isUnsynchronized("receiver", CALL));
            calls.noteCall(thread, "receiver", CALL);
        }
        assertTrue(calls.isUnsynchronized("receiver", CALL));
        assertFalse(calls.isUnsynchronized(1, CALL));
    }

    @Test
    public void aCallThatReachesItsMethodIsNeverGivenUp() {
        for (int i = 0; i < 1000; i++) {
            calls.noteCall(thread, "receiver", CALL);
            calls.takeStart(thread, "receiver", METHOD);
        }
        assertFalse(calls.isUnsynchronized("receiver", CALL));
    }
}
