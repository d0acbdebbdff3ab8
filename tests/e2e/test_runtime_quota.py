"""The runs in a folder stay within prf.quota, and leave room on the disk."""

import os
import shutil

import pytest
from harness import EVERYTHING, class_path, instrument, make_jar, run
from runtime_harness import branch_counts

pytestmark = pytest.mark.jvm_bound

MIB = 1 << 20


def add_runs(folder, count, size):
    """Sparse files stand for them."""
    for number in range(count):
        path = folder / f"prf-trace/20200101T000000Z-{size}-{number}/trace.prf"
        path.parent.mkdir(parents=True)
        path.touch()
        os.truncate(path, size)


def sizes(folder):
    return {path: path.stat().st_size for path in folder.glob("prf-trace/*/trace.prf")}


def test_a_restart_loop_gets_small_runs_and_then_none(app):
    said = []
    for _ in range(5):
        before = sizes(app.folder)
        said.append(app.run("Script", "branches 50000", size="1m", quota="2m", warns=True).stderr)
        assert before.items() <= sizes(app.folder).items()

    assert [line.split(": the runs in ")[0] for line in said] == [
        *("", "prf: this run stays within 508 KiB"),
        *["prf: tracing is off"] * 3,
    ]
    assert all(line.count("\n") == 1 and "raise prf.quota" in line for line in said[1:])
    assert sorted(sizes(app.folder).values()) == [508 << 10, MIB]
    assert app.counts() == branch_counts(50_000)


@pytest.mark.parametrize(
    "properties, warning",
    [
        ({}, "hold 1024 MiB of 1024 MiB"),
        ({"quota": "lots"}, "prf.quota=lots is not off or a size from 1m; using 1024 MiB"),
        ({"quota": "2g"}, None),
        ({"quota": "off"}, None),
        ({"size": "256m"}, None),
    ],
    ids=str,
)
def test_the_default_and_the_ways_to_get_more(app, properties, warning):
    add_runs(app.folder, 8, 128 * MIB)
    errors = app.run("Script", "levels", warns=bool(warning), **properties).stderr
    assert (warning or "") in errors and len(sizes(app.folder)) == (8 if warning else 9)


def test_several_copies_of_the_runtime_say_it_once(jdk, hello, tmp_path):
    jars = [tmp_path / f"{package}.jar" for package in ("app", "lib")]
    for jar in jars:
        make_jar(jar, {name: content for name, content in hello.items() if name.startswith(jar.stem)})
        instrument(jar, jar, EVERYTHING)
    add_runs(tmp_path, 1, 1024 * MIB)
    result = jdk.java("-cp", class_path(*jars), "app.Main", cwd=tmp_path)
    assert (result.stdout, result.stderr.count("prf: ")) == ("hello world\n", 1)


def test_a_start_does_not_look_at_each_of_many_runs_yet_notices_changes(app):
    def start():
        java = app.jdk.home / "bin/java", *app.command("Script", "levels", quota="400m", size="1m")
        strace = "strace", "-f", "-e", "trace=%%stat", "-o", "calls"
        errors = run(*strace, *java, cwd=app.folder).stderr
        return (app.folder / "calls").read_text().count("20200101T"), errors.split(": the runs")[0]

    add_runs(app.folder, 300, MIB)
    assert [start(), start()] == [(300, ""), (0, "")]
    add_runs(app.folder, 1, 100 * MIB)
    assert [start(), start()] == [(301, "prf: tracing is off"), (0, "prf: tracing is off")]
    shutil.rmtree(app.folder / f"prf-trace/20200101T000000Z-{100 * MIB}-0")
    assert start() == (300, "")


def test_a_restart_loop_leaves_room_on_a_small_disk(app):
    if run("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", app.folder, status=None).returncode:
        pytest.skip("cannot mount a small file system")
    script = 'mkdir disk && mount -t tmpfs -o size=2m tmpfs disk && "$@" && "$@" && "$@" && du -sk disk'
    java = app.jdk.home / "bin/java", *app.command("Script", "branches 50000", dir="disk")
    result = run("unshare", "-rm", "sh", "-c", script, "sh", *java, cwd=app.folder)

    lines = result.stderr.splitlines()
    assert [line.split(": ")[1][:14] for line in lines] == [*["this run stays"] * 2, "tracing is off"]
    assert all("is nearly full" in line for line in lines)
    assert 1024 < int(result.stdout.split()[0]) < 2048 * 0.95
