package prfruntime.layer.sql;

import java.util.HashMap;
import java.util.Locale;

/**
 * The words of SQL that are known to be no secret, each with its roles. Words that are common passwords too,
 * such as admin, system and master, are left out on purpose.
 */
final class SqlWords {
    static final int KEYWORD = 1;
    /** It begins a query or a change of rows. */
    static final int ROW_VERB = 1 << 1;
    static final int CALL_VERB = 1 << 2;
    /** It begins a statement that may hold the other verbs as mere words. */
    static final int DEFINING_VERB = 1 << 3;
    /** It may stand before the verb, which then decides what the statement is. */
    static final int PREAMBLE = 1 << 4;
    /** The name of a table, index or view comes next. */
    static final int BEFORE_NAME = 1 << 5;
    /** Such a name comes next only if this word begins the statement. */
    static final int VERB_BEFORE_NAME = 1 << 6;
    /** It may stand between a word with one of those two roles and the name. */
    static final int NAME_MODIFIER = 1 << 7;
    /** A password may come next, and may be spelled like a keyword. */
    static final int BEFORE_PASSWORD = 1 << 8;
    /** Among a procedure's arguments, it is syntax. */
    static final int IN_ARGUMENTS = 1 << 9;
    static final int SORT_ORDER = 1 << 10;
    /** The statement may hold a password from here on. */
    static final int ABOUT_CREDENTIALS = 1 << 11;
    /** In the middle of a statement, it is no verb. */
    static final int NOT_ONLY_A_VERB = 1 << 12;
    /** Other verbs after it name rights. */
    static final int GRANTING_VERB = 1 << 13;
    /** In a block, a statement comes next. */
    static final int BEFORE_STATEMENT = 1 << 14;

    private static final HashMap<String, Integer> ROLES = new HashMap<>();

    static {
        add(ROW_VERB, "select with values table insert update delete merge upsert");
        add(CALL_VERB, "call exec execute");
        add(DEFINING_VERB, "create alter drop grant revoke deny");
        add(GRANTING_VERB, "grant revoke deny");
        add(BEFORE_STATEMENT | PREAMBLE, "then else loop");
        add(NOT_ONLY_A_VERB, "with values table upsert call");
        add(PREAMBLE, "explain analyze verbose buffers format json query plan for begin");
        add(BEFORE_NAME, "table tables index view references");
        add(VERB_BEFORE_NAME, "truncate analyze vacuum copy describe desc lock");
        add(NAME_MODIFIER, "if not exists only concurrently full verbose analyze");
        add(ABOUT_CREDENTIALS, "user login role connect identified password passwd pwd");
        add(BEFORE_PASSWORD, "password passwd pwd by using replace");
        add(IN_ARGUMENTS, "out output default null as using into next current value for end");
        add(SORT_ORDER, "asc desc nulls first last");
        add(0,
            "absolute action add after all always and any array at attach authorization auto_increment "
                + "autocommit backup before between bigint bigserial binary bit blob bool boolean btree "
                + "bytea cache cached cascade case cast char character charset check checkpoint clob close "
                + "cluster clustered collate column columns comment commit committed constraint "
                + "constraints continue count cross cursor cycle data database databases date datetime "
                + "datetime2 day deallocate decimal declare deferrable deferred detach disable discard "
                + "disconnect distinct do domain double each elsif enable engine escape except exclusive "
                + "extension false fetch float flush foreign from function generated global group "
                + "having hour identity immediate in increment infile inner int integer "
                + "intersect interval is isolation join jsonb key left level like limit listen load "
                + "local locked long materialized max maxvalue min minute minvalue mode modify month "
                + "names no nocount nonclustered notify nowait number numeric nvarchar of off offset on "
                + "open optimize option or order outer over owner partition pragma precision prepare "
                + "primary privileges procedure public read real refresh reindex release rename repeatable "
                + "reset restart restore restrict return returning returns right rollback row rows "
                + "savepoint schema search_path second sequence serial serializable session set share "
                + "show shutdown skip smallint sql_mode start statement_timeout statistics status stdin "
                + "stdout sum synonym tablespace temp temporary text time timestamp timestamptz "
                + "tinyint to tran transaction trigger true type uncommitted union unique unlisten unlock "
                + "unlogged unsigned use uuid validate varbinary varchar varchar2 variables varying "
                + "warnings when where while without work write xa xml year zone");
    }

    private SqlWords() {}

    private static void add(int role, String words) {
        for (String word : words.split(" ")) {
            ROLES.put(word, rolesOf(word) | role | KEYWORD);
        }
    }

    /** {@code word} must be in lower case. */
    static int rolesOf(String word) {
        Integer roles = ROLES.get(word);
        return roles == null ? 0 : roles;
    }

    static boolean isKeyword(String word) {
        return rolesOf(word) != 0;
    }

    static String lower(String word) {
        return word.toLowerCase(Locale.ROOT);
    }
}
