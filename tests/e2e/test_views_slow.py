"""The slowest calls: that they outlive the events, and what samples and pauses say about them."""

import collections
import csv
import resource
import struct
from operator import itemgetter

import pytest
from harness import IS_SANITIZED, compile_sources, default_jdk, instrument
from runtime_harness import Application, short

MS = 1_000_000


@pytest.fixture(scope="module")
def traced(program, tmp_path_factory):
    out = tmp_path_factory.mktemp("singles") / "out"
    instrument(program("singles"), out, "s.Jobs,jobs,false")
    return out


@pytest.fixture
def jobs(jdk, traced, tmp_path):
    return Application(jdk, traced, tmp_path)


def start(jobs, **properties):
    return jobs.start(main="s.Main", adaptive="false", **properties)


def slowest(jobs, *arguments):
    """For each call, its rows by path, such as nap/rest."""
    calls, stack = {}, []
    for row in jobs.read("slow", *arguments)["calls"]:
        stack[row["depth"] :] = [short(row["method"])]
        calls.setdefault(row["rank"], {})["/".join(stack)] = row
    return list(calls.values())


def paused(call, path):
    return call.get(f"{path}/(JVM pause)", {"total_ns": 0})["total_ns"]


def test_the_five_slowest_outlive_the_events_and_a_kill(jobs):
    durations = []
    with start(jobs, size="4m") as jvm:
        for millis in 100, 260, 140, 120, 220, 180, 300:
            jvm.do(f"nap {millis}")
            latest = max(
                (call["nap"] for call in slowest(jobs, "-m", "nap", "-n", 0)), key=itemgetter("start")
            )
            assert latest["duration_ns"] >= millis * MS
            durations.append(latest["duration_ns"])
            jvm.do("flood 400000")
        jvm.do("flood 1000000")
        live = slowest(jobs, "-m", "nap", "-n", 0)
    for calls in live, slowest(jobs, "-m", "nap", "-n", 0):
        # The two that were displaced have given their blocks back.
        assert [call["nap"]["duration_ns"] for call in calls] == sorted(durations, reverse=True)[:5]
        for call in calls:
            assert (call["nap"]["whole"], call["nap"]["thread"]) == (True, "main")
            assert call["nap/ticks/tick"]["calls"] == 3
            assert call["nap/rest/sleep/sleep"]["state"] == "waiting"

    # The other views see one period, and every event once.
    totals = jobs.read("report")
    dumped = jobs.trace("dump").stdout
    assert ".nap(" not in dumped and list(jobs.rows("--from", 0)) == ["tick"]
    assert dumped.count("\n") - 1 + totals["events_dropped"] == 2 * sum(
        row["calls"] for row in totals["methods"]
    )


@pytest.mark.parametrize("ticks", [40_000, 2_000_000])
def test_a_call_that_is_too_long_to_keep_whole_says_so(jobs, ticks):
    with start(jobs, size="1m") as jvm:
        jvm.do(f"long {ticks}")
        duration = slowest(jobs, "-m", "ticks")[0]["ticks"]["duration_ns"]
        jvm.do("flood 500000")
        assert jvm.finish() == ""
    (call,) = slowest(jobs, "-m", "ticks")
    assert (call["ticks"]["duration_ns"], call["ticks"]["calls"]) == (duration, 1)
    assert not call["ticks"]["whole"] and call.get("ticks/tick", {"calls": 0})["calls"] < ticks
    assert "; events remain for " in jobs.trace("slow", "-m", "ticks").stdout
    assert jobs.rows("--from", 0)["tick"]["calls"] > 40_000


