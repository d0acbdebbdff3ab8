package prfruntime.layer.sql;

import static prfruntime.layer.sql.Dialect.*;

import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Says what each character of SQL is. Where a rule of the dialect holds only sometimes, the text has several
 * readings, and a character gets the kinds of all that are well formed.
 */
final class SqlLexer {
    static final int SPACE = 1;
    static final int CODE = 2;
    static final int QUOTED_NAME = 4;
    static final int COMMENT = 8;
    static final int VALUE = 16;

    private static final char BYTE_ORDER_MARK = '\ufeff';
    private static final int MOST_READINGS = 256;
    private static final String STRING_PREFIXES = " n x b e g r bx gx ux ";

    private final String sql;
    private final Supplier<Dialect> dialect;
    private final byte[] kinds;
    /** The rules that this reading takes to hold, of those that hold only sometimes. */
    private final int chosen;
    /** The rules that this reading has asked about. */
    private int consulted;
    private int at;
    /** Where the first string begins. If a quote is missing or spare, any text after it may be a value. */
    private int firstString;
    /** All readings agree about the characters before this index. */
    private int firstDoubt;
    private boolean isMalformed;

    private SqlLexer(String sql, Supplier<Dialect> dialect, int chosen) {
        this.sql = sql;
        this.dialect = dialect;
        this.chosen = chosen;
        kinds = new byte[sql.length()];
        firstString = sql.length();
    }

    /** The dialect is asked for only if the text is such that dialects differ. */
    static byte[] classify(String sql, Supplier<Dialect> dialect) {
        int[] left = {MOST_READINGS};
        SqlLexer merged = readings(sql, dialect, 0, 0, left);
        if (left[0] < 0) {
            merged.cutFrom(merged.firstDoubt);
        }
        return merged.kinds;
    }

    /** Merges the readings with the {@code chosen} rules and any others that are not {@code decided}. */
    private static SqlLexer readings(String sql, Supplier<Dialect> dialect, int chosen, int decided,
                                     int[] left) {
        SqlLexer merged = new SqlLexer(sql, dialect, chosen);
        merged.read();
        int open = merged.consulted == 0 ? 0 : merged.consulted & dialect.get().sometimes & ~decided;
        for (int settled = decided; open != 0 && --left[0] >= 0; open &= open - 1) {
            int rule = Integer.lowestOneBit(open);
            settled |= rule;
            SqlLexer other = readings(sql, dialect, chosen | rule, settled, left);
            if (merged.isMalformed == other.isMalformed) {
                for (int i = 0; i < merged.kinds.length; i++) {
                    merged.kinds[i] |= other.kinds[i];
                }
            } else if (merged.isMalformed) {
                merged = other;
            }
        }
        return merged;
    }

    static boolean isWordPart(char unit) {
        return Character.isLetterOrDigit(unit) || unit == '_' || unit == '$' || Character.isSurrogate(unit);
    }

    private boolean has(int rule) {
        consulted |= rule;
        return ((dialect.get().always | chosen) & rule) != 0;
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : ' ';
    }

    private void read() {
        while (at < sql.length()) {
            int start = at;
            int kind = takeToken();
            if (isMalformed) {
                cutFrom(start);
                return;
            }
            Arrays.fill(kinds, start, at, (byte)kind);
            firstDoubt = consulted == 0 ? at : firstDoubt;
        }
    }

    private void cutFrom(int start) {
        Arrays.fill(kinds, Math.min(start, firstString), kinds.length, (byte)(VALUE | CODE));
    }

    private int takeToken() {
        char unit = peek(0);
        if (unit <= ' ' || unit == BYTE_ORDER_MARK) {
            at++;
            return SPACE;
        } else if (beginsLineComment()) {
            return takeLineComment();
        } else if (unit == '/' && peek(1) == '*' && !beginsExecutableComment()) {
            return takeBlockComment();
        } else if (unit == '\'' || (unit == '"' && has(DOUBLE_QUOTED_STRINGS))) {
            return takeString(at, false);
        } else if (unit == '"' || unit == '`' || (unit == '[' && has(BRACKETED_NAMES))) {
            return takeQuotedName(unit == '[' ? ']' : unit);
        } else if (Character.isDigit(unit) || (unit == '.' && beginsFraction()) ||
                   (unit == '$' && Character.isDigit(peek(1)))) {
            return takeNumber();
        } else if (unit == '$') {
            return takeDollar();
        } else if (isInName(unit)) {
            return takeWord();
        }
        // Outside quotes these mean that the quotes were misread, or are typographic ones.
        isMalformed = unit == '\\' || (unit >= '\u2018' && unit <= '\u201f');
        at++;
        return CODE;
    }

    private boolean isInName(char unit) {
        return unit == '#' ? !has(HASH_COMMENTS) && has(HASH_IN_NAMES) : isWordPart(unit);
    }

    private boolean beginsFraction() {
        return Character.isDigit(peek(1)) && (at == 0 || kinds[at - 1] != QUOTED_NAME);
    }

