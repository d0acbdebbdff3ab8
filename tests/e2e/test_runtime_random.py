"""Seeded trees of calls, against the program's own account of them."""

import itertools
import random
import subprocess
from collections import Counter

import pytest
from runtime_harness import counts


def own_account(output):
    return {path: (int(calls), int(errors)) for path, calls, errors in map(str.split, output.splitlines())}


def by_method(paths):
    calls, errors = Counter(), Counter()
    for path, (path_calls, path_errors) in paths.items():
        calls[path.split("/")[-1]] += path_calls
        errors[path.split("/")[-1]] += path_errors
    return {method: (calls[method], errors[method]) for method in calls}


def assert_totals_match(app, expected):
    rows = app.rows()
    assert counts(rows) == by_method(expected)
    if not any(row["estimated"] for row in rows.values()):
        assert sum(row["self_ns"] for row in rows.values()) == rows["outer"]["total_ns"]
    assert app.unfinished() == []


def assert_events_are_part_of(app, expected):
    for path, (calls, errors) in counts(app.paths()).items():
        assert path.endswith("(short calls)") or (calls <= expected[path][0] and errors <= expected[path][1])


def test_the_events_give_the_tree_and_agree_with_the_totals(app):
    expected = own_account(app.run("RandomCalls", 1, 200_000).stdout)

    assert counts(app.paths()) == expected
    assert_totals_match(app, expected)
    columns = "calls", "errors", "total_ns", "self_ns", "max_ns", "p50_ns", "p99_ns"
    totals, events = (
        {m: [r[c] for c in columns] for m, r in app.rows(*a).items()} for a in ([], ["--from", 0])
    )
    assert totals == events


@pytest.mark.parametrize(
    "seed, settings",
    enumerate(
        [
            {"size": "256k"},
            {"threshold": "20us"},
            {"threshold": "1us", "size": "256k"},
            {"adaptive": "true"},
            {"adaptive": "true", "threshold": "2us", "size": "256k", "cpu": "true"},
        ]
    ),
)
def test_totals_are_exact_when_events_are_left_out(app, seed, settings):
    expected = own_account(app.run("RandomCalls", seed, 200_000, **settings).stdout)

    assert_totals_match(app, expected)
    assert_events_are_part_of(app, expected)
    if "size" not in settings:
        failed = {path: errors for path, (_, errors) in counts(app.paths()).items() if errors}
        assert failed == {path: errors for path, (_, errors) in expected.items() if errors}


def test_totals_are_exact_while_the_settings_keep_changing(app):
    choices = [["threshold=0", "threshold=1us", "threshold=1s"], ["adaptive=true", "adaptive=false"]]
    changes = list(itertools.product(*choices, ["cpu=false"] * 3 + ["cpu=true"]))
    choose = random.Random(1).choice
    command = [app.jdk.home / "bin/java", *app.command("RandomCalls", 9, 400_000, size="4m")]
    made = 0
    with open(app.folder / "out", "w") as out, subprocess.Popen(command, cwd=app.folder, stdout=out) as jvm:
        while jvm.poll() is None:
            made += app.trace("set", *choose(changes), status=None).returncode == 0

    assert jvm.returncode == 0 and made > 0
    expected = own_account((app.folder / "out").read_text())
    assert_totals_match(app, expected)
    assert_events_are_part_of(app, expected)
