"""The prf.* properties, and changing them while the JVM runs."""

import pytest
from runtime_harness import counts

LEVELS = ["leaf", "advanced", "maintenance"]


@pytest.mark.parametrize("level, active", [("off", 0), ("standard", 1), ("B", 2), ("maintenance", 3)])
def test_a_level_includes_those_below_it(app, level, active):
    app.run("Script", "levels", level=level)
    assert app.counts() == dict.fromkeys(LEVELS[:active], (1, 0))


def test_each_bad_value_costs_one_line_and_gets_the_default(app):
    bad = {
        "dir": " ",
        "size": "12k",
        "level": "D\033[2J",
        "adaptive": "yes",
        "threshold": "5",
        "sample": "10",
    }
    lines = app.run("Script", "levels", warns=True, **bad).stderr.splitlines()

    assert [line.split("=")[0] for line in lines] == [f"prf: prf.{name}" for name in bad]
    assert [line.split("; using ")[1] for line in lines] == ["prf-trace", "128m", "A", "auto", "0", "10ms"]
    assert "\033" not in "".join(lines)
    assert app.counts() == {"leaf": (1, 0)}
    assert app.trace("set").stdout == "level=A threshold=0 cpu=false adaptive=auto\n"


@pytest.mark.parametrize("threshold", ["1500us", "1.5 MS", "1234567ns", "2min"])
def test_the_property_and_set_read_a_threshold_alike(app, threshold):
    with app.start(threshold=threshold) as jvm:
        jvm.do("levels")
        at_start = app.file.read_bytes()[16:24]
        shown = app.trace("set").stdout.split()
        for setting in [f"threshold={threshold}"], shown:
            app.trace("set", "threshold=0")
            assert app.file.read_bytes()[16:24] != at_start
            app.trace("set", *setting)
            assert app.file.read_bytes()[16:24] == at_start
        assert jvm.finish() == ""


def test_set_takes_effect_in_a_running_jvm(app):
    with app.start(level="off") as jvm:
        jvm.do("levels", "branches 200000")  # The probes are compiled while they are off.
        for level in "A", "B", "C", "off":
            jvm.do("await-watcher")
            assert app.trace("set", f"level={level}").stdout.startswith(f"level={level} ")
            jvm.do("levels")
        assert app.counts() == {"leaf": (3, 0), "advanced": (2, 0), "maintenance": (1, 0)}

        app.trace("set", "prf-trace", "level=A", "threshold=1h")
        jvm.do("branches 50")
        app.trace("set", "threshold=0")
        jvm.do("branches 7")
        assert (app.counts()["branch"], app.paths("--from", 0)["branch"]["calls"]) == ((57, 0), 7)
        assert jvm.finish() == ""
    assert "has ended" in app.trace("set", "level=B", status=1).stderr
    assert "level=off|A|B|C" in app.trace("set", "level=D", status=2).stderr


def test_a_call_that_began_is_ended_whatever_the_level_is_by_then(app):
    with app.start() as jvm:
        jvm.do("call", "await-watcher")
        app.trace("set", "level=off")
        jvm.do("levels", "return", "call", "await-watcher")
        app.trace("set", "level=A")
        jvm.do("levels", "return")
        jvm.finish()
    assert counts(app.paths("--no-samples")) == {"outer": (1, 0), "leaf": (1, 0)}
    assert app.unfinished() == []


def test_a_threshold_keeps_slow_and_failed_calls_with_their_callers(app):
    app.run("Script", "branches 99", "mostly-quick 20000", threshold="250ms", sample="off")

    rows = app.rows("--no-samples")
    assert counts(rows) == {
        **{"branch": (40_099, 0), "leaf": (80_198, 0), "fail": (400, 400)},
        **dict.fromkeys(["outer", "inner", "spin"], (1, 0)),
    }
    tree = app.paths("--no-samples", "--from", 0)
    expected = {
        **dict.fromkeys(["outer", "outer/inner", "outer/inner/spin"], (1, 0)),
        **{"outer/branch": (400, 0), "outer/branch/fail": (400, 400)},
    }
    for path in {path for path in tree if "(short calls)" not in path} | expected.keys():
        calls, errors = expected.get(path, (0, 0))
        # A stall of the machine makes a quick call slow.
        stalls = tree[path]["total_ns"] // 240_000_000
        assert calls <= tree[path]["calls"] <= calls + stalls and tree[path]["errors"] == errors, path
    assert app.paths("--no-samples")["outer/branch"]["calls"] == 40_000
    assert app.file.stat().st_size <= 128 << 10


def test_set_keeps_the_control_bits_that_it_does_not_know(app):
    with app.start() as jvm:
        jvm.do("levels")
        with app.file.open("r+b", buffering=0) as file:
            file.seek(17)
            file.write(b"\xfd")
        app.trace("set", "level=B", "cpu=false")
        assert app.file.read_bytes()[16:18] == b"B\xfc"
