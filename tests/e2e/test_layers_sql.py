"""What a trace keeps of SQL. tests/external/test_databases.py asks the same of other real databases."""

import pytest
from harness import class_path, default_jdk, prfinstrument
from layers import DATABASE, TOMCAT, read
from sql import H2_SYNTAX, POOL, Client, check_planted_secrets


@pytest.fixture
def client(program, tmp_path):
    return lambda product=None: Client(program("sql", libraries=POOL), tmp_path, product=product)


def same(*statements):
    return {sql: sql for sql in statements}


EVERYWHERE = {
    "select  a1,\n b_2 from t3 where x = 'it''s secret' and y=-1.5e+3 or z=0xFF or w - 1 > 2-3": (
        "select a1, b_2 from t3 where x = ? and y=? or z=? or w - ? > ?-?"
    ),
    "\ufeffselect drop, a from t": "select drop, a from t",
    "select 1 -- secret\r\nfrom /* 'secret */ dual": "select ? from dual",
    "select N'secret', x'90817a', date'2020-01-01', $1, 'secret'as a from t where b = true or c is false": (
        "select ?, ?, date?, ?, ?as a from t where b = ? or c is false"
    ),
    "select a, b from t group by 1 order by 2 desc, 1, 12 * a, 90817 limit 5, 10": (
        "select a, b from t group by 1 order by 2 desc, 1, ? * a, ? limit ?, ?"
    ),
    "explain (analyze, format json) select a from t where b = 1": (
        "explain (analyze, format json) select a from t where b = ?"
    ),
    **same(
        "select password from users", "(select a from t) union (select b from u)", "replace into t set a = b"
    ),
    **same("with c as (select a from t) delete from u where a in (select a, a from c) or b in (c, d)"),
}
FOLDED = {
    "select a from t where b in (1, 2,3) and c IN ( ?, ? ) and d in (?) and e not in (-1, null)": (
        "select a from t where b in (?, ...) and c IN (?, ...) and d in (?, ...) and e not in (?, ...)"
    ),
    "select a from t where (a, b) in ((1, 'secret'), (2,'secret'), (3, null))": (
        "select a from t where (a, b) in ((?, ?), ...)"
    ),
    "select a from t where (a, b) in ((?, ?))": "select a from t where (a, b) in ((?, ?), ...)",
    "select a from t where a in (values (1), (2)) and b in (lower('secret'), lower('secret'))": (
        "select a from t where a in (values (?), ...) and b in (lower(?), ...)"
    ),
    "select a from t where a in (cast(? as uuid)) or b in (?::uuid, ?::uuid)": (
        "select a from t where a in (cast(? as uuid), ...) or b in (?::uuid, ...)"
    ),
    "insert into t values (1, date '2020-01-01'), (2, null)": "insert into t values (?, ?), (?, date ?), ...",
    "insert into t values (1, null)": "insert into t values (?, ?)",
    "insert into t values (1, now()), (-2, now()),(3, now())": "insert into t values (?, now()), ...",
    "insert into t values (1, now()), (2, 3), (4, now()) returning a, a": (
        "insert into t values (?, ?), (?, now()), ... returning a, a"
    ),
    "insert into t values row(1), row(2) on duplicate key update a = values(a), b = values(b)": (
        "insert into t values row(?), ... on duplicate key update a = values(a), b = values(b)"
    ),
    "insert into t values " + ", ".join(["(90817, 'secret')"] * 20_000): "insert into t values (?, ?), ...",
}
MALFORMED = {
    "delete from t where a = 'secret": "delete from t where a = ? ...",
    "select a from t where b = 'O'Secret' and c = 'secret'": "select a from t where b = ? ...",
    "select a from t where b = 'O'Secret' and c = 'D'Secret'": "select a from t where b = ? ...",
    "select a from t where b = 'a' secret' and c = ' secret '": "select a from t where b = ? ...",
    "select a from t where b = \u2018secret\u2019": "select a from t where b = ? ...",
    "select `a from u where pw = 'secret'": "select ? ...",
    "select a from t where b = secret'": "select a from t where b = ? ...",
    "select a /* secret": "select a ? ...",
}
NOT_QUERIES = {
    "create user u identified by secret": "create user ? identified by ?",
    "create user u identified with plugin by secret replace secret": (
        "create user ? identified with ? by ? replace ?"
    ),
    'alter user u password "secret"': "alter user ? password ?",
    "begin; alter user u password secret; select a from t": "begin; alter user ? password ?; select a from t",
    "validate user u password secret": "validate user ? password ?",
    "modify user u as perm = 0, password = secret": "modify user ? as ? = ?, password = ?",
    "connect to d user u using secret": "connect to ? user ? using ?",
    "connect u/secret@d": "connect ?",
    "alter user u identified by table": "alter user ? identified by ?",
    "alter user u identified by my-table!view.secret": "alter user ? identified by ?",
    "grant select on t to u identified by index secret": "grant select on t to ? identified by ? ?",
    "replace authorization a user u password secret": "replace authorization ? user ? password ?",
    "delete from t\ngrant a to u identified by secret": "delete from t grant ? to ? identified by ?",
    'select 1 from t\n/\nmodify u password "secret"\n/': "select ? from t / modify ? password ? /",
    "copy (select a from t) to stdout credentials secret": "copy (select a from t) to stdout ? ?",
    "declare c cursor for select a from t": "declare ? cursor for select a from t",
    "explain (costs off) select a from t": "explain (? off) select a from t",
    "set app.key = secret": "set ? = ?",
    "create table if not exists s.orders(id bigint primary key, secret text references users)": (
        "create table if not exists s.orders(? bigint primary key, ? text references users)"
    ),
    "create unique index by_day on orders (secret)": "create unique index by_day on orders (?)",
    "create or replace view v as select secret from t": "create or replace view v as select ? from ?",
    **same(
        "drop table a, b cascade", "truncate a", "truncate table b", "analyze c", "lock table d in share mode"
    ),
    **same("vacuum analyze t", "commit", "set transaction isolation level read committed"),
}
CALLS = {
    "call rekey(secret, 'secret', -1, f(secret), key => secret)": "call rekey(?, ?, ?, f(?), key => ?)",
    "exec sp_addlogin secret, secret": "exec sp_addlogin ?, ?",
    "execute @rc = s.p @a = secret, @b output, secret@secret": "execute @rc = s.p @a = ?, @b output, ?",
    "exec p secret\n(select 1)": "exec p ? (select ?)",
    "begin if a then p.f(secret); else p.g; end if; for r in (select a from t) loop f(r.a); end loop; end;": (
        "begin if ? then p.f(?); else p.g; end if; for ? in (select a from t) loop f(?); end loop; end;"
    ),
    "exec @procedure secret": "exec @procedure ?",
    "begin shop.ship(secret, :id); shop.bill; end;": "begin shop.ship(?, :id); shop.bill; end;",
    **same("{? = call f(?, null)}", "call next value for order_ids"),
}


