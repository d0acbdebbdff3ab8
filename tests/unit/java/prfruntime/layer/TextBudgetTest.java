package prfruntime.layer;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import java.util.stream.IntStream;
import org.junit.Test;

public class TextBudgetTest {
    private final TextBudget budget = new TextBudget(2, "texts of a test");

    @Test
    public void aFullBudgetStillKnowsItsTexts() {
        String first = budget.admit("a");
        assertSame(first, budget.admit(new String("a")));
        assertEquals("b", budget.admit("b"));
        assertEquals("(other)", budget.admit("c"));
        assertSame(first, budget.admit(new String("a")));
    }

    @Test
    public void aLongTextTakesTheRoomOfSeveral() {
        assertEquals(501, budget.admit("x".repeat(501)).length());
        assertEquals("(other)", budget.admit("a"));
    }

    @Test
    public void eachTextAllowsForFourSites() {
        for (int site = 0; site < 8; site++) {
            assertTrue(budget.admitsSite("a"));
        }
        assertFalse(budget.admitsSite("a"));
    }

    @Test
    public void threadsAdmitNoMoreThanFits() {
        TextBudget shared = new TextBudget(1000, "texts of a test");
        IntStream texts = IntStream.range(0, 50_000).parallel();
        assertEquals(1000 + 1, texts.mapToObj(i -> shared.admit("t" + i % 5000)).distinct().count());
    }
}
