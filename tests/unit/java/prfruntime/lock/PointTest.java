package prfruntime.lock;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** The descriptions are spelt out, because outputs of earlier builds hold them. */
public class PointTest {
    private static final String AT_CALL = "aw.p.A.run():42";
    private static final String IN_LOCK = "r-!java.util.concurrent.Semaphore.release()";

    @Test
    public void theHeadGivesActionSideAndPlace() {
        assertEquals('a', Point.action(AT_CALL));
        assertEquals('w', Point.side(AT_CALL));
        assertFalse(Point.isInside(AT_CALL) || Point.isInJdk(AT_CALL));
        assertTrue(Point.isInside(IN_LOCK) && Point.isInJdk(IN_LOCK));
    }

    @Test
    public void aSiteIsOneLineWithoutHeadOrSignature() {
        assertEquals("p.A.run():42", Point.site(AT_CALL));
        assertEquals("p.A.add(int)", Point.site("s-.0123abcdp.A.add(int)"));
        assertEquals("p.A.next()", Point.site("S-.0123abcdp.A.next()"));
        assertEquals("p.A.odd name()", Point.site("m-.p.A.odd\nname()"));
    }

    @Test
    public void noPointOrOneInsideALockHasNoSite() {
        assertEquals("", Point.site(null) + Point.site("") + Point.site(IN_LOCK));
    }

    @Test
    public void aCallMatchesAMethodByItsSignatureAlone() {
        assertTrue(Point.haveSameSignature("c-.0123abcd", "s-.0123abcdp.A.add(int)"));
        assertFalse(Point.haveSameSignature("c-.0123abce", "s-.0123abcdp.A.add(int)"));
    }

    @Test
    public void aPointMadeFromASiteGivesItBackAndIsInterned() {
        assertEquals("p.A.run(A.java:3)", Point.site(Point.at("p.A.run(A.java:3)")));
        assertSame(Point.at("p.B"), Point.at("p.B"));
    }
}
