"""prftrace report: counts, times, percentiles, filters and formats."""

import csv
import io
import json
import math

import pytest
from recordings import (
    CHECK,
    COMPUTE,
    CPU,
    DESCEND,
    FETCH,
    GUARD,
    LINE,
    NAP,
    PAUSE,
    RELAY,
    REPEAT,
    REQUEST,
    WALL,
)
from recordings import overflowing, record, record_in, requests, within

COUNTS = {
    REPEAT: (1, 0),
    REQUEST: (15, 2),
    FETCH: (15, 0),
    NAP: (15, 0),
    COMPUTE: (15, 0),
    DESCEND: (75, 0),
    LINE: (315, 0),
    GUARD: (15, 2),
    RELAY: (15, 7),
    CHECK: (15, 7),
}
MEASURED = {"request": REQUEST, "fetch": FETCH, "nap": NAP, "compute": COMPUTE, "descend": DESCEND}
FROM_TOTALS_AND_EVENTS = pytest.mark.parametrize("source", [(), ("--from", "0")], ids=["totals", "events"])


def counts(methods):
    return {name: (row["calls"], row["errors"]) for name, row in methods.items()}


@FROM_TOTALS_AND_EVENTS
def test_counts_are_exact_and_both_clocks_within_five_percent(jdk, source):
    run = record("requests", cpu="true", jdk=jdk)
    methods = run.methods(*source)
    assert counts(methods) == COUNTS
    for name, method in MEASURED.items():
        row = methods[method]
        assert within(row["total_ns"], run.bounds(name, WALL)), name
        assert within(row["cpu_ns"], run.bounds(name, CPU)), name
        assert row["cpu_ns"] + row["waiting_ns"] == row["total_ns"]
    assert methods[FETCH]["waiting_ns"] > 0.9 * methods[FETCH]["total_ns"]


@FROM_TOTALS_AND_EVENTS
def test_self_times_add_up_to_the_outermost_calls_and_a_recursion_counts_once(source):
    methods = requests().methods("--no-samples", *source)
    outermost = methods[REQUEST]["total_ns"] + methods[REPEAT]["total_ns"]
    assert sum(row["self_ns"] for row in methods.values()) == outermost
    assert methods[DESCEND]["total_ns"] == methods[DESCEND]["self_ns"]
    assert methods[FETCH]["mean_ns"] == methods[FETCH]["total_ns"] // 15
    readings = requests().readings
    assert (
        max(readings["fetch-inside"])[WALL]
        <= methods[FETCH]["max_ns"]
        <= max(readings["fetch-outside"])[WALL]
    )


@FROM_TOTALS_AND_EVENTS
def test_percentiles_are_within_seven_percent(source):
    run = record("latencies")
    row = run.methods(*source)["views.Work.vary(long)"]
    for percent in (50, 95, 99):
        rank = math.ceil(400 * percent / 100) - 1
        truth = [sorted(run.readings[f"vary-{side}"])[rank][WALL] for side in ("inside", "outside")]
        assert within(row[f"p{percent}_ns"], truth, 0.07), percent


@pytest.mark.parametrize("column", "total self calls errors mean p50 p95 p99 max cpu waiting".split())
def test_sorts_by_any_column(column):
    key = column if column in ("calls", "errors") else f"{column}_ns"
    values = [row[key] for row in requests().methods("--sort", column).values()]
    assert len(values) == len(COUNTS) and values == sorted(values, reverse=True)


def test_a_limit_says_what_it_left_out():
    result = requests().prftrace("report", "--sort", "calls", "-n", "2")
    assert [line.split()[-1] for line in result.stdout.splitlines()] == ["METHOD", LINE, DESCEND]
    assert "showing 2 of 10 rows" in result.stderr


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (("--method", "fetch"), {FETCH}),
        (("--method", "Store.fetch(long)"), {FETCH}),
        (("--method", FETCH), {FETCH}),
        (("--method", "views.store.*"), {FETCH, NAP}),
        (("--method", "Store"), {FETCH, NAP}),
        (("--method", "views.store.Store"), {FETCH, NAP}),
        (("--method", "Store.fetch(*)"), {FETCH}),
        (("--method", "Work.re*"), {REQUEST, RELAY, REPEAT}),
        (("--id", "entry"), {REQUEST}),
        (("--id", "st*", "--method", "nap"), {NAP}),
    ],
)
def test_selects_methods(arguments, expected):
    assert counts(requests().methods(*arguments)) == {method: COUNTS[method] for method in expected}


