package prfruntime.layer.sql;

import static prfruntime.layer.sql.SqlTokens.*;
import static prfruntime.layer.sql.SqlWords.*;

import java.util.function.Supplier;

/**
 * Keeps of SQL only what is known to be no secret. Each value becomes {@code ?}, comments go, and {@code ...}
 * marks a cut. A bare word is a name in a query or a change of rows. Anywhere else it may be a password or an
 * argument, and stays only if its place or its spelling says otherwise.
 */
final class SqlMask {
    // The kinds that the current statement may turn out to be.
    private static final int UNDECIDED = 0;
    private static final int ROWS = 1;
    private static final int CALL = 2;
    private static final int OTHER = 3;

    private static final String BEFORE_QUERY = " ( ) as for ";
    private static final int NOWHERE = Integer.MIN_VALUE;

    private final SqlTokens token;
    private final Supplier<Dialect> dialect;
    private final SqlText out = new SqlText();
    private int statement = UNDECIDED;
    private String verb = "";
    /** Whether the token is between begin and end, where a bare name calls a procedure. */
    private boolean isInBlock;
    /** The next name is that of a procedure, table, index or view. */
    private boolean expectsName;
    private boolean wasName;
    private boolean wasKept;
    /** After a word such as user or password, no name is trusted, nor a keyword where a password may be. */
    private boolean hasCredentials;
    /**
     * The depth of parentheses of the open order by or group by, where a small number stands for a column.
     */
    private int ordinalDepth = NOWHERE;
    /** A query inside another statement began at this depth of parentheses, and in that kind of statement. */
    private int queryDepth = NOWHERE;
    private int aroundQuery;

    private SqlMask(String sql, Supplier<Dialect> dialect) {
        this.dialect = dialect;
        token = new SqlTokens(sql, SqlLexer.classify(sql, dialect));
    }

    /** The dialect is asked for only if it matters. */
    static String mask(String sql, Supplier<Dialect> dialect) {
        SqlMask mask = new SqlMask(sql, dialect);
        while (mask.token.advance()) {
            mask.takeToken();
        }
        return mask.out.finish();
    }

    private void takeToken() {
        if (token.type == CUT) {
            cut();
        } else if (token.key.equals(";") || token.endsBatch() || continuesBlock()) {
            write(true);
            begin(UNDECIDED);
        } else if (statement == UNDECIDED ? decide() : beginsInnerStatement()) {
            write(true);
        } else if (statement == ROWS) {
            write(keepsInRows());
            if (out.depth() < queryDepth) {
                statement = aroundQuery;
                queryDepth = NOWHERE;
            }
        } else {
            write(statement == CALL ? keepsInCall() : keepsInOther());
        }
    }

    private void write(boolean keeps) {
        wasKept = keeps;
        if (keeps) {
            out.append(token.text, token.key, token.hasSpaceBefore);
        } else {
            out.appendValue(token.hasSpaceBefore);
        }
    }

    private void cut() {
        if (token.beginsWithValue()) {
            write(false);
        }
        out.appendCut();
        // In the reading that takes it for code, another statement may have begun.
        if (token.text.indexOf(';') >= 0 || lower(token.text).contains("exec")) {
            begin(OTHER);
        }
    }

    private void begin(int kind) {
        statement = kind;
        verb = token.key;
        expectsName = kind == CALL;
        wasName = hasCredentials = false;
        ordinalDepth = queryDepth = NOWHERE;
    }

    /** Learns what the statement is from one of its first tokens. Tells whether that token may stay. */
    private boolean decide() {
        isInBlock |= token.previous.equals("begin");
        if (token.has(ROW_VERB) || (token.key.equals("replace") && token.isBefore("into"))) {
            begin(ROWS);
        } else if (token.has(CALL_VERB)) {
            begin(CALL);
        } else if (token.type == LITERAL) {
            return false;
        } else if (!token.isDelimiter() && !token.has(PREAMBLE)) {
            boolean isBareCall = token.roles == 0 && (isInBlock ? !token.previous.equals("for")
                                                                : token.beginsBatch && surelyHasBatches());
            begin(isBareCall ? CALL : OTHER);
            expectsName |= ((token.roles | token.previousRoles) & VERB_BEFORE_NAME) != 0;
            return token.has(VERB_BEFORE_NAME);
        }
        return true;
    }

    private boolean surelyHasBatches() {
        return (dialect.get().always & Dialect.BATCHES) != 0;
    }

    private boolean continuesBlock() {
        return isInBlock && statement == OTHER && token.has(BEFORE_STATEMENT) && !hasCredentials &&
            !defines();
    }

    private boolean defines() {
        return (rolesOf(verb) & DEFINING_VERB) != 0;
    }