def test_samples_explain_a_large_self_time(jobs):
    with start(jobs) as jvm:
        jvm.do("nap 100", "mixed 400")
        assert jvm.finish() == ""
    (mixed,), (nap,) = (slowest(jobs, "-m", method) for method in ("mixed", "nap"))
    states = {"compute": "running", "rest": "waiting", "queue/enter": "blocked", "listen": "io"}
    assert {name: mixed[f"mixed/{name}"]["state"] for name in states} == states
    for path in "compute/spin", "rest/sleep":
        frame, caller = mixed[f"mixed/{path}"], mixed[f"mixed/{path.split('/')[0]}"]
        assert "total_ns" in frame["sampled"] and frame["calls"] is None
        assert 0.75 * caller["self_ns"] < frame["total_ns"] <= caller["self_ns"]
        assert (
            caller["self_ns"] + paused(mixed, f"mixed/{path.split('/')[0]}") == caller["total_ns"] >= 399 * MS
        )
    assert not [path for path in nap if "spin" in path]
    # Two samples are at least half the interval apart.
    assert nap["nap/rest/sleep"]["samples"] <= nap["nap"]["duration_ns"] / (5 * MS) + 1
    text = jobs.trace("slow", "-m", "mixed").stdout
    for method, state in ("Thread.sleep", "waiting"), ("Jobs.enter", "blocked"):
        assert any(method in line and f"[{state}]" in line for line in text.splitlines()), text


def test_the_probes_cost_comes_out_of_the_rows(jobs):
    with start(jobs, sample="off") as jvm:
        jvm.do("long 1000000")
        assert jvm.finish() == ""
    (call,) = slowest(jobs)
    (cost,) = struct.unpack_from("<Q", jobs.file.read_bytes(), 64)
    assert call["ticks/tick"]["calls"] == 1_000_000
    duration, total = (call["ticks"][key] / 1_000_000 for key in ("duration_ns", "total_ns"))
    # The calls may have run faster than the cost was measured, and no more comes out than they took.
    assert min(cost, duration) / 2 < duration - total <= cost + 1


def test_a_pause_is_no_method_s_self_time(jobs):
    with jobs.start("-Xmn400m", main="s.Main") as jvm:
        jvm.do("collect 6000000", "stalls 5")
        assert jvm.finish() == ""
    (call,) = slowest(jobs, "-m", "stalls")
    stall, pause = call["stalls/stall"], paused(call, "stalls/stall")
    assert stall["total_ns"] > 5 * 30 * MS
    assert pause > 0.6 * stall["total_ns"] and stall["self_ns"] < 0.4 * stall["total_ns"]
    # The machine may stand still during a rest too, or the sampler note one pause late.
    assert paused(call, "stalls/rest") < pause / 2


def test_any_number_of_calls_is_listed_once_each_in_bounded_memory(tmp_path):
    """The naps come first and have small trees, so the next batch is too large and is built again. The
    calls of a9 are more than a page."""
    forks = "".join(
        f"static void {side}{n}() {{ a{n + 1}(); b{n + 1}(); }}" for n in range(9) for side in "ab"
    )
    sources = {
        "m/Main": """package m; public class Main { public static void main(String[] x) throws Exception {
            for (int i = 0; i < 100; i++) Jobs.nap();
            for (int i = 0; i < 600; i++) Jobs.a0();
            for (int i = 0; i < 66000; i++) Jobs.a9(); } }""",
        "m/Jobs": f"""package m; class Jobs {{ {forks} static void a9() {{}} static void b9() {{}}
            static void nap() throws Exception {{ Thread.sleep(2); }} }}""",
    }
    instrument(compile_sources(tmp_path, sources), tmp_path / "out", "m.Jobs,jobs,false")
    application = Application(default_jdk(), tmp_path / "out", tmp_path)
    application.run("m.Main", adaptive="false", sample="off")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (128_000_000, 128_000_000))

    arguments = "slow -n 0 --depth 2 --format csv".split()
    text = application.trace(*arguments, preexec_fn=None if IS_SANITIZED else limit).stdout
    rows = list(csv.DictReader(text.splitlines()))
    counts = collections.Counter((short(row["method"]), row["calls"]) for row in rows)
    assert counts == {("nap", "1"): 100, ("a9", "1"): 66000} | {
        (name, "1"): 600 for name in ("a0", "a1", "b1")
    }
    roots = [row for row in rows if row["depth"] == "0"]
    assert [int(row["rank"]) for row in roots] == list(range(1, 66701))
    durations = [int(row["duration_ns"]) for row in roots]
    assert durations == sorted(durations, reverse=True)
