package prfruntime.layer.sql;

import static prfruntime.layer.sql.SqlLexer.*;

/** A cursor over the tokens of SQL whose characters {@link SqlLexer} has classified. */
final class SqlTokens {
    /** A keyword or a name, with its quotes and qualifiers. */
    static final int WORD = 0;
    static final int SIGN = 1;
    /** A value, or the mark of a parameter. */
    static final int LITERAL = 2;
    /** Text that is code in one reading and a value or comment in another. */
    static final int CUT = 3;

    private static final String DELIMITERS = "(),=;{}";

    private final String sql;
    private final byte[] kinds;
    private int start;
    private int end;

    int type = SIGN;
    String text;
    /** The token as it is compared: a word in lower case, or a sign. It is empty for the other types. */
    String key = "";
    /** The roles that {@link SqlWords} gives the token. */
    int roles;
    boolean hasSpaceBefore;
    boolean beginsBatch;
    /** The keys of the two tokens before this one, and the roles of the nearer. */
    String previous = "";
    String beforePrevious = "";
    int previousType;
    int previousRoles;

    SqlTokens(String sql, byte[] kinds) {
        this.sql = sql;
        this.kinds = kinds;
    }

    boolean advance() {
        beginsBatch = end == 0 || endsBatch();
        beforePrevious = previous;
        previous = key;
        previousType = type;
        previousRoles = roles;
        start = skipBlanks(end);
        hasSpaceBefore = start > end;
        end = start;
        if (start == sql.length()) {
            return false;
        }
        type = isHidden(start) ? takeHidden() : isInWord(start) ? takeWord() : takeSign();
        text = sql.substring(start, end);
        key = type == WORD ? SqlWords.lower(text) : type == SIGN ? text : "";
        roles = type == WORD ? SqlWords.rolesOf(key) : 0;
        return true;
    }

    private int takeHidden() {
        boolean isCut = false;
        for (; end < sql.length() && isHidden(end); end++) {
            isCut |= (kinds[end] & CODE) != 0 || (kinds[end] & (VALUE | QUOTED_NAME)) == QUOTED_NAME;
        }
        return isCut ? CUT : LITERAL;
    }

    private int takeWord() {
        while (end < sql.length() && isInWord(end)) {
            end++;
        }
        return WORD;
    }

    private int takeSign() {
        return sql.charAt(end++) == '?' ? LITERAL : SIGN;
    }

    private boolean isHidden(int at) {
        return (kinds[at] & (VALUE | COMMENT)) != 0;
    }

    private boolean isBlank(int at) {
        return (kinds[at] & ~(SPACE | COMMENT)) == 0 || kinds[at] == (SPACE | QUOTED_NAME);
    }

    private boolean isInWord(int at) {
        char unit = sql.charAt(at);
        return kinds[at] == QUOTED_NAME ||
            (!isHidden(at) && (isWordPart(unit) || unit == '.' || unit == '#'));
    }

    private int skipBlanks(int from) {
        int at = from;
        while (at < sql.length() && isBlank(at)) {
            at++;
        }
        return at;
    }

    boolean has(int role) {
        return (roles & role) != 0;
    }

    /** Whether the token is the line by which a script's tool ends a batch. */
    boolean endsBatch() {
        return (key.equals("go") || key.equals("/")) && endsLine(start - 1, -1) && endsLine(end, 1);
    }

    private boolean endsLine(int from, int step) {
        int at = from;
        while (at >= 0 && at < sql.length() && sql.charAt(at) != '\n' && isBlank(at)) {
            at += step;
        }
        return at < 0 || at == sql.length() || sql.charAt(at) == '\n';
    }

    boolean beginsWithValue() {
        return (kinds[start] & VALUE) != 0;
    }

    /** Whether the token is a whole number of one or two digits. */
    boolean isSmallNumber() {
        return end - start <= 2 && Character.isDigit(sql.charAt(start)) &&
            Character.isDigit(sql.charAt(end - 1));
    }

    boolean isBefore(String text) {
        return sql.regionMatches(true, skipBlanks(end), text, 0, text.length());
    }

    /** Whether one of these signs comes next. */
    boolean isBeforeAnyOf(String signs) {
        int next = skipBlanks(end);
        return next < sql.length() && signs.indexOf(sql.charAt(next)) >= 0;
    }

    boolean touches(char sign) {
        return end < sql.length() && sql.charAt(end) == sign;
    }

    boolean touchesValue() {
        return end < sql.length() && (kinds[end] & VALUE) != 0;
    }

    boolean isDelimiter() {
        return type == SIGN && DELIMITERS.contains(key);
    }

    /** Whether the token is a whole word, and not a piece of one such as {@code my-table!}. */
    boolean standsAlone() {
        return separates(start - 1) && separates(end);
    }

    private boolean separates(int at) {
        return at < 0 || at == sql.length() || isBlank(at) || DELIMITERS.indexOf(sql.charAt(at)) >= 0;
    }
}
