package prfruntime.v1;

/**
 * Replaces the literals in SQL by {@code ?} and drops its comments. The dialect is unknown, so whatever is a
 * literal in some dialect is masked, and where dialects disagree on the end of one, so is all that follows.
 */
final class SqlMask {
    private static final int LONGEST_HEAD = 6000;
    private static final int LONGEST_TAIL = 2000;
    private static final int LONGEST_NAME = 260;
    private static final String[] BEFORE_NAME = {"from", "join", "into", "update", "table", "as"};
    private static final String[] AFTER_NAME = {".", "=", "<", ">", "!=", "is ", "in ", "like "};
    private static final String[] ADMINISTRATION = {"create", "alter", "grant", "set", "connect"};
    private static final String[] BEFORE_PASSWORD = {"password", "replace"};
    private static final String[] BEFORE_VALUES = {"values", "value", "where", "set", "from"};

    private final String sql;
    private final StringBuilder out = new StringBuilder();
    private int at;
    /** Inside the first list of a select or an insert, which holds names, at this depth of parentheses. */
    private int nameListDepth = -1;
    private int depth;
    private boolean isAtStart = true;
    private boolean administers;
    private boolean identifies;

    private SqlMask(String sql) {
        this.sql = sql;
    }

    static String mask(String sql) {
        SqlMask mask = new SqlMask(sql);
        while (mask.at < sql.length()) {
            mask.takeToken();
        }
        String text = mask.out.toString().trim();
        return text.length() <= LONGEST_HEAD + LONGEST_TAIL
            ? text
            : text.substring(0, LONGEST_HEAD) + " ... " + text.substring(text.length() - LONGEST_TAIL);
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : 0;
    }

    private static boolean isWordPart(char unit) {
        return Character.isLetterOrDigit(unit) || unit == '_' || unit == '$' || unit == '#';
    }

    private void takeToken() {
        char unit = peek(0);
        if (unit <= ' ') {
            at++;
            space();
        } else if ((unit == '-' && peek(1) == '-') || (unit == '/' && peek(1) == '/') ||
                   (unit == '#' && peek(1) != '>' && peek(1) != '-' && !follows(BEFORE_NAME))) {
            skipLineComment();
        } else if (unit == '/' && peek(1) == '*') {
            skipComment();
        } else if (unit == '\'') {
            takeQuoted('\'');
        } else if (unit == '"') {
            takeQuoted('"');
        } else if (unit == '`') {
            takeBackquoted();
        } else if (unit == '[' && bracketsHoldOpenQuote()) {
            maskTheRest();
        } else if (isWordPart(unit) || (unit == '.' && Character.isDigit(peek(1)))) {
            takeWord();
        } else {
            depth += unit == '(' ? 1 : unit == ')' ? -1 : 0;
            out.append(unit);
            at++;
            if (unit == ')') {
                foldList();
            }
            isAtStart |= unit == ';';
        }
    }

    private void takeBackquoted() {
        int end = sql.indexOf('`', at + 1);
        if (end < 0) {
            maskTheRest();
        } else {
            out.append(sql, at, end + 1);
            at = end + 1;
        }
    }

    /** In SQL Server's {@code [user's name]} the quote opens nothing, but in an array it does. */
    private boolean bracketsHoldOpenQuote() {
        char open = 0;
        for (int next = at + 1; next < Math.min(sql.length(), at + LONGEST_NAME); next++) {
            char unit = sql.charAt(next);
            if (unit == ']') {
                return open != 0;
            }
            open = unit == open ? 0 : open == 0 && "'\"`".indexOf(unit) >= 0 ? unit : open;
        }
        return false;
    }

