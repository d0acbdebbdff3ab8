package prfruntime.layer.sql;

/**
 * The rules by which a database tells values from names. A rule may hold always, or only sometimes: in some
 * of its versions, modes or sessions.
 */
final class Dialect {
    /** {@code "x"} is a string and not a name. */
    static final int DOUBLE_QUOTED_STRINGS = 1;
    /** {@code 'it\'s'} */
    static final int BACKSLASH_ESCAPES = 1 << 1;
    /** {@code $$x$$} */
    static final int DOLLAR_QUOTES = 1 << 2;
    /** {@code $tag$x$tag$} */
    static final int TAGGED_QUOTES = 1 << 3;
    /** {@code q'[x]'} */
    static final int Q_QUOTES = 1 << 4;
    /** {@code '''x'''} */
    static final int TRIPLE_QUOTES = 1 << 5;
    /** {@code [x]} */
    static final int BRACKETED_NAMES = 1 << 6;
    /** {@code #picked} */
    static final int HASH_IN_NAMES = 1 << 7;
    /** {@code 2024_orders} */
    static final int DIGIT_FIRST_NAMES = 1 << 8;
    static final int HASH_COMMENTS = 1 << 9;
    static final int SLASH_COMMENTS = 1 << 10;
    static final int NESTED_COMMENTS = 1 << 11;
    /** A block comment that begins with {@code !} holds code. */
    static final int EXECUTABLE_COMMENTS = 1 << 12;
    /** {@code 1--2} is a subtraction. */
    static final int DASHES_NEED_SPACE = 1 << 13;
    /** A carriage return alone ends a line comment. */
    static final int RETURN_ENDS_COMMENT = 1 << 14;
    /** A statement may follow another with no semicolon, and the first may be a procedure's bare name. */
    static final int BATCHES = 1 << 15;
    /** An executable comment that names a version holds code too. */
    static final int VERSIONED_COMMENTS = 1 << 16;

    static final Dialect UNKNOWN = new Dialect(DOUBLE_QUOTED_STRINGS, ~DOUBLE_QUOTED_STRINGS);

    private static final int VARYING_COMMENTS = NESTED_COMMENTS | RETURN_ENDS_COMMENT;
    private static final Dialect[] KNOWN = {
        new Dialect(DOLLAR_QUOTES | SLASH_COMMENTS | NESTED_COMMENTS | RETURN_ENDS_COMMENT,
                    BRACKETED_NAMES | HASH_IN_NAMES, "H2"),
        new Dialect(DOLLAR_QUOTES | TAGGED_QUOTES | NESTED_COMMENTS | RETURN_ENDS_COMMENT, BACKSLASH_ESCAPES,
                    "PostgreSQL", "DuckDB"),
        new Dialect(DOUBLE_QUOTED_STRINGS | HASH_COMMENTS | EXECUTABLE_COMMENTS | DASHES_NEED_SPACE |
                        DIGIT_FIRST_NAMES,
                    BACKSLASH_ESCAPES | DOLLAR_QUOTES | TAGGED_QUOTES | VERSIONED_COMMENTS, "MySQL",
                    "MariaDB"),
        new Dialect(BRACKETED_NAMES | HASH_IN_NAMES | NESTED_COMMENTS | BATCHES, RETURN_ENDS_COMMENT,
                    "Microsoft SQL Server"),
        new Dialect(Q_QUOTES | HASH_IN_NAMES, RETURN_ENDS_COMMENT, "Oracle"),
        // SQLite takes a double-quoted name that matches no column for a string.
        new Dialect(DOUBLE_QUOTED_STRINGS | BRACKETED_NAMES, 0, "SQLite"),
        new Dialect(HASH_IN_NAMES, VARYING_COMMENTS, "DB2", "HiRDB"),
        new Dialect(0, VARYING_COMMENTS, "Apache Derby", "HSQL"),
    };

    final int always;
    final int sometimes;
    private final String[] products;

    private Dialect(int always, int sometimes, String... products) {
        this.always = always;
        this.sometimes = sometimes;
        this.products = products;
    }

    /** {@code product} is what JDBC's metadata calls the database, or null. */
    static Dialect of(String product) {
        for (Dialect dialect : KNOWN) {
            for (String prefix : dialect.products) {
                if (product != null && product.startsWith(prefix)) {
                    return dialect;
                }
            }
        }
        return UNKNOWN;
    }
}
