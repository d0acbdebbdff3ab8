package prfruntime.layer.sql;

import static org.junit.Assert.assertEquals;

import java.util.Map;
import java.util.function.Supplier;
import org.junit.Test;

public class SqlLexerTest {
    private static final Map<Integer, Character> LETTERS =
        Map.of(SqlLexer.SPACE, ' ', SqlLexer.CODE, 'c', SqlLexer.QUOTED_NAME, 'n', SqlLexer.COMMENT, '-',
               SqlLexer.VALUE, 'v');

    /** Gives a letter for each character, or a question mark where the readings differ. */
    private static String kinds(String sql, Supplier<Dialect> dialect) {
        StringBuilder letters = new StringBuilder();
        for (int kind : SqlLexer.classify(sql, dialect)) {
            letters.append(LETTERS.getOrDefault(kind, '?'));
        }
        return letters.toString();
    }

    private static String kindsIn(String product, String sql) {
        return kinds(sql, () -> Dialect.of(product));
    }

    @Test
    public void theDialectIsNotAskedForWhatAllAgreeOn() {
        assertEquals("c c vvvvvv c vvvvvv ----",
                     kinds("a = 'b''c' + 1.5e-3 -- d", () -> { throw new AssertionError("asked"); }));
    }

    @Test
    public void doubleQuotesDependOnTheDatabase() {
        assertEquals("nnn", kindsIn("PostgreSQL", "\"a\""));
        assertEquals("vvv", kindsIn("MariaDB", "\"a\""));
        assertEquals("vvv", kindsIn(null, "\"a\""));
    }

    @Test
    public void aHashDependsOnTheDatabase() {
        assertEquals("c--", kindsIn("MySQL", "a#b"));
        assertEquals("ccc", kindsIn("Oracle", "a#b"));
        assertEquals("c??", kindsIn(null, "a#b"));
    }

    @Test
    public void commentsNestOnlyInSomeDatabases() {
        assertEquals("----------- c", kindsIn("PostgreSQL", "/*/**/ a */ b"));
        assertEquals("------ c cc c", kindsIn("Oracle", "/*/**/ a */ b"));
    }

    @Test
    public void aMalformedReadingGivesWayToASoundOne() {
        assertEquals("vvvvvv c", kindsIn("MySQL", "'a\\'b' c"));
        assertEquals("vvvv c", kindsIn("MySQL", "'a\\' c"));
    }

    @Test
    public void aMissingQuotePutsAllFromTheFirstStringInDoubt() {
        assertEquals("c ????????", kindsIn("Oracle", "a 'b' c 'd"));
    }
}