    /** A statement may begin with no semicolon before it: in a batch, a script, or inside another. */
    private boolean beginsInnerStatement() {
        if (statement == ROWS && endsRows()) {
            begin(OTHER);
            return token.roles != 0;
        }
        if (!token.has(ROW_VERB | CALL_VERB) || token.has(NOT_ONLY_A_VERB)) {
            return false;
        }
        if (token.has(CALL_VERB)) {
            boolean begins = statement == OTHER ? continuesBatch() : mayHaveBatches();
            if (begins) {
                begin(CALL);
            }
            return begins;
        }
        boolean mayBeInside =
            !hasCredentials && !defines() && BEFORE_QUERY.contains(" " + token.previous + " ");
        if (statement == ROWS || !(mayBeInside || continuesBatch())) {
            return false;
        }
        aroundQuery = statement;
        begin(ROWS);
        queryDepth = out.depth();
        return true;
    }

    /**
     * A query ends at a verb that defines or grants, unless that word is a column. An insert ends at the
     * format in which ClickHouse's data follows.
     */
    private boolean endsRows() {
        boolean isColumn = token.isBeforeAnyOf(",)=") || token.isBefore("from ");
        return token.has(DEFINING_VERB) ? !isColumn
                                        : token.type == WORD && token.previous.equals("format") &&
                                              verb.equals("insert") && out.depth() == 0 && token.roles == 0;
    }

    /** In a batch, a verb begins a statement unless it names a right or an event, or begins a definition. */
    private boolean continuesBatch() {
        boolean isNamed = (rolesOf(verb) & GRANTING_VERB) != 0 ||
                          (defines() && (token.previous.equals("on") || token.previous.equals("as")));
        return !isNamed && surelyHasBatches();
    }

    private boolean mayHaveBatches() {
        return ((dialect.get().always | dialect.get().sometimes) & Dialect.BATCHES) != 0;
    }

    private boolean keepsInRows() {
        if (token.key.equals("by") && (token.previous.equals("order") || token.previous.equals("group"))) {
            ordinalDepth = out.depth();
        } else if (out.depth() < ordinalDepth ||
                   (out.depth() == ordinalDepth && token.roles != 0 && !token.has(SORT_ORDER))) {
            ordinalDepth = NOWHERE;
        }
        if (token.type == LITERAL) {
            return out.depth() == ordinalDepth &&
                (token.previous.equals("by") || token.previous.equals(",")) && token.isSmallNumber() &&
                !token.isBeforeAnyOf("+-*/%<=>|");
        }
        switch (token.key) {
        case "true":
        case "false":
            return token.previous.equals("is") || token.beforePrevious.equals("is");
        case "null":
            return !out.isAtListedValue();
        case "-":
        case "+":
            return !token.touchesValue() || followsOperand();
        default:
            return true;
        }
    }

    /** A plus or minus that follows no operand is the sign of a number. */
    private boolean followsOperand() {
        switch (token.previous) {
        case "select":
        case "between":
        case "and":
        case "then":
        case "else":
        case "when":
            return false;
        default:
            return token.previousType != SIGN || ")]".contains(token.previous);
        }
    }

    private boolean keepsInCall() {
        if (token.type != WORD) {
            boolean beginsVariable =
                (token.key.equals("@") || token.key.equals(":")) && (token.hasSpaceBefore || wasKept);
            expectsName &= beginsVariable || token.key.equals("=");
            return beginsVariable || token.isDelimiter() ||
                (token.key.equals(">") && token.previous.equals("="));
        }
        if (!token.hasSpaceBefore && wasKept && (token.previous.equals("@") || token.previous.equals(":"))) {
            expectsName &= token.isBefore("=");
            return true;
        }
        boolean isName = expectsName || token.touches('(') || token.isBefore("=>") ||
                         (token.beforePrevious.equals("value") && token.previous.equals("for"));
        expectsName &= token.key.equals("procedure");
        return isName || token.has(IN_ARGUMENTS) || (token.previous.equals("as") && token.roles != 0);
    }

    private boolean keepsInOther() {
        boolean followsName = wasName;
        boolean mayBeName = expectsName && !hasCredentials;
        wasName = expectsName = false;
        if (token.type != WORD || !token.standsAlone()) {
            expectsName = followsName && token.key.equals(",") && out.depth() == 0;
            return token.isDelimiter();
        }
        if (hasCredentials && ((token.previousRoles & BEFORE_PASSWORD) != 0 || token.previous.equals("="))) {
            return false;
        }
        if (token.key.equals("on")) {
            // An index is on a table, and so is the right to read or change rows.
            expectsName = followsName || mayBeName || (token.previousRoles & ROW_VERB) != 0;
        } else if (token.has(BEFORE_NAME) || (mayBeName && token.has(NAME_MODIFIER))) {
            expectsName = true;
        } else {
            wasName = mayBeName;
            hasCredentials |= !wasName && token.has(ABOUT_CREDENTIALS);
        }
        return wasName || token.roles != 0;
    }
}
