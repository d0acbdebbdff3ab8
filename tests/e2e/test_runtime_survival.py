"""The trace outlives its JVM, and the application outlives trouble with the trace."""

import resource
import stat

import pytest
from harness import run
from runtime_harness import branch_counts

HANGING = [("hanging", "outer"), ("hanging", "inner")]
VIEWS = [["report"], ["tree"], ["slow"], ["errors"], ["dump"], ["export", "--format", "chrome"]]


@pytest.mark.parametrize("ending", ["kill", "halt", "out of memory"])
@pytest.mark.parametrize("settings", [{"size": "256k"}, {"threshold": "1s"}], ids=["wrapped", "threshold"])
def test_a_sudden_end_leaves_finished_calls_and_the_stacks_of_the_others(app, ending, settings):
    with app.start("-Xmx16m", "-XX:+ExitOnOutOfMemoryError", **settings) as jvm:
        jvm.do("hang", "call", "branches 50000")
        if ending == "kill":
            jvm.process.kill()
        else:
            print("halt 3" if ending == "halt" else "exhaust", file=jvm.process.stdin, flush=True)
        assert jvm.process.wait(timeout=120) == (-9 if ending == "kill" else 3)

    exhausted = ending == "out of memory"
    assert app.unfinished() == HANGING + [("main", "outer")] + [("main", "inner")] * exhausted
    assert app.counts() == {
        **branch_counts(50_000),
        **{"leaf": (100_000 + exhausted, 0), "outer": (2, 0), "inner": (1 + exhausted, 0)},
    }
    assert app.read("report")["blocks_damaged"] == 0


def test_a_full_heap_loses_no_call_silently(app):
    result = app.run("-Xmx16m", "Script", "exhaust", status=1, warns=True)

    assert "OutOfMemoryError" in result.stderr and "prfruntime" not in result.stderr
    counts = app.counts()
    assert (counts["leaf"], counts["inner"]) == ((1001, 0), (1, 1))
    assert counts.get("mix", (0, 0))[0] + app.read("report")["calls_missed"] == 1


def test_every_view_reads_a_trace_that_is_wrapping_and_then_killed(app):
    app.run("Script", "branches 100", dir="earlier")
    with app.start(size="512k", adaptive="false", sample="off") as jvm:
        jvm.do("hang", "churn", "churn")
        while app.read("report")["events_dropped"] == 0:
            pass
        seen = 0
        for view in VIEWS * 2:
            said = app.trace(*view).stderr
            assert "still running" in said and "damaged" not in said
            assert seen <= (seen := app.counts()["leaf"][0])
            assert {path.removeprefix("outer").removeprefix("/") for path in app.paths()} <= {
                *("", "inner", "branch", "branch/leaf", "branch/fail")
            }
        app.trace("diff", "earlier", "prf-trace")
        assert app.unfinished()[:2] == HANGING
        jvm.process.kill()
        jvm.process.wait()

    counts = app.counts()
    assert abs(counts["leaf"][0] - 2 * counts["branch"][0]) <= 8  # Two threads, each cut off within a branch.
    assert app.read("tree")["blocks_damaged"] == 0


def test_an_unwritable_folder_costs_one_line(app):
    (app.folder / "file").touch()
    result = app.run("FirstProbe", "plain", dir="file/traces", warns=True)

    assert result.stdout == "called\n"
    assert result.stderr == f"prf: tracing is off: cannot create a folder in {app.folder}/file/traces\n"


def test_a_file_that_cannot_grow_costs_one_line_and_wraps_where_it_is(app):
    with app.start() as jvm:
        jvm.do("branches 100")
        resource.prlimit(jvm.process.pid, resource.RLIMIT_FSIZE, (300_000, 300_000))
        jvm.do("branches 100000")
        (line,) = jvm.finish().splitlines()

    assert line.startswith("prf: the trace stays at 256 KiB")
    assert app.counts()["leaf"] == (200_200, 0)
    assert app.read("tree")["blocks_damaged"] == 0


@pytest.mark.parametrize("room, warning", [("16k", "tracing is off"), ("200k", "the trace stays at 128 KiB")])
def test_a_full_disk_costs_one_line(app, room, warning):
    if run("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", app.folder, status=None).returncode:
        pytest.skip("cannot mount a small file system")
    script = f'mkdir disk && mount -t tmpfs -o size={room} tmpfs disk && "$@" && cp -r disk prf-trace'
    java = app.jdk.home / "bin/java", *app.command("FirstProbe", "plain", dir="disk", quota="off")
    result = run("unshare", "-rm", "sh", "-c", script, "sh", *java, cwd=app.folder)

    assert result.stdout == "called\n"
    (line,) = result.stderr.splitlines()
    assert warning in line and "No space left on device" in line
    if room == "16k":
        assert list((app.folder / "prf-trace").iterdir()) == []
    else:
        assert app.counts() == branch_counts(10_000)


def test_a_run_starts_small_is_private_and_leaves_earlier_runs_alone(app):
    app.run("Script", "branches 100", sample="off")
    first, content = app.file, app.file.read_bytes()
    assert len(content) == 64 << 10 and b"secret" not in content
    assert stat.S_IMODE(first.parent.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in first.parent.iterdir()} == {0o600}

    app.run("Script", "branches 200")
    assert first.read_bytes() == content
    assert app.counts() == branch_counts(200)


def test_several_jvms_share_a_folder(app):
    with app.start() as one, app.start() as two, app.start() as three:
        jvms = [one, two, three]
        for number, jvm in enumerate(jvms, 1):
            jvm.do(f"branches {100 * number}")
        app.trace("set", "--process", two.process.pid, "level=off")
        for jvm in jvms:
            jvm.do("branches 1000")
            assert jvm.finish() == ""

    assert app.counts("--all") == branch_counts(2600)
    assert app.counts("--process", two.process.pid) == branch_counts(200)
