"""Uses of locks that are easy to count wrongly."""

import subprocess

import locks
import pytest
from harness import calls, default_jdk, prftrace

pytestmark = pytest.mark.jvm_bound


@pytest.fixture
def printed():
    """The times that the program of `corner` measured itself."""
    return []


@pytest.fixture(params=[False, True], ids=["classes", "patch"])
def corner(request, tmp_path, printed):
    """Runs a method of k.Corners, and gives the rows of the locks that the program made."""

    def run_corner(name, *flags):
        patch = [locks.patch_flag(default_jdk())] * request.param
        command = *flags, *patch, "-cp", locks.traced(), "k.Corners", name
        result = default_jdk().java(*command, cwd=tmp_path)
        assert result.stderr == ""
        printed.extend(map(int, result.stdout.split()))
        return locks.rows(tmp_path, "--lock", f"k.Corners.{name}*")

    return run_corner


def total(rows, member):
    return sum(row[member] for row in rows)


def test_an_overload_or_an_own_interface_hides_no_acquisition(corner):
    (row,) = corner("disguised")
    assert (row["hold_count"], row["acquisitions"], row["open_holds"]) == (2, 2, 0)


def test_an_override_that_calls_another_overload_counts_once(corner):
    (row,) = corner("passedOn")
    assert (row["hold_count"], row["failed"]) == (1, 1)


def test_a_wait_is_no_hold_of_the_wrappers_either(corner, printed):
    rows = corner("forwarded")
    assert [row["hold_count"] for row in rows] == [1, 1, 1]
    assert max(row["hold_ns"] for row in rows) <= printed[0] - 500e6 and total(rows, "wait_ns") >= 500e6


def test_brief_contention_inside_a_custom_lock_does_not_hide_its_own(corner, printed):
    times = {row["kind"]: row["contention_ns"] for row in corner("builtOnMonitor")}
    assert times["custom"] >= 270e6 and 20e6 <= times["monitor"] < printed[0] + 250e6


def test_the_holder_is_the_longest_and_not_the_latest(corner, printed):
    (row,) = corner("longerHolder")
    (stack,) = (stack for stack in row["contentions"] if stack["waiters"][0]["thread"] == "holds-0")
    (holder,) = stack["holders"]
    # A stall of the machine may make the later hold the longer one.
    assert dict(zip(["holds-220", "holds-70"], printed))[holder["thread"]] > 0.9 * max(printed)


def test_readers_are_not_blocked_by_a_writer_whose_release_was_not_seen(corner, tmp_path):
    (row,) = (row for row in corner("unseenRelease") if row["kind"] == "read")
    assert row["hold_count"] == 100 and row["contention_count"] <= 1
    assert sum(count for name, (count, _) in calls(tmp_path).items() if "blocked on" in name) <= 1


def test_hundreds_of_read_locks_may_be_held_at_once(corner):
    rows = corner("manyAtOnce")
    assert (total(rows, "hold_count"), total(rows, "open_holds")) == (300, 0)


def test_living_read_write_locks_do_not_fill_the_heap(corner):
    assert total(corner("manyAlive", "-Xmx48m"), "hold_count") == 400_000


def test_a_permit_and_a_wait_outlast_a_crowd(corner):
    rows = corner("outlasting", "-Xmx32m")
    assert (total(rows, "hold_count"), total(rows, "open_holds")) == (203, 0)


def test_a_class_loader_that_waits_for_a_held_lock_causes_no_deadlock(corner):
    assert total(corner("loaderNeedsLock"), "failed") == 1


def test_a_hold_is_followed_to_its_end_at_level_off(tmp_path):
    command = [default_jdk().home / "bin/java", "-cp", locks.traced(), "k.Corners", "switchedOff"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as jvm:
        assert jvm.stdout.readline() == "held\n"
        prftrace("set", "level=off", cwd=tmp_path)
        waited = int(jvm.communicate("\n", timeout=60)[0])
    row, signals = sorted(locks.rows(tmp_path), key=lambda row: row["kind"])
    assert signals["hold_count"] == 1
    assert (row["hold_count"], row["acquisitions"], row["open_holds"]) == (1, 2, 0)
    assert row["hold_ns"] >= 600e6 and 300e6 <= row["wait_ns"] <= waited
