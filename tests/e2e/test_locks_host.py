"""Lock probes leave the program as it was, and the profiler within its bounds."""

import json
import re

import locks
import pytest
from harness import DEBIAN_JARS, default_jdk, files_under, instrument, prfinstrument, prftrace, verify


@pytest.mark.parametrize("is_patched", [False, True], ids=["classes", "patch"])
@pytest.mark.jvm_bound
def test_the_program_behaves_as_before_and_is_compiled(jdk, tmp_path, is_patched):
    before = jdk.java("-cp", locks.plain(), "k.Behaviour", cwd=tmp_path).stdout
    assert "kept alive: 0" in before and "still interrupted: true" in before
    flags = "-XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput -XX:-DisplayVMOutput -XX:LogFile=vm.log".split()
    flags += ["-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,k.Behaviour$Hot::*"]
    flags += ["-Xbatch", "-XX:+PrintCompilation", *[locks.patch_flag(jdk), "-Xverify:all"] * is_patched]
    after = jdk.java(*flags, "-cp", locks.traced(), "k.Behaviour", cwd=tmp_path)
    assert (after.stdout, after.stderr) == (before, "")

    log = (tmp_path / "vm.log").read_text()
    for method in "blocks", "calls", "method", "staticMethod":
        tiers = set(re.findall(rf" (\d) +k\.Behaviour\$Hot::{method} ", log))
        assert tiers >= {"3", "4"}, method
    assert not re.findall(r".*(?:k\.Behaviour|java\.util\.concurrent).*(?:SKIPPED|not compilable).*", log)
    hot = locks.rows(tmp_path, "--lock", "Behaviour$Hot")
    assert sorted(row["acquisitions"] for row in hot) == [1, 39_800]


def extreme(jdk, folder, name, *flags):
    return jdk.java(*flags, "-cp", locks.traced(), "k.Extremes", name, cwd=folder)


@pytest.mark.parametrize("is_patched", [False, True], ids=["classes", "patch"])
def test_a_million_short_lived_locks_fit_a_small_trace_and_heap(tmp_path, is_patched):
    flags = "-Dprf.size=256k", "-Xmx16m", *[locks.patch_flag(default_jdk())] * is_patched
    assert extreme(default_jdk(), tmp_path, "million", *flags).stderr == ""
    assert sum(map(len, files_under(tmp_path).values())) <= 256 << 10
    rows = locks.rows(tmp_path, "--lock", "k.Extremes.million*")
    assert sum(row["hold_count"] for row in rows) == 1_000_000 and not any(row["open_holds"] for row in rows)
    assert {row["lock"] for row in rows if row["hold_count"] > 1} == {"AQS@*", "MON@*"}
    (late,) = locks.rows(tmp_path, "--lock", "k.Extremes.late*")
    assert late["contentions"][0]["holders"][0]["thread"] == "main" and "*" not in late["lock"]


def test_a_hot_lock_stands_out_of_a_flood_and_no_contention_is_lost(tmp_path):
    extreme(default_jdk(), tmp_path, "flood", "-Dprf.size=4m", "-Dprf.locks.all.stacks=true")
    rows = locks.rows(tmp_path)
    assert sum(row["contention_count"] for row in rows) == sum(row["failed"] for row in rows) == 4000
    pool, hot = rows[:2]
    assert (
        pool["lock"] == "AQS@*" and re.fullmatch(r"AQS@\d+", hot["lock"]) and hot["contention_count"] >= 900
    )
    (stack,) = hot["contentions"]
    assert stack["stack"][0].startswith("k.Extremes.lambda$flood")
    assert [thread["thread"] for thread in stack["waiters"]] == ["(other)"]
    assert stack["holders"][0]["site"].startswith("k.Extremes.flood()")
    waiters = locks.document(tmp_path, "--group", "waiter")["threads"]
    assert sum(row["contention_count"] for row in waiters) == 4000 and len(waiters) > 100


def test_both_sides_of_a_lock_leave_their_pool_together(tmp_path):
    extreme(default_jdk(), tmp_path, "sides")
    rows = locks.rows(tmp_path, "--lock", locks.rows(tmp_path)[0]["lock"])
    assert [(row["kind"], row["hold_count"]) for row in rows] == [("read", 1), ("write", 2)]
    assert sum(row["hold_count"] for row in locks.rows(tmp_path)) == 102


def test_a_deadlock_shows_as_blocked_threads(jdk, tmp_path):
    extreme(jdk, tmp_path, "deadlock")
    assert "2 threads are still blocked" in prftrace("locks", cwd=tmp_path).stderr
    stacks = json.loads(prftrace("slow", "--unfinished", "--format", "json", cwd=tmp_path).stdout)["calls"]
    assert {call["thread"]: re.sub(r"\d+", "n", call["method"]) for call in stacks} == {
        "left": "blocked on MON@n java.lang.Object",
        "right": "blocked on AQS@n java.util.concurrent.locks.ReentrantLock",
    }


def test_a_stack_overflow_leaves_no_monitor_held_or_blamed(jdk, tmp_path):
    result = extreme(jdk, tmp_path, "overflow", "-Xss256k")
    assert (result.stdout, result.stderr) == ("done\n", "")
    rows = locks.rows(tmp_path)
    assert [row["hold_count"] for row in rows] == [60, 60]
    # Only if the machine pauses a thread for a millisecond is a lost hold taken for the cause.
    assert all(row["contention_ns"] >= row["contention_count"] * 1e6 for row in rows)


def test_nothing_is_recorded_at_level_off(tmp_path):
    default_jdk().java("-Dprf.level=off", "-cp", locks.traced(), "k.Shop", cwd=tmp_path)
    assert locks.rows(tmp_path) == []


def test_a_second_rewriting_adds_nothing(tmp_path):
    instrument(locks.traced(), tmp_path / "again", locks.SHOP_RULES, "--locks", "--strict")
    # The list of written files names each output's own input.
    again, once = ({**files_under(out), ".prf-written": b""} for out in (tmp_path / "again", locks.traced()))
    assert again == once
    refused = instrument(locks.traced(), tmp_path / "other", locks.SHOP_RULES, status=1)
    assert "already instrumented with a different plan" in refused.stderr


def test_an_input_without_locks_is_named(hello_jar, tmp_path):
    assert (
        "found no lock or monitor"
        in prfinstrument(hello_jar, tmp_path / "out.jar", "--locks", status=1).stderr
    )


def test_every_class_still_verifies(program, tmp_path, jdk):
    pairs = [
        (DEBIAN_JARS / f"{name}.jar", tmp_path / f"{name}.jar")
        for name in ("guava", "org.apache.felix.framework")
    ]
    for before, after in pairs:
        assert "not traced" not in prfinstrument(before, after, "--locks", "--strict").stderr
    linked, changes = verify(jdk, program("verifier"), pairs)
    assert changes == [] and linked >= 2200
