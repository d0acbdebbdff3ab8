package prfruntime.layer.sql;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Test;

public class SqlMaskTest {
    private static final String SQL_SERVER = "Microsoft SQL Server";
    private static final String UNKNOWN = "Unheard of";

    private static String mask(String product, String sql) {
        return SqlMask.mask(sql, () -> Dialect.of(product));
    }

    private static void masksIn(String product, String sql, String expected) {
        assertEquals(product, expected, mask(product, sql));
    }

    private static void keepsIn(String product, String sql) {
        masksIn(product, sql, sql);
    }

    private static void masks(String sql, String expected) {
        for (String product : List.of("H2", "PostgreSQL", "MySQL", SQL_SERVER, "Oracle", UNKNOWN)) {
            masksIn(product, sql, expected);
        }
    }

    private static void keeps(String sql) {
        masks(sql, sql);
    }

    @Test
    public void aQueryKeepsItsNamesAndLosesItsValuesAndComments() {
        masks("select  a1,\n b_2 from t3 where x = 'it''s secret' and y=-1.5e+3 or z=0xFF or w - 1 > 2-3",
              "select a1, b_2 from t3 where x = ? and y=? or z=? or w - ? > ?-?");
        masks("\ufeffselect drop, a from t", "select drop, a from t");
        masks("select 1 -- secret\r\nfrom /* 'secret */ dual", "select ? from dual");
        masks(
            "select N'secret', x'90817a', date'2020-01-01', $1, 'secret'as a from t where b = true or c is false",
            "select ?, ?, date?, ?, ?as a from t where b = ? or c is false");
        masks("select a, b from t group by 1 order by 2 desc, 1, 12 * a, 90817 limit 5, 10",
              "select a, b from t group by 1 order by 2 desc, 1, ? * a, ? limit ?, ?");
        masks("explain (analyze, format json) select a from t where b = 1",
              "explain (analyze, format json) select a from t where b = ?");
        keeps("select password from users");
        keeps("(select a from t) union (select b from u)");
        keeps("replace into t set a = b");
        keeps("with c as (select a from t) delete from u where a in (select a, a from c) or b in (c, d)");
    }

    @Test
    public void listsWhoseLengthDependsOnTheDataFold() {
        masks(
            "select a from t where b in (1, 2,3) and c IN ( ?, ? ) and d in (?) and e not in (-1, null)",
            "select a from t where b in (?, ...) and c IN (?, ...) and d in (?, ...) and e not in (?, ...)");
        masks("select a from t where (a, b) in ((1, 'secret'), (2,'secret'), (3, null))",
              "select a from t where (a, b) in ((?, ?), ...)");
        masks("select a from t where (a, b) in ((?, ?))", "select a from t where (a, b) in ((?, ?), ...)");
        masks("select a from t where a in (values (1), (2)) and b in (lower('secret'), lower('secret'))",
              "select a from t where a in (values (?), ...) and b in (lower(?), ...)");
        masks("select a from t where a in (cast(? as uuid)) or b in (?::uuid, ?::uuid)",
              "select a from t where a in (cast(? as uuid), ...) or b in (?::uuid, ...)");
        masks("insert into t values (1, date '2020-01-01'), (2, null)",
              "insert into t values (?, ?), (?, date ?), ...");
        masks("insert into t values (1, null)", "insert into t values (?, ?)");
        masks("insert into t values (1, now()), (-2, now()),(3, now())",
              "insert into t values (?, now()), ...");
        masks("insert into t values (1, now()), (2, 3), (4, now()) returning a, a",
              "insert into t values (?, ?), (?, now()), ... returning a, a");
        masks("insert into t values row(1), row(2) on duplicate key update a = values(a), b = values(b)",
              "insert into t values row(?), ... on duplicate key update a = values(a), b = values(b)");
        masks("insert into t values " + String.join(", ", Collections.nCopies(20_000, "(90817, 'secret')")),
              "insert into t values (?, ?), ...");
    }

