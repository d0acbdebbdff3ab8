"""prftrace export. tests/external loads the same files in viewers."""

import collections
import datetime
import decimal
import json

import pytest
from recordings import COMPUTE, CPU, FETCH, REQUEST, folded, overflowing, record, requests, within


def exported(run, *arguments):
    return json.loads(run.prftrace("export", *arguments).stdout, parse_float=decimal.Decimal)["traceEvents"]


def slices(run, *arguments):
    return [event for event in exported(run, *arguments) if event["ph"] == "X"]


def self_times(events):
    """Nests the events by their times alone, as a viewer does, and folds direct recursion."""
    times, stack = collections.Counter(), []
    for event in sorted(events, key=lambda event: (event["tid"], event["ts"])):
        while stack and (stack[-1]["tid"] != event["tid"] or stack[-1]["end"] <= event["ts"]):
            stack.pop()
        path = tuple(dict.fromkeys(outer["name"] for outer in stack))
        if stack:
            assert event["ts"] + event["dur"] <= stack[-1]["end"]
            times[path] -= event["dur"] * 1000
        times[tuple(dict.fromkeys((*path, event["name"])))] += event["dur"] * 1000
        stack.append({**event, "end": event["ts"] + event["dur"]})
    return times


def test_folded_has_the_self_time_of_each_path():
    times = collections.Counter()
    for path, time in folded(requests(), "--no-samples").items():
        times[path[-1]] += time
    assert times == {method: row["self_ns"] for method, row in requests().methods("--no-samples").items()}


def assert_nests_as_the_tree(run, *arguments):
    timeline = self_times(slices(run, *arguments))
    stacks = folded(run, "--no-samples", *(arguments or ("--from", "0")))
    assert stacks
    # The timeline has the probes' cost in it.
    excess = [timeline[path] - stacks.get(path, 0) for path in {*timeline, *stacks}]
    assert min(excess) >= -4 and sum(excess) <= run.json("report")["overhead"]["probes_ns"]


@pytest.mark.parametrize(
    "run, arguments",
    [
        (requests, ()),
        (requests, ("--method", "compute", "--thread", "main")),
        (overflowing, ()),
        (lambda: record("halt"), ()),
    ],
    ids=["whole", "selected", "dropped", "unfinished"],
)
def test_the_timeline_nests_as_the_tree_does(run, arguments):
    assert_nests_as_the_tree(run(), *arguments)


def test_so_does_a_period_inside_a_call():
    run = record("pause", 400, 120)
    start = datetime.datetime.fromisoformat(run.json("slow", "-m", "fetch")["calls"][0]["start"][:23])
    first, last = (start + datetime.timedelta(milliseconds=offset) for offset in (100, 200))
    assert_nests_as_the_tree(run, "--from", f"{first.isoformat()}Z", "--to", f"{last.isoformat()}Z")


def test_the_timeline_names_threads_and_has_exceptions_and_cpu_time():
    events = exported(requests())
    names = [event["args"]["name"] for event in events if event["name"] == "thread_name"]
    assert sorted(names) == ["main", "worker-1"]
    thrown = [event["args"] for event in events if event["name"] == REQUEST and "args" in event]
    assert thrown == [{"exception": "java.lang.UnsupportedOperationException"}] * 2
    cpu = sum(event["tdur"] for event in events if event["name"] == COMPUTE)
    assert within(float(cpu) * 1000, requests().bounds("compute", CPU))
    assert slices(record("halt"))[-1]["args"] == {"unfinished": True}


def test_shortest_leaves_out_shorter_calls():
    events = slices(requests())
    assert slices(requests(), "--shortest", "2ms") == [event for event in events if event["dur"] >= 2000]


def test_by_default_a_viewer_gets_no_more_than_it_can_load(tmp_path):
    run = record("pause", 1, 600_000, adaptive="false")
    assert "of 600,004 calls" in run.prftrace("export", "-o", tmp_path / "fitted").stderr
    fitted = (tmp_path / "fitted").read_text()
    assert fitted.count('"X"') <= 500_000 and FETCH in fitted
    run.prftrace("export", "--shortest", "0", "-o", tmp_path / "all")
    assert (tmp_path / "all").read_text().count('"X"') == 600_004
