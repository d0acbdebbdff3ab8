"""What the views make of a real JVM's muted methods, stack samples and pauses."""

import collections
import csv
import io
import re
import subprocess
import time

import harness
import pytest
from recordings import FETCH, LINE, PAUSE, REPEAT, WALL
from recordings import Recording, folded, muting, record, traced_jar, waits

OUTER, HOT, RARE = "views.Mix.outer()", "views.Mix.hot(int)", "views.Mix.rare()"
AWAIT = "views.Mix.awaitJob(java.util.concurrent.BlockingQueue)"
WAITS, BUSY, RECEIVE = "views.Mix.waits()", "views.Mix.busy()", "views.Mix.receive(java.net.Socket)"
YOURKIT_DEFAULTS = """\
java.io.RandomAccessFile readBytes ([BII)I
java.io.RandomAccessFile read ()I
java.io.RandomAccessFile write (I)V
java.io.RandomAccessFile writeBytes ([BII)V
java.net.SocketInputStream socketRead0 (Ljava/io/FileDescriptor;[BIII)I
java.net.SocketOutputStream socketWrite0 (Ljava/io/FileDescriptor;[BII)V
"""


def rounds(run):
    """Each has 20,000 calls of hot(), of which 20 fail."""
    return len(run.readings["round"])


def rares(run):
    """The further calls of hot(), which call rare()."""
    return len(run.readings["rare"])


def hot_calls(run):
    return 20_000 * rounds(run) + rares(run)


def reading(run, name):
    """Samples are few on a busy machine, and stand for no pause. One that meets the loop around hot() moves
    the same time from "hot" to "own", so both have one margin."""
    wall, hot = (run.readings[each][0][WALL] for each in (name, "hot"))
    return pytest.approx(wall, abs=0.3 * hot + run.json("report")["overhead"]["paused_ns"])


def test_a_muted_method_has_sampled_times_and_lower_bounds_but_no_latencies():
    run = muting()
    hot = run.methods()[HOT]
    assert hot["total_ns"] == reading(run, "hot")
    assert (hot["muted"], hot["evidence"], hot["lower_bounds"]) == (True, "mixed", ["calls", "errors"])
    assert {"total_ns", "self_ns"} <= set(hot["sampled"]) and 0 < hot["calls"] < hot_calls(run)
    assert [hot[f"{name}_ns"] for name in ("mean", "p50", "p95", "p99", "max")] == [None] * 5
    result = run.prftrace("report", "-m", "hot")
    assert re.match(r" *~\S+ m?s +~.* >=[\d,]+ +>=\d+( +-){5} ", result.stdout.splitlines()[1])
    assert "were muted" in result.stderr
    (row,) = csv.DictReader(io.StringIO(run.prftrace("report", "-m", "hot", "--format", "csv").stdout))
    assert (row["evidence"], row["lower_bounds"]) == ("mixed", "calls errors")


def test_a_caller_s_self_time_leaves_out_its_muted_callees():
    run = muting()
    rows = {row["method"]: row for row in run.json("tree", "-m", "outer", "--depth", "1")["nodes"]}
    methods = run.methods()
    for outer in methods[OUTER], rows[OUTER]:
        assert outer["self_ns"] == reading(run, "own") and outer["calls"] == 1
        assert "self_ns" in outer["sampled"] and "total_ns" not in outer["sampled"]
    paused = sum(time for path, time in folded(run, "-m", "outer").items() if path[-1] == "(JVM pause)")
    selves = sum(methods[method]["self_ns"] for method in (OUTER, HOT, RARE))
    assert selves + paused == pytest.approx(methods[OUTER]["total_ns"], rel=0.001)


def test_a_timed_callee_counts_for_its_muted_caller():
    run = muting()
    stacks = folded(run, "-m", "outer")
    assert sum(stacks.values()) == run.methods()[OUTER]["total_ns"]
    assert sum(time for path, time in stacks.items() if HOT in path) == reading(run, "hot")
    rare = collections.Counter()
    for path, self_time in stacks.items():
        rare[path[:3]] += self_time * (RARE in path)
    assert rare[OUTER, HOT, RARE] > 0.7 * run.methods()[RARE]["self_ns"]
    callers = run.json("tree", "--callers", "rare")["nodes"]
    assert [row["method"] for row in callers[:3]] == [RARE, HOT, OUTER] and callers[0]["calls"] == rares(run)
    assert not callers[1]["lower_bounds"]
    assert all(row["lower_bounds"] for row in run.json("tree", "--callers", "hot")["nodes"])
    assert run.json("tree", "-m", "hot")["nodes"][0]["total_ns"] == reading(run, "hot")