    private boolean beginsLineComment() {
        switch (peek(0)) {
        case '-':
            return peek(1) == '-' && (peek(2) <= ' ' || !has(DASHES_NEED_SPACE));
        case '/':
            return peek(1) == '/' && has(SLASH_COMMENTS);
        default:
            return peek(0) == '#' && has(HASH_COMMENTS);
        }
    }

    private int takeLineComment() {
        while (at < sql.length() && peek(0) != '\n' &&
               !(peek(0) == '\r' && peek(1) != '\n' && has(RETURN_ENDS_COMMENT))) {
            at++;
        }
        return COMMENT;
    }

    private boolean beginsExecutableComment() {
        int mark = peek(2) == 'M' ? 3 : 2;
        boolean hasCondition = mark == 3 || Character.isDigit(peek(3));
        return peek(mark) == '!' && has(hasCondition ? VERSIONED_COMMENTS : EXECUTABLE_COMMENTS);
    }

    private int takeBlockComment() {
        at += 2;
        for (int depth = 1; depth > 0 && !isMalformed;) {
            int step = sql.startsWith("*/", at)                           ? -1
                       : sql.startsWith("/*", at) && has(NESTED_COMMENTS) ? 1
                                                                          : 0;
            depth += step;
            isMalformed = at == sql.length();
            at += step == 0 ? 1 : 2;
        }
        return COMMENT;
    }

    /** The quote is next, and the string's prefix began at {@code start}. */
    private int takeString(int start, boolean alwaysEscapes) {
        firstString = Math.min(firstString, start);
        char quote = peek(0);
        boolean isTriple = peek(1) == quote && peek(2) == quote && has(TRIPLE_QUOTES);
        at += isTriple ? 3 : 1;
        for (boolean isAfterBackslash = false; at < sql.length(); at++) {
            if (peek(0) == quote && !(isAfterBackslash && (alwaysEscapes || has(BACKSLASH_ESCAPES)))) {
                if (isTriple ? peek(1) == quote && peek(2) == quote : peek(1) != quote) {
                    return close(at + (isTriple ? 2 : 0), VALUE);
                }
                at += isTriple ? 0 : 1;
            }
            isAfterBackslash = peek(0) == '\\' && !isAfterBackslash;
        }
        return close(-1, VALUE);
    }

    private int takeQuotedName(char closer) {
        int end = sql.indexOf(closer, at + 1);
        while (end >= 0 && end + 1 < sql.length() && sql.charAt(end + 1) == closer) {
            end = sql.indexOf(closer, end + 2);
        }
        return close(end, QUOTED_NAME);
    }

    private int takeStringUntil(int start, String closer) {
        firstString = Math.min(firstString, start);
        int found = sql.indexOf(closer, at);
        return close(found < 0 ? -1 : found + closer.length() - 1, VALUE);
    }

    /** Goes past a closing quote. One that a word touches was an apostrophe, as in {@code 'O'Brien'}. */
    private int close(int quote, int kind) {
        at = quote + 1;
        int end = endOfWord(at);
        isMalformed = quote < 0 || (end > at && !SqlWords.isKeyword(SqlWords.lower(sql.substring(at, end))));
        return kind;
    }

    private int endOfWord(int start) {
        int end = start;
        while (end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        return end;
    }

    private int takeNumber() {
        int start = at;
        int end = endOfWord(start);
        if (peek(0) != '$' && sql.substring(start, end).indexOf('_') >= 0 && has(DIGIT_FIRST_NAMES)) {
            at = end;
            return CODE;
        }
        do {
            at++;
        } while (isWordPart(peek(0)) || peek(0) == '.' || isExponentSign());
        return VALUE;
    }

    private boolean isExponentSign() {
        return (peek(0) == '-' || peek(0) == '+') && (peek(-1) | ' ') == 'e' && Character.isDigit(peek(1));
    }

    private int takeDollar() {
        int start = at;
        int length = 1;
        while (isWordPart(peek(length)) && peek(length) != '$') {
            length++;
        }
        if (peek(length) != '$' || !has(length == 1 ? DOLLAR_QUOTES : TAGGED_QUOTES)) {
            return takeWord();
        }
        at += length + 1;
        return takeStringUntil(start, sql.substring(start, at));
    }

    private int takeWord() {
        int start = at;
        while (at < sql.length() && isInName(peek(0))) {
            at++;
        }
        if (peek(0) != '\'') {
            return CODE;
        }
        firstString = Math.min(firstString, start);
        String prefix = SqlWords.lower(sql.substring(start, at));
        if ((prefix.equals("q") || prefix.equals("nq")) && has(Q_QUOTES)) {
            int bracket = "[({<".indexOf(peek(1));
            String closer = (bracket < 0 ? peek(1) : "])}>".charAt(bracket)) + "'";
            at += 2;
            return takeStringUntil(start, closer);
        }
        // MySQL names a string's character set in front of it, as in _utf8'x'.
        boolean isPrefix = prefix.startsWith("_") || STRING_PREFIXES.contains(" " + prefix + " ");
        return isPrefix ? takeString(start, prefix.equals("e") && has(TAGGED_QUOTES)) : CODE;
    }
}