    private void space() {
        if (out.length() > 0 && out.charAt(out.length() - 1) != ' ') {
            out.append(' ');
        }
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, at);
        at = found < 0 ? sql.length() : found + end.length();
    }

    private void maskTheRest() {
        at = sql.length();
        out.append("? ...");
    }

    /** Where this is no comment, an odd quote in it opens a literal that goes on in the next line. */
    private void skipLineComment() {
        boolean isCertain = peek(0) == '-' && peek(2) <= ' ';
        boolean isOdd = false;
        for (; at < sql.length() && peek(0) != '\n'; at++) {
            isOdd ^= peek(0) == '\'';
        }
        if (isOdd && !isCertain) {
            maskTheRest();
        }
    }

    private void skipComment() {
        int start = at + 2;
        at = start;
        skipPast("*/");
        space();
        // Some dialects nest comments.
        if (sql.substring(start, at).contains("/*")) {
            maskTheRest();
        }
    }

    private void takeQuoted(char quote) {
        int start = at++;
        boolean isEscapeClause = sql.startsWith("'\\'", start) && follows("escape");
        for (int backslashes = 0; at < sql.length(); at++) {
            if (peek(0) == quote && backslashes % 2 == 1 && !isEscapeClause) {
                maskTheRest();
                return;
            }
            if (peek(0) == quote && peek(1) != quote) {
                break;
            }
            backslashes = peek(0) == '\\' ? backslashes + 1 : 0;
            at += peek(0) == quote ? 1 : 0;
        }
        boolean isClosed = at < sql.length();
        at = Math.min(at + 1, sql.length());
        out.append(quote == '"' && isClosed && isName() ? sql.substring(start, at) : "?");
    }

    /** Double quotes hold a name in standard SQL, but a string in MySQL. */
    private boolean isName() {
        int next = at;
        while (next < sql.length() && sql.charAt(next) <= ' ') {
            next++;
        }
        for (String text : AFTER_NAME) {
            if (sql.regionMatches(true, next, text, 0, text.length())) {
                return true;
            }
        }
        boolean isListed = depth == nameListDepth && (follows(",") || follows("(") || follows("select"));
        return isListed || follows(".") || (follows(BEFORE_NAME) && !administers) || follows("table");
    }

    private void takeWord() {
        int start = at++;
        char first = sql.charAt(start);
        boolean isNumber = first == '.' || Character.isDigit(first);
        while (first == '$' ? isWordPart(peek(0)) && peek(0) != '$'
                            : isWordPart(peek(0)) || (isNumber && isNumberPart())) {
            at++;
        }
        if (first == '$' && peek(0) == '$') {
            skipPast(sql.substring(start, ++at));
            out.append('?');
        } else if (peek(0) == '\'' && at - start <= 2 && (sql.charAt(at - 1) | ' ') == 'q') {
            int bracket = "[({<".indexOf(peek(1));
            String end = (bracket < 0 ? peek(1) : "])}>".charAt(bracket)) + "'";
            at = Math.min(at + 2, sql.length());
            skipPast(end);
            out.append('?');
        } else if (isNumber || isPassword(start)) {
            out.append('?');
        } else {
            out.append(sql, start, at);
            noteWord();
        }
    }

    private boolean isNumberPart() {
        return peek(0) == '.' || ((peek(0) == '-' || peek(0) == '+') && (peek(-1) | ' ') == 'e');
    }

    private boolean isPassword(int start) {
        return identifies && follows("by") || administers && follows(BEFORE_PASSWORD) && !isTypeName(start);
    }

    /** As in a column called password, or after {@code create or replace}. */
    private boolean isTypeName(int start) {
        return depth > 0 || follows("or replace") ||
            sql.regionMatches(true, start, "varchar", 0, "varchar".length());
    }

    private void noteWord() {
        identifies = (identifies && !isAtStart) || follows("identified");
        if (isAtStart) {
            isAtStart = false;
            administers = follows(ADMINISTRATION);
            nameListDepth = follows("select") ? 0 : follows("insert") || follows("merge") ? 1 : -1;
        } else if (nameListDepth >= 0 && (follows(BEFORE_VALUES) || follows("select"))) {
            nameListDepth = -1;
        }
    }

    /** Lists after {@code in} vary in length, yet are one statement. */
    private void foldList() {
        int start = out.length() - 2;
        while (start >= 0 && "?, -".indexOf(out.charAt(start)) >= 0) {
            start--;
        }
        if (start >= 0 && out.charAt(start) == '(' && out.indexOf(",", start) >= 0 && endsWith(start, "in")) {
            out.setLength(start);
            out.append("(?, ...)");
        }
    }

    private boolean follows(String[] words) {
        for (String word : words) {
            if (follows(word)) {
                return true;
            }
        }
        return false;
    }

    private boolean follows(String word) {
        return endsWith(out.length(), word);
    }

    /** Whether the output up to there ends in that lower-case word or sign, and perhaps a space. */
    private boolean endsWith(int end, String word) {
        int start = (end > 0 && out.charAt(end - 1) == ' ' ? end - 1 : end) - word.length();
        for (int i = word.length() - 1; i >= 0; i--) {
            if (start < 0 || (out.charAt(start + i) | ' ') != word.charAt(i)) {
                return false;
            }
        }
        return start == 0 || !isWordPart(word.charAt(0)) || !isWordPart(out.charAt(start - 1));
    }
}
