"""The arithmetic of the best estimate, its bounds, and damaged trees, on traces with chosen figures."""

import itertools
import resource

import harness
import pytest
from recordings import folded, record, saved
from written_trace import MS, PATH, STACK_FRAME, TALLY, WAITING, WrittenTrace


def short(name):
    return name.removeprefix("p.A.").removesuffix("()")


def stacks(run, *arguments):
    """Milliseconds by path."""
    times = {
        " ".join(map(short, path)): round(time / MS, 3) for path, time in folded(run, *arguments).items()
    }
    return {path: time for path, time in times.items() if time}


def column(run, key, *arguments):
    return {short(name): row[key] for name, row in run.methods(*arguments).items()}


def test_samples_share_out_the_measured_time(tmp_path):
    trace = WrittenTrace()
    trace.mute("m")
    trace.calls("p", 1, 400 * MS)
    trace.sampled("p", 11)
    trace.sampled("p ~m", 22)
    trace.sampled("p j.Map.get", 11)
    run = saved(trace, tmp_path)
    assert stacks(run) == {"p": 100, "p m": 200, "p j.Map.get": 100}
    assert column(run, "self_ns") == {"p": 200 * MS, "m": 200 * MS}
    assert [row["self_ns"] for row in run.json("tree")["nodes"]] == [200 * MS, 200 * MS, None]


def test_time_that_no_sample_met_is_no_cpu_time(tmp_path):
    trace = WrittenTrace()
    trace.calls("p", 1, 5000 * MS)
    trace.sampled("p", 100)
    (row,) = saved(trace, tmp_path).json("tree")["nodes"]
    assert (row["cpu_ns"], row["waiting_ns"]) == pytest.approx((1200 * MS, 3800 * MS))


@pytest.mark.parametrize("self_time, explained", [(1000, 30), (25, 25), (0.05, 0.05)])
def test_one_sample_is_not_blown_up(tmp_path, self_time, explained):
    trace = WrittenTrace()
    trace.mute("m")
    trace.calls("p", 1, int(self_time * MS))
    trace.sampled("p ~m j.Map.get", 1)
    run = saved(trace, tmp_path)
    assert stacks(run)["p m j.Map.get"] == explained == column(run, "total_ns")["m"] / MS
    assert "j.Map.get" not in run.prftrace("tree").stdout and column(run, "cpu_ns")["p"] is None


def test_a_timed_callee_is_shared_among_its_routes_with_its_unsampled_callees(tmp_path):
    trace = WrittenTrace()
    trace.mute("m")
    trace.calls("p", 1, 0)
    trace.calls("p t", 100, 400 * MS)
    for small in "abcd":
        trace.calls(f"p t {small}", 1, 2 * MS)
    trace.sampled("p ~m j.List.forEach t", 30)
    trace.sampled("p t", 10)
    run = saved(trace, tmp_path)
    times = stacks(run)
    assert (times["p m j.List.forEach t"], times["p t"], sum(times.values())) == (300, 100, 408)
    assert sum(time for path, time in times.items() if path.startswith("p m ")) == 306
    rows = [row for row in run.json("tree")["nodes"] if row["method"] == "p.A.t()"]
    assert [(row["depth"], row["calls"], "calls" in row["sampled"]) for row in rows] == [
        (2, 75, True),
        (1, 25, True),
    ]


def test_without_a_sample_a_timed_callee_takes_the_route_from_before_the_muting(tmp_path):
    trace = WrittenTrace()
    trace.mute("m")
    trace.calls("p", 1, 10 * MS)
    trace.calls("p m", 64, 0)
    trace.calls("p m t", 2, 1 * MS)
    trace.calls("p t", 8, 4 * MS)
    trace.sampled("p", 1)
    run = saved(trace, tmp_path)
    assert stacks(run) == {"p": 10, "p m t": 5}
    assert [(row["calls"], row["evidence"]) for row in run.json("tree")["nodes"][2:]] == [(10, "mixed")]


def test_a_muted_method_that_untraced_code_called_adds_its_samples(tmp_path):
    trace = WrittenTrace()
    trace.mute("m")
    trace.calls("m", 64, 1 * MS)
    trace.sampled("~m", 9)
    run = saved(trace, tmp_path)
    assert stacks(run) == {"m": 91} and column(run, "total_ns") == {"m": 91 * MS}


def test_samples_explain_the_rest_and_a_group_s_total_is_then_a_lower_bound(tmp_path):
    trace = WrittenTrace()
    trace.calls("p", 1, 10 * MS, rest=(500, 1000 * MS))
    trace.calls("q", 1, 10 * MS)
    trace.sampled("p lost deeper", 4)
    run = saved(trace, tmp_path)
    assert stacks(run) == {"p": 10, "q": 10, "p lost deeper": 80, "p (rest)": 920}
    assert "no room in the tree, with 920 ms of 1.02 s" in run.prftrace("tree").stderr
    assert run.rows("class")["p.A"]["lower_bounds"] == ["total_ns"]


def test_a_wait_inside_a_request_or_a_library_or_a_nap_is_not_idle(tmp_path):
    trace = WrittenTrace()
    for path, library in ("worker", ""), ("/orders handler", ""), ("client", "db.Pool.borrow"):
        trace.calls(path, 1, 100 * MS)
        trace.sampled(f"{path} {library} java.lang.Object.wait", 10, WAITING)
    trace.calls("napper", 1, 100 * MS)
    trace.sampled("napper java.util.concurrent.locks.LockSupport.parkNanos", 10, WAITING)
    run = saved(trace, tmp_path)
    assert column(run, "self_ns") == {
        "/orders": 0,
        "worker": 0,
        "handler": 100 * MS,
        "client": 100 * MS,
        "napper": 100 * MS,
    }
    assert column(run, "idle_ns")["worker"] == 100 * MS