    @Test
    public void quotesThatDoNotPairUpCutTheRest() {
        masks("delete from t where a = 'secret", "delete from t where a = ? ...");
        masks("select a from t where b = 'O'Secret' and c = 'secret'", "select a from t where b = ? ...");
        masks("select a from t where b = 'O'Secret' and c = 'D'Secret'", "select a from t where b = ? ...");
        masks("select a from t where b = 'a' secret' and c = ' secret '", "select a from t where b = ? ...");
        masks("select a from t where b = \u2018secret\u2019", "select a from t where b = ? ...");
        masks("select `a from u where pw = 'secret'", "select ? ...");
        masks("select a from t where b = secret'", "select a from t where b = ? ...");
        masks("select a /* secret", "select a ? ...");
    }

    @Test
    public void anotherStatementKeepsOnlyKeywordsAndTheNameOfItsTable() {
        masks("create user u identified by secret", "create user ? identified by ?");
        masks("create user u identified with plugin by secret replace secret",
              "create user ? identified with ? by ? replace ?");
        masks("alter user u password \"secret\"", "alter user ? password ?");
        masks("begin; alter user u password secret; select a from t",
              "begin; alter user ? password ?; select a from t");
        masks("validate user u password secret", "validate user ? password ?");
        masks("modify user u as perm = 0, password = secret", "modify user ? as ? = ?, password = ?");
        masks("connect to d user u using secret", "connect to ? user ? using ?");
        masks("connect u/secret@d", "connect ?");
        masks("alter user u identified by table", "alter user ? identified by ?");
        masks("alter user u identified by my-table!view.secret", "alter user ? identified by ?");
        masks("grant select on t to u identified by index secret",
              "grant select on t to ? identified by ? ?");
        masks("replace authorization a user u password secret", "replace authorization ? user ? password ?");
        masks("delete from t\ngrant a to u identified by secret",
              "delete from t grant ? to ? identified by ?");
        masks("select 1 from t\n/\nmodify u password \"secret\"\n/",
              "select ? from t / modify ? password ? /");
        masks("copy (select a from t) to stdout credentials secret", "copy (select a from t) to stdout ? ?");
        masks("declare c cursor for select a from t", "declare ? cursor for select a from t");
        masks("explain (costs off) select a from t", "explain (? off) select a from t");
        masks("set app.key = secret", "set ? = ?");
        masks("create table if not exists s.orders(id bigint primary key, secret text references users)",
              "create table if not exists s.orders(? bigint primary key, ? text references users)");
        masks("create unique index by_day on orders (secret)", "create unique index by_day on orders (?)");
        masks("create or replace view v as select secret from t",
              "create or replace view v as select ? from ?");
        keeps("drop table a, b cascade");
        keeps("truncate a");
        keeps("truncate table b");
        keeps("analyze c");
        keeps("lock table d in share mode");
        keeps("vacuum analyze t");
        keeps("commit");
        keeps("set transaction isolation level read committed");
    }

    @Test
    public void aCallKeepsItsProcedureAndVariables() {
        masks("call rekey(secret, 'secret', -1, f(secret), key => secret)",
              "call rekey(?, ?, ?, f(?), key => ?)");
        masks("exec sp_addlogin secret, secret", "exec sp_addlogin ?, ?");
        masks("execute @rc = s.p @a = secret, @b output, secret@secret",
              "execute @rc = s.p @a = ?, @b output, ?");
        masks("exec p secret\n(select 1)", "exec p ? (select ?)");
        masks(
            "begin if a then p.f(secret); else p.g; end if; for r in (select a from t) loop f(r.a); end loop; end;",
            "begin if ? then p.f(?); else p.g; end if; for ? in (select a from t) loop f(?); end loop; end;");
        masks("exec @procedure secret", "exec @procedure ?");
        masks("begin shop.ship(secret, :id); shop.bill; end;", "begin shop.ship(?, :id); shop.bill; end;");
        keeps("{? = call f(?, null)}");
        keeps("call next value for order_ids");
    }

