"""prftrace tree, slow and errors."""

import pytest
from recordings import (
    CHECK,
    COMPUTE,
    CPU,
    DESCEND,
    DIVE,
    FETCH,
    GUARD,
    LEFT,
    LINE,
    NAP,
    PAUSE,
    RELAY,
    REPEAT,
    REQUEST,
    RIGHT,
    WALL,
)
from recordings import overflowing, record, requests, sampled_requests, within


def by_path(rows):
    """The timed rows, which samples must leave as they are."""
    paths, path = {}, ()
    for row in rows:
        path = (*path[: row["depth"]], row["method"])
        if row["evidence"] == "timed":
            paths[path] = {**row, "paused_ns": 0}
        elif row["evidence"] == "pause":
            paths[path[:-1]]["paused_ns"] = row["total_ns"]
    return paths


def tree(run, *arguments):
    return by_path(run.json("tree", *arguments)["nodes"])


def calls(paths):
    return {path: row["calls"] for path, row in paths.items()}


def assert_adds_up(paths):
    for path, row in paths.items():
        callees = sum(child["total_ns"] for below, child in paths.items() if below[:-1] == path)
        assert row["total_ns"] == row["self_ns"] + row["paused_ns"] + callees, path


@pytest.mark.parametrize("recording", [requests, sampled_requests])
def test_the_tree_has_every_path_with_its_calls_and_times(recording):
    run = recording()
    paths = tree(run)
    assert calls(paths) == {
        (REPEAT,): 1,
        (REQUEST,): 15,
        (REQUEST, FETCH): 15,
        (REQUEST, NAP): 15,
        (REQUEST, COMPUTE): 15,
        (REQUEST, COMPUTE, LINE): 15,
        (REQUEST, DESCEND): 75,
        (REQUEST, LINE): 300,
        (REQUEST, GUARD): 15,
        (REQUEST, GUARD, RELAY): 15,
        (REQUEST, GUARD, RELAY, CHECK): 15,
    }
    assert_adds_up(paths)
    for name, method in (("fetch", FETCH), ("compute", COMPUTE), ("descend", DESCEND)):
        assert within(paths[REQUEST, method]["total_ns"], run.bounds(name, WALL))
        assert within(paths[REQUEST, method]["cpu_ns"], run.bounds(name, CPU))
    assert paths[REQUEST, GUARD, RELAY]["errors"] == 7
    callees = [row["total_ns"] for path, row in paths.items() if len(path) == 2]
    assert callees == sorted(callees, reverse=True)


def test_a_method_becomes_the_root():
    assert calls(tree(requests(), "--method", "relay")) == {(RELAY,): 15, (RELAY, CHECK): 15}
    assert calls(tree(requests(), "--method", "line", "--thread", "worker-1")) == {(LINE,): 105}


def test_callers():
    run = requests()
    assert calls(tree(run, "--callers", "line")) == {
        (LINE,): 315,
        (LINE, REQUEST): 300,
        (LINE, COMPUTE): 15,
        (LINE, COMPUTE, REQUEST): 15,
    }
    recursive = tree(run, "--callers", "descend")
    assert calls(recursive) == {(DESCEND,): 75, (DESCEND, REQUEST): 75}
    assert recursive[(DESCEND,)]["total_ns"] == run.methods()[DESCEND]["total_ns"]


def test_pruning_says_what_it_hides():
    run = requests()
    whole = tree(run)
    assert set(tree(run, "--depth", "2")) == {path for path in whole if len(path) <= 2}
    assert set(tree(run, "--min", "10%")) == {path for path, row in whole.items() if row["percent"] >= 10}
    assert "branches under 10% of the time are not shown" in run.prftrace("tree", "--min", "10").stderr


def test_text_indents_a_callee_under_its_caller():
    title, *lines = requests().prftrace("tree", "--method", "guard", "--min", "0").stdout.splitlines()
    assert [line[title.index("METHOD") :] for line in lines] == [GUARD, "  " + RELAY, "    " + CHECK]


@pytest.mark.parametrize("source", [(), ("--from", "0")], ids=["paths", "events"])
def test_a_very_deep_recursion_is_one_row(source):
    run = record("dive", 20_000)
    assert calls(tree(run, "--method", "dive", *source)) == {(DIVE,): 20_001}
    assert calls(tree(run, "--callers", "dive", *source)) == {(DIVE,): 20_001}
    assert len(run.prftrace("slow", "--min", "0").stdout) < 1000
    assert len(run.prftrace("export", "--format", "folded", *source).stdout) < 10_000


@pytest.mark.parametrize("source", [(), ("--from", "0")], ids=["paths", "events"])
def test_a_mutual_recursion_is_folded_and_keeps_each_method_s_figures(source):
    run = record("scatter", adaptive="false")
    paths = tree(run, "--method", "left", *source)
    assert set(paths) == {(LEFT,), (LEFT, RIGHT), (LEFT, RIGHT, LEFT)}
    assert_adds_up(paths)
    methods = run.methods(*source)
    assert paths[LEFT, RIGHT]["calls"] == methods[RIGHT]["calls"] == 2**16 - 1
    assert paths[LEFT, RIGHT]["total_ns"] == methods[RIGHT]["total_ns"]
    assert paths[(LEFT,)]["self_ns"] + paths[LEFT, RIGHT, LEFT]["self_ns"] == methods[LEFT]["self_ns"]


