"""Seeded trees of calls, against the program's own account of them."""

import itertools
import random
import subprocess
from collections import Counter

import pytest
from runtime_harness import counts


def folded(path):
    """The rule of docs/trace-format.md."""
    kept = []
    for method in path.split("/"):
        at = len(kept) - 1
        while at >= 0 and kept[at] != method and kept[at] in kept[:at]:
            at -= 1
        kept = kept[: at + 1] if at >= 0 and kept[at] == method else [*kept, method]
    return "/".join(kept)


def own_account(output):
    calls, errors = Counter(), Counter()
    for path, path_calls, path_errors in map(str.split, output.splitlines()):
        calls[folded(path)] += int(path_calls)
        errors[folded(path)] += int(path_errors)
    return {path: (calls[path], errors[path]) for path in calls}


def by_method(paths):
    calls, errors = Counter(), Counter()
    for path, (path_calls, path_errors) in paths.items():
        calls[path.split("/")[-1]] += path_calls
        errors[path.split("/")[-1]] += path_errors
    return {method: (calls[method], errors[method]) for method in calls}


def assert_totals_match(app, expected):
    assert app.counts("--no-samples") == by_method(expected)
    assert app.unfinished() == []


def assert_events_are_part_of(app, expected):
    for path, (calls, errors) in counts(app.paths("--no-samples", "--from", 0)).items():
        assert path.endswith("(short calls)") or (calls <= expected[path][0] and errors <= expected[path][1])


def test_the_events_give_the_tree_and_agree_with_the_totals(app):
    expected = own_account(app.run("RandomCalls", 1, 200_000, sample="off").stdout)

    assert counts(app.paths()) == counts(app.paths("--from", 0)) == expected
    assert_totals_match(app, expected)
    totals, events = app.rows(), app.rows("--from", 0)
    assert counts(totals) == counts(events)
    cost = app.read("report")["overhead"]["probes_ns"]
    for method, row in totals.items():
        # Only the totals know by how much probes were delayed, which is a part of the stated cost.
        for column in "total_ns", "self_ns":
            assert -1000 <= events[method][column] - row[column] <= cost
        first_calls = abs(events[method]["total_ns"] - row["total_ns"])
        assert row["max_ns"] == pytest.approx(events[method]["max_ns"], rel=0.2, abs=first_calls + 1000)
        # A percentile loses at most the share of that cost in the total.
        share = first_calls / max(events[method]["total_ns"], 1)
        assert row["p99_ns"] == pytest.approx(events[method]["p99_ns"], rel=0.2 + share)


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
@pytest.mark.jvm_bound
def test_totals_are_exact_when_events_are_left_out(app, seed, settings):
    expected = own_account(app.run("RandomCalls", seed, 200_000, **settings).stdout)

    assert_totals_match(app, expected)
    assert_events_are_part_of(app, expected)
    if "size" not in settings:
        assert counts(app.paths("--no-samples")) == expected


@pytest.mark.jvm_bound
def test_totals_are_exact_while_the_settings_keep_changing(app):
    choices = [["threshold=0", "threshold=1us", "threshold=1s"], ["adaptive=true", "adaptive=false"]]
    changes = list(itertools.product(*choices, ["cpu=false"] * 3 + ["cpu=true"]))
    choose = random.Random(1).choice
    command = [app.jdk.home / "bin/java", *app.command("RandomCalls", 9, 900_000, size="4m", adaptive="true")]
    made = 0
    with open(app.folder / "out", "w") as out, subprocess.Popen(command, cwd=app.folder, stdout=out) as jvm:
        while jvm.poll() is None:
            made += app.trace("set", *choose(changes), status=None).returncode == 0

    assert jvm.returncode == 0 and made > 0
    expected = own_account((app.folder / "out").read_text())
    assert_totals_match(app, expected)