def test_costs_and_pauses_leave_the_self_times(tmp_path):
    trace = WrittenTrace(call_cost=100, inner_cost=40)
    trace.calls("p", 1, 100 * MS + 40, paused=30 * MS, delay=32 * MS)
    trace.calls("p t", 100_000, 9 * MS)
    run = saved(trace, tmp_path)
    assert stacks(run) == {"p": 62, "p (JVM pause)": 30, "p t": 5}
    assert column(run, "total_ns") == {"p": 97 * MS, "t": 5 * MS}
    assert column(run, "self_ns") == {"p": 62 * MS, "t": 5 * MS}
    assert column(run, "mean_ns")["t"] == 50


def test_runs_are_merged_by_name_also_with_one_in_format_1(tmp_path):
    for number, first in enumerate("pq"):
        trace = WrittenTrace()
        trace.calls(first, 1, 10 * MS)
        trace.calls("r", 1, 20 * MS)
        trace.sampled("r j.Map.get", 2)
        run = saved(trace, tmp_path, str(number))
    assert stacks(run, "--all") == {"p": 10, "q": 10, "r j.Map.get": 40}
    fixture = harness.ROOT / "tests/fixtures/trace-format-1"
    (tmp_path / "prf-trace/old").symlink_to(fixture)
    assert stacks(run, "--all") == {"p": 10, "q": 10, "r j.Map.get": 40, **stacks(run, fixture)}


@pytest.mark.parametrize("before, after, status", [(2, 6, "uncertain"), (200, 600, "regression")])
def test_diff_trusts_a_sampled_time_as_far_as_its_samples_go(tmp_path, before, after, status):
    for name, samples in ("before", before), ("after", after):
        trace = WrittenTrace()
        trace.mute("m")
        trace.calls("p", 1, samples * 10 * MS)
        trace.sampled("p ~m", samples)
        run = saved(trace, tmp_path, name)
    arguments = "diff prf-trace/before prf-trace/after -m m --fail-over 10".split()
    (row,) = run.json(*arguments, status=int(status == "regression"))["methods"]
    assert row["status"] == status and "change_ns" in row["sampled"]


def test_a_lower_bound_over_the_limit_is_a_regression(tmp_path):
    before, after = WrittenTrace(), WrittenTrace()
    before.calls("m", 10, MS)
    after.calls("m", 4096, MS)
    after.mute("m")
    saved(before, tmp_path, "before")
    arguments = "diff prf-trace/before prf-trace/after --by calls --fail-over 10".split()
    (row,) = saved(after, tmp_path, "after").json(*arguments, status=1)["methods"]
    assert (row["status"], row["change"]) == ("regression", None)


@pytest.mark.parametrize(
    "parents",
    [{7: 8, 8: 7}, {7: 7}, {7: 99}, {2**32 - 1: 2**32 - 2}],
    ids=["cycle", "own", "missing", "huge"],
)
def test_a_node_without_a_way_to_the_root_keeps_its_time_and_is_damage(tmp_path, parents):
    trace = WrittenTrace()
    trace.calls("p", 1, 10 * MS)
    for node, parent in parents.items():
        trace.record(PATH, trace.key("lost"), node | parent << 32, 1, MS, *[0] * 7)
        trace.record(STACK_FRAME, 2**32 - 1, node | parent << 32, 1, 1, MS, *[0] * 4)
    trace.record(TALLY, 1234, 1, MS)
    run = saved(trace, tmp_path)
    assert sum(stacks(run).values()) == 11 + len(parents) and stacks(run)["p"] == 10
    assert all("is damaged" in run.prftrace(view).stderr for view in ("report", "tree", "html"))


def within_256_mb(run, *arguments):
    """A sanitized program reserves far more than it uses."""

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (256_000_000, 256_000_000))

    return run.prftrace(*arguments, preexec_fn=None if harness.IS_SANITIZED else limit)


def test_a_deep_stack_of_long_names_exports_within_bounds_and_keeps_its_time(tmp_path):
    trace = WrittenTrace()
    for depth in range(3000):
        trace.record(PATH, trace.key(f"m{depth}" + "x" * 500), depth + 2 | depth + 1 << 32, 1, MS, *[0] * 7)
    run = saved(trace, tmp_path)
    result = within_256_mb(run, "export", "--format", "folded", "-o", "out")
    assert "summed in their callers' (rest)" in result.stderr
    assert 10_000_000 < (tmp_path / "out").stat().st_size < 100_000_000
    with open(tmp_path / "out") as lines:
        assert sum(int(line.rpartition(" ")[2]) for line in lines) == 3000 * MS


def test_more_paths_than_a_tree_has_room_for(tmp_path):
    trace = WrittenTrace()
    for names in itertools.product(range(51), repeat=3):
        path = " ".join(f"{letter}{name}" + "x" * 300 for letter, name in zip("abc", names))
        trace.paths[trace.node(PATH, path)][:7] = 1, 500, 0, 0, 0, 1, 500
        if sum(names) % 2:  # That gives as many stack frames as a recorder keeps.
            trace.sampled(f"{path} j.Map.get", 1)
    run = saved(trace, tmp_path)
    for view in "report --group class", "html", "tree --min 0 -o out":
        said = within_256_mb(run, *view.split()).stderr
    assert "(rest) stands for" in said
    assert sum(row["total_ns"] for row in run.json("tree", "--depth", "1")["nodes"]) == 51**3 * 1000


@pytest.mark.parametrize("view", ["report --group class", "tree", "slow", "html"])
def test_a_different_stack_for_every_call_is_read_within_bounds(view):
    within_256_mb(record("scatter", 21, adaptive="false", sample="10ms"), *view.split(), "--from", "0")