def test_the_tree_covers_the_whole_run_however_many_events_were_dropped():
    document = overflowing().json("tree", "--method", "pause")
    assert document["source"] == "totals" and "dropped" not in " ".join(document["notes"])
    paths = by_path(document["nodes"])
    assert calls(paths) == {
        (PAUSE,): 1,
        (PAUSE, REPEAT): 1,
        (PAUSE, REPEAT, LINE): 100_000,
        (PAUSE, FETCH): 1,
    }
    assert paths[(PAUSE,)]["total_ns"] == overflowing().methods()[PAUSE]["total_ns"]
    assert calls(tree(overflowing(), "--callers", "line"))[LINE, REPEAT, PAUSE] == 100_000


def test_the_events_that_remain_keep_their_callers():
    paths = tree(overflowing(), "--method", "pause", "--from", "0")
    assert set(paths) == {(PAUSE,), (PAUSE, REPEAT), (PAUSE, REPEAT, LINE), (PAUSE, FETCH)}
    assert_adds_up(paths)
    assert "events remain for" in overflowing().prftrace("slow", "-m", "pause").stdout


def test_calls_under_the_threshold_are_not_taken_for_self_time():
    run = record("pause", 60, 1000, threshold="50ms")
    assert calls(tree(run, "--method", "pause"))[PAUSE, REPEAT, LINE] == 1000
    paths = tree(run, "--method", "pause", "--from", "0")
    most = run.json("report")["overhead"]["probes_ns"]
    assert paths[(PAUSE,)]["self_ns"] == pytest.approx(run.methods()[PAUSE]["self_ns"], abs=most)
    assert any(path[-1] == "(short calls)" for path in paths)
    assert run.methods("--from", "0")["(short calls)"]["self_ns"] > 0
    assert_adds_up(paths)


def test_slow_ranks_the_outermost_calls():
    run = requests()
    roots = [row for row in run.json("slow", "-n", "3", "--id", "entry")["calls"] if row["depth"] == 0]
    assert [(row["rank"], row["method"]) for row in roots] == [(1, REQUEST), (2, REQUEST), (3, REQUEST)]
    inside, outside = (
        sorted(run.readings[f"request-{side}"], reverse=True) for side in ("inside", "outside")
    )
    for row, least, most in zip(roots, inside, outside):
        assert least[WALL] <= row["duration_ns"] <= most[WALL]
        assert 0.9 * row["duration_ns"] < row["total_ns"] < row["duration_ns"]
    assert run.json("slow", "-n", "1")["calls"][0]["duration_ns"] >= roots[0]["duration_ns"]


def test_slow_gives_each_call_its_own_tree_in_the_order_of_the_calls():
    run = requests()
    rows = run.json("slow", "-n", "0", "--method", "request")["calls"]
    trees = [by_path(row for row in rows if row["rank"] == rank) for rank in range(1, 16)]
    trees.sort(key=lambda paths: paths[(REQUEST,)]["start"])
    for number, (paths, slept) in enumerate(zip(trees, run.readings["fetch-inside"]), 1):
        assert [path[1] for path in paths if len(path) == 2] == [FETCH, NAP, COMPUTE, DESCEND, LINE, GUARD]
        assert paths[REQUEST, LINE]["calls"] == 20
        assert paths[REQUEST, FETCH]["total_ns"] >= slept[WALL]
        assert paths[(REQUEST,)]["thread"] == ("main" if number <= 10 else "worker-1")
        assert paths[(REQUEST,)]["exception"] == (
            "java.lang.UnsupportedOperationException" if number in (5, 10) else None
        )
        assert_adds_up(paths)


def test_slow_folds_repeats_and_shows_self_time():
    heading, title, *lines = (
        requests().prftrace("slow", "-n", "1", "-m", "request", "--min", "0").stdout.splitlines()
    )
    assert heading.startswith("#1  ") and title.split()[:2] == ["TOTAL", "SELF"]
    assert sum(line.endswith(f"  {LINE} x20") for line in lines) == 1


def test_slow_takes_only_the_outermost_call_of_a_recursion():
    rows = requests().json("slow", "-n", "0", "--method", "descend")["calls"]
    assert [(row["depth"], row["calls"]) for row in rows if row["calls"]] == [(0, 5)] * 15


def routes(*arguments):
    rows = requests().json("errors", *arguments)["errors"]
    return [(row["count"], row["exception"], row["began_in"], row["stopped_by"]) for row in rows]


def test_errors_says_where_each_exception_began_and_what_stopped_it():
    stopped = ("java.lang.IllegalStateException", CHECK, GUARD)
    escaped = ("java.lang.UnsupportedOperationException", CHECK, None)
    assert routes() == routes("--from", "0") == [(5, *stopped), (2, *escaped)]
    assert routes("--thread", "worker-1") == [(2, *stopped)]
    assert routes("--method", "guard") == routes("-n", "1") == [(5, *stopped)]
    assert requests().prftrace("errors").stdout.splitlines()[2].endswith("(no traced method)")


def test_errors_says_when_there_are_none():
    result = overflowing().prftrace("errors")
    assert result.stdout == "" and "no exception" in result.stderr
