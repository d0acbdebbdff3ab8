package prfruntime.layer;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import prfruntime.contract.Delegation;
import prfruntime.contract.Trait;

public class PointTest {
    private static final String COMMIT = "A;8c22;8c23;jdbc;java.sql.Connection.commit();commit;;2400;0;0;;;";
    private static final String HEAD = "A,8c22:8c23:-,jdbc,java.sql.Connection.commit()\n";

    private final Object receiver = new Object();
    private final TextBudget budget = new TextBudget(1, "texts of a test");

    private static Point point(String layer, String name, int traits, int delegation) {
        return Point.parse(
            String.format("A;1;2;%s;label;%s;;%x;%x;%x;;;", layer, name, traits, delegation, Trait.SQL));
    }

    private LayerCall open(String layer, String name, int traits) {
        return new LayerCall(point(layer, name, traits, Delegation.NEVER), null, receiver);
    }

    @Test
    public void aDescriptionGivesTheKeyAndTheTraits() {
        Point point = Point.parse(COMMIT + "p.A.f():42");
        assertEquals(HEAD + "p.A.f():42\n", point.probe(null, budget));
        assertEquals(Trait.DRIVER | Trait.WALL_TIME, point.traits);
        assertTrue(point.leavesEvents && point.accepts(null));
        assertNull(point.alternative);
    }

    @Test
    public void alternativesKeepTheirOrderAndShareTheSite() {
        Handler handler = new Handler();
        Handler.register("of a test", handler);
        Point first =
            Point.parse("B;0;1;x;y;y;of a test;0;0;0;java.util.List;java.lang.String;" + COMMIT + "site");
        assertSame(handler, first.handler);
        assertEquals("java.lang.String", first.argumentType);
        assertTrue(first.accepts(new ArrayList<>()));
        assertFalse(first.leavesEvents || first.accepts("") || first.accepts(null));
        assertEquals(HEAD + "site\n", first.alternative.probe(null, budget));
    }

    @Test
    public void anyOtherFormIsRefused() {
        for (String description :
             List.of("", HEAD + "\np.A.f():42", COMMIT + ";", COMMIT.substring(2), COMMIT.substring(1),
                     COMMIT.replace("2400", "x"), COMMIT.replace("commit;;", "commit;unheard-of;"))) {
            assertNull(description, Point.parse(description));
        }
    }

    @Test
    public void aPointWithoutASiteHasTheRoleOfItsTraits() {
        Point request = Point.withoutSite("web", 0x8200, 0x8300, "", Trait.ROOT | Trait.HTTP);
        assertEquals("A,8200:8300:r,web,\n\nGET /", request.probe("GET /", budget));
        assertEquals("A,0001:0000:m,x,y\n", Point.withoutSite("x", 1, 0, "y", Trait.ROOT).head);
    }

    @Test
    public void aTextOutlastsTheRoomForItsSites() {
        for (int line = 0; line < 4; line++) {
            Point point = Point.parse(COMMIT + line);
            assertEquals(HEAD + line + "\ntext", point.probe("text", budget));
            assertSame(point.probe("text", budget), point.probe(new String("text"), budget));
        }
        assertEquals(HEAD + "\ntext", Point.parse(COMMIT + 4).probe("text", budget));
        assertEquals(HEAD + "\n(other)", Point.parse(COMMIT + 5).probe("another", budget));
    }

    @Test
    public void aDelegationByNameStaysInItsLayer() {
        Point point = point("x", "close", 0, Delegation.BY_NAME);
        assertTrue(point.isDelegation(new Object(), open("x", "close", 0)));
        assertFalse(point.isDelegation(receiver, open("x", "commit", 0)));
        assertFalse(point.isDelegation(receiver, open("y", "close", 0)));
        assertFalse(point.isDelegation(receiver, null));
    }

    @Test
    public void aDelegationMayNeedTheSameReceiver() {
        Point point = point("x", "servlet", 0, Delegation.BY_NAME_AND_RECEIVER);
        assertTrue(point.isDelegation(receiver, open("x", "servlet", 0)));
        assertFalse(point.isDelegation(new Object(), open("x", "servlet", 0)));
        assertFalse(point.isDelegation(receiver, open("x", "filter", 0)));
    }

    @Test
    public void aDelegationByTraitsMayHaveAnyName() {
        Point point = point("x", "execute", 0, Delegation.BY_TRAITS);
        assertTrue(point.isDelegation(null, open("x", "executeQuery", Trait.SQL | Trait.BATCH)));
        assertFalse(point.isDelegation(receiver, open("x", "execute", Trait.BATCH)));
    }

    @Test
    public void somePointsAreNeverADelegation() {
        assertFalse(
            point("x", "run", 0, Delegation.NEVER).isDelegation(receiver, open("x", "run", Trait.SQL)));
    }
}
