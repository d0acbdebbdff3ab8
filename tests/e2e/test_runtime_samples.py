"""The watcher's stack samples, and the whole-run tree of timed calls."""

import re
import time

import pytest
from runtime_harness import branch_counts, counts, wait_until

pytestmark = pytest.mark.jvm_bound


def by_name(app):
    return {row["method"]: row for row in app.read("report")["methods"]}


def play(app, scene):
    """Gives how long the scene lasted by its own clock, without the JVM's pauses and with them."""
    lasted = sum(map(int, app.run("Sampled", *scene.split(), sample="2ms").stdout.split()))
    return lasted - app.read("report")["overhead"]["paused_ns"], lasted


def spin_until_sampled(app, jvm, samples):
    def is_sampled():
        jvm.do("spin 100")
        return app.rows()["spin"]["samples"] >= samples

    wait_until(is_sampled)


@pytest.mark.parametrize("scene", ["overloads", "outermost"])
def test_samples_tell_muted_overloads_apart(app, scene):
    ran, lasted = play(app, scene)

    rows = by_name(app)
    one, three = (rows[f"app.Mixed.share(long{more})"] for more in ("", ",int"))
    assert "total_ns" in one["sampled"] and "calls" in three["lower_bounds"]
    assert 0.45 * ran < one["total_ns"] + three["total_ns"] < 1.15 * lasted
    # Each calls another method, so a sample under the wrong overload would make a call that there is not.
    nodes = app.read("tree")["nodes"]
    callees = {(a["method"], b["method"]) for a, b in zip(nodes, nodes[1:]) if b["depth"] > a["depth"]}
    assert {pair for pair in callees if ".share" in pair[0] and "app." in pair[1]} == {
        (one["method"], "app.Mixed.churn(long)"),
        (three["method"], "app.Mixed.thrice(long)"),
    }
    assert [node["method"] for node in nodes].count("app.Mixed.churn(long)") == 2


@pytest.mark.parametrize("scene", ["outermost-later 0", "outermost-later 1000", "virtual-outermost"])
def test_a_muted_method_is_sampled_wherever_untraced_code_calls_it(app, scene):
    if "virtual" in scene and app.jdk.version < 21:
        pytest.skip("virtual threads need Java 21")
    ran, lasted = play(app, scene)
    assert ran / 3 < app.rows()["churn"]["total_ns"] < 1.5 * lasted


def test_a_muted_outermost_method_that_turns_slow_shows_that(app):
    ran, _ = play(app, "outermost-sleeps")
    assert app.rows()["inner"]["total_ns"] > 0.4 * ran


def test_samples_tell_what_a_thread_waits_for(app):
    app.run("Sampled", "states")
    rows = app.rows()
    assert [rows[name]["state"] for name in ("block", "sleep", "accept")] in (
        ["blocked", "waiting", "io"],
        ["blocked", "waiting", "idle"],
    )


def test_a_virtual_thread_is_sampled(app):
    if app.jdk.version < 21:
        pytest.skip("virtual threads need Java 21")
    app.run("Sampled", "virtual", sample="2ms")
    assert app.rows()["outer"]["samples"] > 10


def test_hundreds_of_waiting_threads_cost_little_and_hide_none_that_works(app):
    app.run("Sampled", "crowd")

    rows, overhead = app.rows(), app.read("report")["overhead"]
    assert rows["outer"]["samples"] >= 5 and rows["sleep"]["samples"] >= 5
    every_thread_at_every_interval = 300 * rows["sleep"]["max_ns"] / 10e6
    assert overhead["samples"] < every_thread_at_every_interval / 3


def test_a_crowd_is_sampled_in_one_stop_unless_that_would_run_its_code(app):
    def stops(scene):
        log = "-XX:+PrintSafepointStatistics" if app.jdk.version == 8 else "-Xlog:safepoint"
        output = app.run(log, "-XX:ActiveProcessorCount=2", "Sampled", scene).stdout
        assert "asked" not in output
        return len(re.findall(r'ThreadDump"| ThreadDump +\[', output))

    assert 0 < 2 * stops("busy-crowd") < app.rows()["spin"]["samples"]
    stops("hashed-crowd")
    assert app.rows()["spin"]["samples"] > 0


def test_nothing_is_sampled_when_off_or_on_a_thread_that_overrides_the_means(app):
    assert app.run("Sampled", "overridden").stdout == ""
    assert app.run("Script", "spin 100", "watchers", sample="off").stdout == "0\n"
    assert app.read("report")["overhead"]["samples"] == 0


def test_samples_count_under_a_call_that_began_while_the_level_was_off(app):
    with app.start(level="off") as jvm:
        jvm.do("call")
        app.trace("set", "level=A")
        spin_until_sampled(app, jvm, 1)
    assert [row["samples"] > 0 for path, row in app.paths().items() if path.endswith("spin")] == [True]


def test_the_watcher_ends_when_idle_and_starts_again(app):
    with app.start() as jvm:
        jvm.do("call")
        assert jvm.ask("watchers") == "1\n"
        jvm.do("return", "await-no-watcher")
        spin_until_sampled(app, jvm, 3)
        assert jvm.finish() == ""


def test_a_collection_is_a_pause_and_no_self_time(app):
    # A stall of the machine is a pause too, which the program cannot measure. So the best of three counts.
    for _ in range(3):
        paused = int(app.run("-Xmx512m", "Sampled", "pauses").stdout)
        nodes = app.read("tree", "--method", "outer")["nodes"]
        found = sum(node["total_ns"] for node in nodes if node["method"] == "(JVM pause)") / paused
        left = app.rows()["collect"]["self_ns"] / paused
        if 0.6 < found < 1.2 and left < 0.4:
            break
    assert 0.6 < found < 1.2 and left < 0.4


def test_a_stopped_process_is_a_pause(app):
    def overhead():
        return app.read("report")["overhead"]

    with app.start() as jvm:
        jvm.do("call", "churn")
        wait_until(lambda: overhead()["samples"] > 0)
        start, before = time.monotonic_ns(), overhead()["paused_ns"]
        with jvm.stopped():
            time.sleep(0.8)
        wait_until(lambda: overhead()["paused_ns"] - before > 0.7e9)
        jvm.do("spin 50")
        assert overhead()["paused_ns"] - before < 1.5 * (time.monotonic_ns() - start)


def test_the_tree_covers_the_whole_run_after_wrapping_and_a_kill(app):
    with app.start(size="256k") as jvm:
        jvm.do("call", "branches 100000")
        jvm.process.kill()
        jvm.process.wait()

    tree, each = app.paths("--no-samples"), branch_counts(100_000)
    assert app.read("report")["events_dropped"] > 0
    assert counts(tree) == {
        **{"outer": (1, 0), "outer/branch": each["branch"]},
        **{"outer/branch/leaf": each["leaf"], "outer/branch/fail": each["fail"]},
    }