@pytest.mark.parametrize("product", [None, "PostgreSQL", "MySQL", "Microsoft SQL Server", "Oracle", "Other"])
@pytest.mark.jvm_bound
def test_what_every_dialect_agrees_on(client, product):
    client(product).check_masks({**EVERYWHERE, **FOLDED, **MALFORMED, **NOT_QUERIES, **CALLS})


@pytest.mark.jvm_bound
def test_h2(client):
    client().check_masks(
        {
            'create table "Item" ("PRICE" int, "a""b" varchar)': 'create table "Item" (? int, ? varchar)',
            **same('select max("PRICE"), "Item"."a""b" from "Item" group by "a""b"'),
            "select $$it's secret$$, 'C:\\', array['secret', 'secret'][1] // secret": (
                "select ?, ?, array[?, ...][?]"
            ),
            "select /* a /* b */ secret */ 1": "select ?",
            "create user secret password 'secret'": "create user ? password ?",
        },
        all_succeed=True,
    )


DIALECTS = {
    "Microsoft SQL Server": {
        **same('select [user\'s name], "a b" from #picked join ##all on #picked.a = [x]]y]', "sp_who"),
        "select $90817.50, \u00a390817 from t": "select ?, \u00a3? from t",
        "sp_password secret, [secret]": "sp_password ?, ?",
        "insert into t exec p secret select a from t": "insert into t exec p ? select a from t",
        "select 1 create login secret with password = 'secret'": "select ? create login ? with password = ?",
        "select 1\nGO\nsp_addlogin u, secret\nGO": "select ? GO sp_addlogin ?, ? GO",
        "create table #t (role int) insert into #t select a from u exec p secret": (
            "create table #t (role int) insert into #t select a from u exec p ?"
        ),
        "grant select, execute on t to secret": "grant select, execute on ? to ?",
        "set nocount on select a from t": "set nocount on select a from t",
    },
    "Oracle": {
        "select q'[it's secret]', nq'!secret'!', a#b from v$session": "select ?, ?, a#b from v$session",
        'alter user u identified by "secret"': "alter user ? identified by ?",
    },
    "Other": {
        'select "secret", `a b` from t where c = "secret"': "select ?, `a b` from t where c = ?",
        "select a from #picked where b = 'secret'\norder by a": "select a from ... order by a",
        "select $$secret$$, $x$ $$ secret $x$ from t": "select ? ..., ? ... from t",
        "select q'[it's secret]' from t": "select ? from t",
        "select [user's name] from u where pw = 'secret'": "select [user's name] from u where pw = ?",
        "update t set a = 'it\\'s secret', b = 'secret'": "update t set a = ?, b = ?",
        "select '''it' secret ' s''' from t": "select ? ... from t",
        "select 1\ngo\nsp_password secret, secret": "select ? go ? ?, ?",
        "insert into t format CSV\nsecret,secret": "insert into t format ? ?,?",
        "select 1 exec p secret": "select ? exec p ?",
        "select 1 #; alter user u password\nsecret": "select ? ... ?",
    },
}


