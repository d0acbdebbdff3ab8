"""Counts stay exact however many threads make the calls, and however many events are dropped."""

import pytest
from harness import default_jdk, dump
from runtime_harness import Application, branch_counts, counts

pytestmark = [pytest.mark.starts_first, pytest.mark.jvm_bound]

# Otherwise tens of megabytes of dead objects and of allocation buffers count as used.
EXACT_HEAP = "-XX:MarkSweepDeadRatio=0", "-XX:-UseTLAB"
HELD_BYTES, TABLE_BYTES = 200, 208


def events_of(expected):
    return 2 * sum(calls for calls, _ in expected.values())


def assert_every_event_is_kept_or_counted(app, expected):
    dumped = app.trace("dump").stdout.count("\n") - 1
    assert dumped + app.read("report")["events_dropped"] == events_of(expected)
    return dumped


def needs_virtual_threads(app):
    if app.jdk.version < 21:
        pytest.skip("no virtual threads")


def test_64_threads_through_many_wraps(app):
    app.run("Threads", "together", 64, 30_000, size="1m", adaptive="false", sample="off")

    expected = {**branch_counts(30_000, 64), "outer": (64, 0)}
    rows = app.rows()
    assert counts(rows) == expected
    assert sum(row["self_ns"] for row in rows.values()) == pytest.approx(rows["outer"]["total_ns"], rel=0.05)
    assert all(
        0 < row["p50_ns"] <= row["p99_ns"] <= row["max_ns"] <= row["total_ns"] for row in rows.values()
    )
    assert app.file.stat().st_size == 1 << 20
    # How much the tables and the lanes' last blocks take depends on how the threads overlapped. The slowest
    # calls keep an eighth and a block. The rest is full blocks, at least half of which is events of 6 bytes.
    rest = (1 << 20) - app.word(TABLE_BYTES) - app.word(HELD_BYTES) - (128 << 10) - (32 << 10)
    assert max(rest, 0) / 12 < assert_every_event_is_kept_or_counted(app, expected) < (1 << 20) / 6
    assert set(app.paths()) == {"outer", "outer/branch", "outer/branch/leaf", "outer/branch/fail"}
    assert [row["count"] for row in app.read("errors")["errors"]] == [64 * 300]


def test_the_oldest_events_go_first_and_views_say_so(app):
    app.run("Script", "spin 20", "branches 100000", "levels", size="256k", level="C")

    assert app.rows()["spin"]["max_ns"] >= 20_000_000
    assert "spin" in app.paths() and "spin" not in app.paths("--from", "0")
    assert "maintenance" in app.paths("--from", "0")
    dropped = app.read("report")["events_dropped"]
    for view in (
        ["tree", "--from", "0"],
        ["slow"],
        ["dump"],
        ["export", "--format", "folded", "--from", "0"],
        ["report", "--thread", "main"],
    ):
        said = app.trace(*view).stderr
        assert f"{dropped:,} events were dropped" in said and " remain" in said


def test_more_threads_than_there_is_room_for(app):
    app.run("Threads", "together", 600, 300, size="256k", adaptive="false", sample="off")

    expected = {**branch_counts(300, 600), "outer": (600, 0)}
    assert app.counts() == expected
    # After a gap, the smallest block cannot name three open calls, and their exits go unshown.
    unshown = events_of(expected) - len(dump(app.folder)) - app.read("report")["events_dropped"]
    assert 0 <= unshown <= 2 * 1024


def test_threads_that_override_their_id_are_kept_apart(app):
    app.run("Threads", "subclassed", 8, 1000)
    assert counts(app.paths()) == {
        **{"outer": (8, 0), "outer/branch": (8000, 0)},
        **{"outer/branch/leaf": (16_000, 0), "outer/branch/fail": (80, 80)},
    }


def test_20000_short_lived_threads(app):
    if app.jdk.version not in (8, default_jdk().version):
        pytest.skip("it is slow, and the lanes do not depend on the JDK")
    few, many = (
        int(app.run(*EXACT_HEAP, "Threads", "in-turn", threads, 1, dir=folder, sample="off").stdout)
        for threads, folder in ((100, "few"), (20_000, "prf-trace"))
    )

    assert app.counts() == branch_counts(1, 20_000)
    assert counts(app.paths()) == {"branch": (20_000, 0), "branch/leaf": (40_000, 0)}
    assert many - few < 20_000 * 100 and app.file.stat().st_size <= 4 << 20


@pytest.mark.parametrize("last_tier", [1, 4])
def test_100000_virtual_threads_wait_inside_traced_calls_on_one_carrier(app, program, last_tier):
    needs_virtual_threads(app)
    # If a waiting thread pinned the only carrier, the others would never arrive.
    one_carrier = [f"-Djdk.virtualThreadScheduler.{name}=1" for name in ("parallelism", "maxPoolSize")]
    # A waiting thread's stack is in the heap, and is three times as large before its code is compiled. So
    # both runs must compile at the same points, and not whenever a background thread gets to it.
    options = *one_carrier, *EXACT_HEAP, "-Xbatch", f"-XX:TieredStopAtLevel={last_tier}"
    (waiting, afterwards), (plain_waiting, plain_afterwards) = (
        map(int, each.run(*options, "Threads", "virtual", 100_000, 1, sample="off").stdout.split())
        for each in (app, Application(app.jdk, program("runtime"), app.folder))
    )

    assert waiting - plain_waiting < 115_000_000
    assert afterwards - plain_afterwards < 20_000_000
    assert counts(app.paths()) == {
        **dict.fromkeys(["outer", "outer/inner", "outer/branch"], (100_000, 0)),
        "outer/branch/leaf": (200_000, 0),
    }
    assert app.counts() == {**branch_counts(1, 100_000), "outer": (100_000, 0), "inner": (100_000, 0)}


def test_virtual_threads_pass_lanes_between_them(app):
    needs_virtual_threads(app)
    app.run("Threads", "virtual-in-turn", 5000, 200, size="1m", adaptive="false", sample="off")

    assert app.counts() == branch_counts(200, 5000)
    assert_every_event_is_kept_or_counted(app, branch_counts(200, 5000))
    assert set(app.paths()) == {"branch", "branch/leaf", "branch/fail"}


def test_virtual_threads_count_muted_calls(app):
    needs_virtual_threads(app)
    app.run("Threads", "virtual-in-turn", 5000, 200, adaptive="true")
    assert app.counts() == branch_counts(200, 5000) and app.read("report")["methods_muted"] > 0


@pytest.mark.parametrize("threads", [300, 10_000])
def test_virtual_threads_keep_their_own_calls_while_lanes_change_hands(app, threads):
    needs_virtual_threads(app)
    carriers = "-Djdk.virtualThreadScheduler.parallelism=4"
    app.run(carriers, "Threads", "virtual-yielding", threads, 1, adaptive="false")

    assert counts(app.paths()) == {
        **dict.fromkeys(["outer", "outer/inner", "outer/branch"], (10 * threads, 0)),
        "outer/branch/leaf": (20 * threads, 0),
    }