    @Test
    public void sqlServerHasBracketsAndBatches() {
        keepsIn(SQL_SERVER, "select [user's name], \"a b\" from #picked join ##all on #picked.a = [x]]y]");
        keepsIn(SQL_SERVER, "sp_who");
        masksIn(SQL_SERVER, "select $90817.50, \u00a390817 from t", "select ?, \u00a3? from t");
        masksIn(SQL_SERVER, "sp_password secret, [secret]", "sp_password ?, ?");
        masksIn(SQL_SERVER, "insert into t exec p secret select a from t",
                "insert into t exec p ? select a from t");
        masksIn(SQL_SERVER, "select 1 create login secret with password = 'secret'",
                "select ? create login ? with password = ?");
        masksIn(SQL_SERVER, "select 1\nGO\nsp_addlogin u, secret\nGO", "select ? GO sp_addlogin ?, ? GO");
        masksIn(SQL_SERVER, "create table #t (role int) insert into #t select a from u exec p secret",
                "create table #t (role int) insert into #t select a from u exec p ?");
        masksIn(SQL_SERVER, "grant select, execute on t to secret", "grant select, execute on ? to ?");
        keepsIn(SQL_SERVER, "set nocount on select a from t");
    }

    @Test
    public void oracleHasItsOwnQuotes() {
        masksIn("Oracle", "select q'[it's secret]', nq'!secret'!', a#b from v$session",
                "select ?, ?, a#b from v$session");
        masksIn("Oracle", "alter user u identified by \"secret\"", "alter user ? identified by ?");
    }

    @Test
    public void anUnknownDatabaseMayHaveAnyRule() {
        masksIn(UNKNOWN, "select \"secret\", `a b` from t where c = \"secret\"",
                "select ?, `a b` from t where c = ?");
        masksIn(UNKNOWN, "select a from #picked where b = 'secret'\norder by a",
                "select a from ... order by a");
        masksIn(UNKNOWN, "select $$secret$$, $x$ $$ secret $x$ from t", "select ? ..., ? ... from t");
        masksIn(UNKNOWN, "select q'[it's secret]' from t", "select ? from t");
        masksIn(UNKNOWN, "select [user's name] from u where pw = 'secret'",
                "select [user's name] from u where pw = ?");
        masksIn(UNKNOWN, "update t set a = 'it\\'s secret', b = 'secret'", "update t set a = ?, b = ?");
        masksIn(UNKNOWN, "select '''it' secret ' s''' from t", "select ? ... from t");
        masksIn(UNKNOWN, "select 1\ngo\nsp_password secret, secret", "select ? go ? ?, ?");
        masksIn(UNKNOWN, "insert into t format CSV\nsecret,secret", "insert into t format ? ?,?");
        masksIn(UNKNOWN, "select 1 exec p secret", "select ? exec p ?");
        masksIn(UNKNOWN, "select 1 #; alter user u password\nsecret", "select ? ... ?");
    }

    @Test
    public void aStatementWithTooManyReadingsIsCut() {
        String pieces =
            "$$ $a$ q'[x]' [a] 1_a 1--2 /*/**/*/ /*!a*/ /*!1a*/ '\\\\\\'' '''a''' a#b\n // a\rb\n";
        masksIn(UNKNOWN, "select a, " + pieces + " $$ $a$ 'secret'", "select a, ? ...");
    }

    @Test
    public void longStatementsThatDifferInTheMiddleStayApart() {
        String sql = IntStream.range(0, 2000)
                         .mapToObj(i -> "column_" + i)
                         .collect(Collectors.joining(", ", "select ", " from t"));
        String masked = mask("Oracle", sql);
        assertTrue(masked.length() < 8100 && masked.startsWith("select column_0,") &&
                   masked.endsWith(" from t"));
        assertFalse(masked.contains("column_900,"));
        assertEquals(masked, mask("Oracle", sql));
        assertNotEquals(masked, mask("Oracle", sql.replace("column_900,", "column_odd,")));
    }
}
