"""What a trace keeps of the SQL that H2 runs. tests/external/test_databases.py asks the same of other real
databases, and SqlMaskTest has the rules of masking."""

import pytest
from harness import class_path, default_jdk, prfinstrument
from layers import DATABASE, TOMCAT, read
from sql import H2_SYNTAX, POOL, Client, check_planted_secrets


@pytest.fixture
def client(program, tmp_path):
    return lambda product=None: Client(program("sql", libraries=POOL), tmp_path, product=product)


def test_h2(client):
    names = 'select max("PRICE"), "Item"."a""b" from "Item" group by "a""b"'
    client().check_masks(
        {
            'create table "Item" ("PRICE" int, "a""b" varchar)': 'create table "Item" (? int, ? varchar)',
            names: names,
            "select $$it's secret$$, 'C:\\', array['secret', 'secret'][1] // secret": (
                "select ?, ?, array[?, ...][?]"
            ),
            "select /* a /* b */ secret */ 1": "select ?",
            "create user secret password 'secret'": "create user ? password ?",
        },
        all_succeed=True,
    )


def test_the_driver_is_asked_only_where_dialects_differ(client):
    assert client("Oracle").send(["select a from t where b = 'c' -- d", "commit"]).metadata_calls == 0
    assert client("Oracle").send(['select "a" from t']).metadata_calls == 1


@pytest.mark.jvm_bound
def test_planted_secrets(client):
    check_planted_secrets(client(), H2_SYNTAX)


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