@pytest.mark.parametrize("product", DIALECTS)
@pytest.mark.jvm_bound
def test_databases_that_cannot_be_installed(client, product):
    client(product).check_masks(DIALECTS[product])


@pytest.mark.jvm_bound
def test_the_driver_is_asked_only_where_dialects_differ(client):
    assert client("Oracle").send(["select a from t where b = 'c' -- d", "commit"]).metadata_calls == 0
    assert client("Oracle").send(['select "a" from t']).metadata_calls == 1


@pytest.mark.jvm_bound
def test_a_statement_with_too_many_readings_is_cut(client):
    pieces = "$$ $a$ q'[x]' [a] 1_a 1--2 /*/**/*/ /*!a*/ /*!1a*/ '\\\\\\'' '''a''' a#b\n // a\rb\n"
    (text,) = client("Other").send([f"select a, {pieces} $$ $a$ 'secret'"]).texts
    assert text == "select a, ? ..."


@pytest.mark.jvm_bound
def test_planted_secrets(client):
    check_planted_secrets(client(), H2_SYNTAX)


def test_long_statements_that_differ_in_the_middle_stay_apart(client):
    columns = [f"column_{number}" for number in range(2000)]
    statements = [f"select {', '.join(columns).replace('n_900,', f'n_{odd},')} from t" for odd in "aab"]
    rows = read(client("Oracle").send(statements).folder, "sql")["statements"]
    assert sorted(row["calls"] for row in rows) == [1, 2]
    assert all(len(row["sql"]) < 8100 and row["sql"].count(" ... ") == 2 for row in rows)


def test_the_budget_counts_texts_and_says_when_it_is_full(program, tmp_path):
    prfinstrument(program("layers", libraries=DATABASE + TOMCAT), "out", "--layers", "jdbc", cwd=tmp_path)

    def send(count):
        command = "-Xmx32m", "-cp", class_path("out", *DATABASE), "l.ManyStatements", count
        warnings = default_jdk().java(*command, cwd=tmp_path).stderr
        document = read(tmp_path, "sql", "-n", 0)
        return warnings, {row["sql"]: row["calls"] for row in document["statements"]}, document["notes"]

    kept = {f"select * from table_{number}": 5 for number in range(4000)}
    assert send(4000) == ("", kept, [])
    warnings, calls, notes = send(10_000)
    assert (
        warnings == "prf: this run has 4000 different SQL statements; further ones are counted as (other)\n"
    )
    assert calls == {**kept, "(other)": 30_000}
    assert [note for note in notes if note.startswith("(other) counts 30,000 calls")] != []
