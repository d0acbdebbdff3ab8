package prfruntime.layer;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;

import org.junit.Test;

public class TraceContextTest {
    private static final String TRACE = "fedcba98765432100123456789abcdef";
    private static final String SPAN = "8000000000000001";
    private static final String IDS = "-" + TRACE + "-" + SPAN + "-01";

    @Test
    public void allBitsOfTheIdsAreRead() {
        TraceContext context = TraceContext.parse("00" + IDS);
        assertEquals(0xfedcba9876543210L, context.traceHigh);
        assertEquals(0x0123456789abcdefL, context.traceLow);
        assertEquals(0x8000000000000001L, context.parentSpan);
    }

    @Test
    public void onlyALaterVersionMayHaveMoreFields() {
        assertNotNull(TraceContext.parse("01" + IDS));
        assertNotNull(TraceContext.parse("01" + IDS + "-More"));
        assertNull(TraceContext.parse("01" + IDS + "0"));
        assertNull(TraceContext.parse("00" + IDS + "-more"));
        assertNull(TraceContext.parse("ff" + IDS));
    }

    @Test
    public void anIdOfZerosIsInvalid() {
        assertNull(TraceContext.parse("00" + IDS.replace(TRACE, "0".repeat(32))));
        assertNull(TraceContext.parse("00" + IDS.replace(SPAN, "0".repeat(16))));
        assertNotNull(TraceContext.parse("00" + IDS.replace(TRACE, "0".repeat(31) + "1")));
    }

    @Test
    public void aWrongCharacterOrAnEarlyEndIsInvalid() {
        String valid = "00" + IDS;
        assertNull(TraceContext.parse(null));
        for (int at = 0; at < valid.length(); at++) {
            assertNull(TraceContext.parse(valid.substring(0, at)));
            for (char wrong : "A+g \uff11".toCharArray()) {
                assertNull(TraceContext.parse(valid.substring(0, at) + wrong + valid.substring(at + 1)));
            }
        }
    }
}
