package prfruntime.layer.web;

import static org.junit.Assert.assertEquals;

import java.util.Set;
import org.junit.Test;

public class RoutesTest {
    private static final Set<String> SPELLED =
        Set.of("api", "orders", "a b", "a+b", "}.pdf", "}:cancel", "PROPFIND");

    private final Routes routes = new Routes((word, receiver) -> SPELLED.contains(word));

    private String route(String path) {
        return routes.route(path, null, null);
    }

    @Test
    public void onlySpelledSegmentsStay() {
        assertEquals("/api/orders/{id}/{id}/", route("/api/orders/77/Orders/"));
        assertEquals("/", route("/"));
        assertEquals("//api", route("//api"));
    }

    @Test
    public void aSegmentHasOneSpelling() {
        assertEquals("/api/a b/a+b/a+b", route("/%61pi/a%20b/a+b/%61+b"));
        assertEquals("/{id}/{id}", route("/%zz/api%"));
    }

    @Test
    public void aSuffixStaysOnlyIfARouteHasIt() {
        assertEquals("/{id}.pdf/{id}:cancel/{id}", route("/7.pdf/7:cancel/alice.smith"));
    }

    @Test
    public void aLongPathIsCutAndShowsNoUnmaskedSegment() {
        assertEquals("/{id}".repeat(40) + "...", route("/secret".repeat(1000)));
        assertEquals("/api".repeat(50), route("/api".repeat(50)));
    }

    @Test
    public void parametersAndTheQueryAreNoPartOfThePath() {
        assertEquals("/a/b", Routes.withoutParameters("/a;x=1/b;jsessionid=2?key=/3"));
        assertEquals("/a", Routes.withoutParameters("/a#b"));
    }

    @Test
    public void aMethodMustBeStandardOrSpelled() {
        assertEquals("PATCH", routes.method("PATCH", null));
        assertEquals("PROPFIND", routes.method("PROPFIND", null));
        assertEquals("(other)", routes.method("ALICE", null));
        assertEquals("(other)", routes.method("GET HEAD", null));
    }
}