def test_without_samples_a_muted_method_s_times_are_lower_bounds_too():
    run = muting()
    methods = run.methods("--no-samples")
    assert set(methods[HOT]["lower_bounds"]) == {"total_ns", "self_ns", "calls", "errors"}
    assert methods[OUTER]["self_ns"] > run.methods()[OUTER]["self_ns"] and not methods[OUTER]["sampled"]
    assert {row["evidence"] for row in run.json("tree", "--no-samples")["nodes"]} == {"timed"}


def test_counts_are_exact_under_adaptive_true():
    run = muting(adaptive="true")
    hot = run.methods()[HOT]
    assert (hot["calls"], hot["errors"]) == (hot_calls(run), 20 * rounds(run))
    assert hot["muted"] and not hot["lower_bounds"]
    assert hot["total_ns"] == reading(run, "hot")
    errors = run.json("errors")
    assert [(row["count"], row["lower_bounds"]) for row in errors["errors"]] == [(hot["errors"], [])]
    assert not errors["notes"]


def test_errors_says_when_its_counts_are_lower_bounds():
    assert "counts are lower bounds" in muting().prftrace("errors").stderr


def test_diff_does_not_compare_a_lower_bound():
    counted = muting(adaptive="true")
    result = counted.prftrace("diff", muting().folder / "prf-trace", "prf-trace", "--by", "calls")
    assert "only a lower bound" in result.stderr
    assert re.search(rf">=[\d,]+ +{hot_calls(counted):,} +- +- .*{re.escape(HOT)}", result.stdout)


def test_the_overhead_is_stated_and_taken_out():
    run = record("pause", 1, 200_000)
    document = run.json("report")
    overhead = document["overhead"]
    assert overhead["timed_calls"] == 200_004 and overhead["probes_ns"] > 200_000 * overhead["call_ns"] > 0
    assert any(note.startswith("timing 200,004 calls cost all threads about") for note in document["notes"])
    measured = run.json("slow", "-n", "1", "-m", "pause")["calls"][0]["duration_ns"]
    # The calls may have run faster than the cost was measured, and no more comes out than they took.
    assert measured - run.methods()[PAUSE]["total_ns"] > min(200_000 * overhead["call_ns"], measured) / 2


def test_idle_waiting_does_not_lead_but_a_sleep_and_a_read_stay_self_time(jdk):
    methods = waits(jdk=jdk).methods("--sort", "self")
    leaders = [method for method in methods if method in (FETCH, BUSY, RECEIVE, AWAIT)]
    assert leaders[-1] == AWAIT and methods[AWAIT]["total_ns"] > methods[BUSY]["total_ns"]
    assert methods[AWAIT]["idle_ns"] > 4 * methods[AWAIT]["self_ns"]
    assert [methods[method]["idle_ns"] for method in (FETCH, BUSY, RECEIVE)] == [None] * 3


def test_samples_tell_cpu_time_from_waiting_and_name_the_state(jdk):
    run = waits(jdk=jdk)
    methods = run.methods()
    states = {method: methods[method]["state"] for method in (FETCH, BUSY, RECEIVE, AWAIT)}
    assert states == {FETCH: "waiting", BUSY: "running", RECEIVE: "io", AWAIT: "idle"}
    assert methods[BUSY]["cpu_ns"] > 0.6 * methods[BUSY]["self_ns"] and "cpu_ns" in methods[BUSY]["sampled"]
    assert methods[FETCH]["waiting_ns"] > 0.8 * methods[FETCH]["self_ns"]
    assert re.search(r"\n *~.* java\.lang\.Thread\.sleep\w*  \[waiting\]\n", run.prftrace("tree").stdout)