def test_selects_threads_by_name_pattern_or_number():
    run = requests()
    number = run.json("slow", "--thread", "worker-1")["calls"][0]["thread_id"]
    for thread, calls in (("main", 10), ("worker-1", 5), ("work*", 5), (number, 5), ("*", 15)):
        assert run.methods("--thread", thread)[REQUEST]["calls"] == calls
    assert run.json("report", "--thread", "main")["source"] == "events"
    assert "no thread with events matches 'nobody'" in run.prftrace("report", "--thread", "nobody").stderr


def test_two_periods_share_out_the_time_of_a_call_that_spans_them():
    run = requests()
    whole = run.methods("--from", "0")[REQUEST]["total_ns"]
    for cut in ("60ms", "0.2s"):
        parts = [run.methods(option, cut).get(REQUEST, {"total_ns": 0}) for option in ("--to", "--from")]
        assert sum(part["total_ns"] for part in parts) == pytest.approx(whole, rel=0.002)


def test_takes_back_the_times_that_it_prints():
    run = requests()
    first = min(
        row["start"] for row in run.json("slow", "-n", "0", "--thread", "worker-1")["calls"] if "start" in row
    )
    assert run.methods("--from", first)[REQUEST]["calls"] == 5
    headings = run.prftrace("slow", "--thread", "worker-1").stdout.splitlines()
    local = min(line.split("  ")[2].removeprefix("at ") for line in headings if line.startswith("#"))
    for moment in (local, local.split()[1], local.replace("-", "/"), local.replace(" ", "T")):
        assert run.methods("--from", moment)[REQUEST]["calls"] == 5
        assert run.methods("--to", moment)[REQUEST]["calls"] == 10
    assert "outside the trace" in run.prftrace("report", "--from", "1h").stderr


@pytest.mark.parametrize(
    "grouping, outer, inner",
    [("class", "views.Work", "views.store.Store"), ("package", "views", "views.store")],
)
def test_a_group_counts_the_calls_among_its_methods_once(grouping, outer, inner):
    methods = requests().methods("--no-samples")
    groups = requests().rows(grouping, "--no-samples")
    assert counts(groups) == {outer: (466, 18), inner: (30, 0)}
    assert groups[outer]["total_ns"] == methods[REQUEST]["total_ns"] + methods[REPEAT]["total_ns"]
    assert groups[inner]["total_ns"] == methods[FETCH]["total_ns"] + methods[NAP]["total_ns"]
    assert groups[outer]["self_ns"] == groups[outer]["total_ns"] - groups[inner]["total_ns"]


def test_groups_by_id():
    groups = requests().rows("id")
    assert counts(groups) == {"entry": (15, 2), "work": (451, 16), "store": (30, 0)}


def as_cell(value):
    if isinstance(value, list):
        return " ".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def test_csv_has_the_values_of_json():
    rows = list(csv.DictReader(io.StringIO(requests().prftrace("report", "--format", "csv").stdout)))
    as_text = [
        {key: as_cell(value) for key, value in row.items()} for row in requests().json("report")["methods"]
    ]
    assert rows == as_text


def test_totals_outlive_the_events_and_views_of_events_say_what_is_missing():
    run = overflowing()
    document = run.json("report")
    assert document["events_dropped"] > 100_000 and document["source"] == "totals"
    assert counts(run.methods()) == {PAUSE: (1, 0), REPEAT: (2, 0), LINE: (100_000, 0), FETCH: (1, 0)}
    outermost = sum(row["total_ns"] for row in run.json("tree", "--depth", "1")["nodes"])
    (work,) = [row for row in run.json("report", "--group", "id")["groups"] if row["id"] == "work"]
    assert (work["calls"], work["total_ns"]) == (100_003, outermost)
    for command in (
        "tree --from 0",
        "slow -m line",
        "dump",
        "export",
        "html",
        "report --thread main",
        "errors --from 0",
    ):
        assert f"{document['events_dropped']:,} events were dropped" in run.prftrace(*command.split()).stderr


def test_reads_the_newest_run_or_all_or_one_process(tmp_path):
    record_in(tmp_path, "pause", 1, 3)
    run = record_in(tmp_path, "pause", 1, 5)
    older, newer = run.json("report", "--all")["runs"]
    assert newer["path"].removesuffix("/trace.prf") in run.prftrace("report").stderr
    assert run.methods()[LINE]["calls"] == 5
    assert run.methods("--all")[LINE]["calls"] == 8
    assert run.methods("--process", older["pid"])[LINE]["calls"] == 3
    assert run.methods(older["path"])[LINE]["calls"] == 3