def test_a_thread_or_a_period_has_its_own_samples():
    def frames(*arguments):
        return {path[-1] for path in folded(waits(), *arguments)}

    assert any(frame.endswith(".park") for frame in frames("--thread", "worker"))
    assert "views.Watch.spin" in frames("--thread", "main") - frames("--thread", "worker")
    assert waits().methods("--thread", "worker")[AWAIT]["state"] == "idle"
    start = waits().json("slow", "-m", "receive")["calls"][0]["start"]
    assert waits().methods("--to", start)[BUSY]["samples"] > 0
    # A sample bears the time at which it was written down, which may be after the call that it met.
    later = waits().json("slow", "-m", "awaitJob")["calls"][0]["start"]
    assert frames("--from", later) and "views.Watch.spin" not in frames("--from", later)
    assert muting().methods("--from", "0")[HOT]["total_ns"] == reading(muting(), "hot")


def test_text_shortens_chains_of_untraced_frames():
    short, whole = (waits().prftrace("tree", "-m", "awaitJob", *more).stdout for more in ([], ["--min", "0"]))
    assert "LinkedBlockingQueue.take" in short and re.search(r"\.\.\. \S+\.park  \[idle\]", short)
    assert "ConditionObject.await" in whole and "ConditionObject.await" not in short


def test_an_untraced_frame_can_be_selected():
    callers = [row["method"] for row in waits().json("tree", "--callers", "Watch.spin")["nodes"]]
    assert callers == ["views.Watch.spin", BUSY, WAITS]
    (row,) = waits().methods("-m", "Watch.spin").values()
    assert (
        row["total_ns"] == pytest.approx(waits().methods()[BUSY]["self_ns"], rel=0.3) and row["calls"] is None
    )


@pytest.mark.parametrize(
    "content, charged",
    [
        (None, {RECEIVE}),
        (YOURKIT_DEFAULTS, {RECEIVE}),
        ("java.lang.Thread sleep* (J)V", {FETCH}),
        ("", set()),
    ],
    ids=["no file", "defaults", "a frame", "empty"],
)
def test_a_wall_time_list_applies_to_samples(jdk, tmp_path, content, charged):
    (tmp_path / "list").write_text(content or "")
    option = () if content is None else ("--walltime", tmp_path / "list")
    for command, rows in ("report", "methods"), ("tree", "nodes"):
        document = waits(jdk=jdk).json(command, *option)
        methods = {row["method"]: row for row in document[rows]}
        shares = {each: methods[each]["charged_ns"] / methods[each]["self_ns"] for each in (FETCH, RECEIVE)}
        assert {method for method, share in shares.items() if share > 0.5} == charged
        assert not any("names no method" in note for note in document["notes"])


def test_a_pause_is_a_row_and_no_method_s_self_time():
    run = record("collections", sample="10ms")
    document = run.json("report")
    rows = {row["method"]: row for row in document["methods"]}
    collect, pause = rows["views.Mix.collect()"], rows["(JVM pause)"]
    paused = document["overhead"]["paused_ns"]
    assert (pause["evidence"], pause["calls"]) == ("pause", None)
    assert paused >= pause["self_ns"] and collect["total_ns"] - collect["self_ns"] > paused / 2
    for source in (), ("--from", "0"):
        assert folded(run, "-m", "collect", *source)["views.Mix.collect()", "(JVM pause)"] > paused / 4
    assert "(JVM pause)" not in run.prftrace("report", "--no-samples").stdout


def test_the_tree_has_the_whole_run_after_a_kill(tmp_path):
    java = [harness.default_jdk().home / "bin/java", "-Dprf.size=256k", "-jar", traced_jar()]
    run = Recording(tmp_path, {})
    with subprocess.Popen([*java, "pause", "120000", "100000"], cwd=tmp_path) as process:
        try:
            while "Thread.sleep" not in run.prftrace("tree", status=None).stdout and process.poll() is None:
                time.sleep(0.05)
        finally:
            process.kill()
    document = run.json("tree", "-m", "pause")
    rows = {row["method"]: row for row in document["nodes"]}
    assert document["events_dropped"] and "java.lang.Thread.sleep" in rows
    counts = [(rows[each]["calls"], rows[each]["unfinished"]) for each in (PAUSE, REPEAT, LINE, FETCH)]
    assert counts == [(1, 1), (1, 0), (100_000, 0), (1, 1)]
    assert rows[PAUSE]["total_ns"] == run.methods()[PAUSE]["total_ns"]
