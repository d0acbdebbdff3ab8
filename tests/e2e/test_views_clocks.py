"""CPU, wall and waiting time, and .walltime files."""

import shutil
import subprocess

import harness
import pytest
from recordings import COMPUTE, CPU, FETCH, NAP, PAUSE, REQUEST, WALL
from recordings import Recording, overflowing, record, requests, traced_jar, within


def charged(run, tmp_path, content, *arguments):
    path = tmp_path / "list"
    path.write_bytes(content.encode())
    return run.methods("--walltime", path, *arguments)


def cpu_and(row, waiting):
    """The two clocks are not read at once, so a caller may seem to have waited less than its callees."""
    return pytest.approx(row["cpu_ns"] + waiting, abs=200_000)


def test_listed_methods_are_charged_wall_time_and_their_callers_cpu_time_plus_that(tmp_path):
    run = requests()
    methods = charged(run, tmp_path, "views.store.Store fetch (J)V\n", "--sort", "charged")
    assert methods[FETCH]["charged_ns"] == methods[FETCH]["total_ns"]
    assert methods[NAP]["charged_ns"] == methods[NAP]["cpu_ns"] < methods[NAP]["total_ns"] / 2
    assert methods[REQUEST]["charged_ns"] == methods[REQUEST]["cpu_ns"] + methods[FETCH]["waiting_ns"]
    parts = zip(run.bounds("request", CPU), run.bounds("fetch", WALL), reversed(run.bounds("fetch", CPU)))
    assert within(methods[REQUEST]["charged_ns"], [own + wall - cpu for own, wall, cpu in parts])
    for command, rows in (("tree", "nodes"), ("slow -n 0", "calls")):
        document = run.json(*command.split(), "--walltime", tmp_path / "list")
        charges = sum(row["charged_ns"] for row in document[rows] if row["method"] == REQUEST)
        # Single calls have the probes' cost in them.
        assert charges == pytest.approx(methods[REQUEST]["charged_ns"], abs=document["overhead"]["probes_ns"])


def test_a_listed_method_inside_another_is_charged_once(tmp_path):
    methods = charged(requests(), tmp_path, "views.* * *\n")
    assert methods[REQUEST]["cpu_ns"] < methods[REQUEST]["total_ns"] and methods[FETCH]["waiting_ns"] > 0
    assert all(row["charged_ns"] == row["total_ns"] for row in methods.values())


@pytest.mark.parametrize(
    "content",
    [
        "views.store.Store * *",
        "*.Store fetch *\n*.Store n* ()*\n",
        "\ufeff# sleeps\r\n\r\nviews.store.Store\tfetch\t(J)V\r\n  views.store.Store\u00a0 nap   ()V  \r\n",
    ],
    ids=["all", "wildcards", "as pasted"],
)
def test_spellings_of_one_list(tmp_path, content):
    methods = charged(requests(), tmp_path, content)
    slept = methods[FETCH]["waiting_ns"] + methods[NAP]["waiting_ns"]
    assert methods[REQUEST]["charged_ns"] == cpu_and(methods[REQUEST], slept)


@pytest.mark.parametrize("run", [requests, overflowing])
def test_an_empty_file_means_cpu_time_everywhere(run, tmp_path):
    methods = charged(run(), tmp_path, "")
    assert methods and all(row["charged_ns"] == row["cpu_ns"] for row in methods.values())


def test_a_caller_is_charged_for_the_whole_run_however_many_events_were_dropped(tmp_path):
    methods = charged(overflowing(), tmp_path, "views.store.Store fetch *")
    assert methods[FETCH]["charged_ns"] == methods[FETCH]["total_ns"]
    assert methods[PAUSE]["charged_ns"] == cpu_and(methods[PAUSE], methods[FETCH]["waiting_ns"])


def test_the_default_file_is_read_anew_for_each_report(tmp_path):
    shutil.copytree(requests().folder / "prf-trace", tmp_path / "prf-trace")
    run = Recording(tmp_path, {})
    assert "CHARGED" not in run.prftrace("report").stdout
    path = tmp_path / ".yjp/config/.walltime"
    path.parent.mkdir(parents=True)
    for content, same_as in (("* fetch *", "total_ns"), ("", "cpu_ns")):
        path.write_text(content)
        row = run.methods()[FETCH]
        assert row["charged_ns"] == row[same_as]


def test_an_entry_that_names_no_method_is_reported(tmp_path):
    (tmp_path / "list").write_text("views.store.Store nap *\nviews.store.Store fetch (I)V\n")
    stderr = requests().prftrace("report", "--walltime", tmp_path / "list").stderr
    assert "list:2: 'views.store.Store fetch (I)V' names no method" in stderr and "list:1" not in stderr


@pytest.mark.parametrize(
    "content, message",
    [
        (b"a.B c *\nviews.store.Store.fetch(long)\n", "list:2: expected a class, a method and a descriptor"),
        ("a.B c *\n".encode("utf-16"), "save the file as UTF-8"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "list").write_bytes(content)
    result = requests().prftrace("report", "--walltime", tmp_path / "list", status=1)
    assert message in result.stderr and result.stdout == ""


def test_without_cpu_time_or_samples_there_is_no_such_column_and_asking_for_it_fails():
    run = record("pause", 50, 1)
    assert "CPU" not in run.prftrace("report").stdout
    for arguments in (("--sort", "cpu"), ("--walltime", "/dev/null")):
        assert "-Dprf.cpu=true" in run.prftrace("report", *arguments, status=1).stderr


def test_virtual_threads_have_no_cpu_time_rather_than_none_used():
    jdk = harness.all_jdks()[-1]
    if jdk.version < 21:
        pytest.skip("needs virtual threads")
    run = record("virtual", cpu="true", jdk=jdk)
    for command, rows in (("report", "methods"), ("tree", "nodes"), ("slow", "calls")):
        document = run.json(command)
        methods = {row["method"]: row for row in document[rows]}
        assert (methods[FETCH]["cpu_ns"], methods[FETCH]["waiting_ns"]) == (None, None)
        assert methods[COMPUTE]["cpu_ns"] > 4_000_000
        assert any("no CPU time for virtual threads" in note for note in document["notes"])
    assert run.prftrace("report", "-m", "fetch").stdout.splitlines()[1].split()[4:6] == ["-", "-"]


def test_cpu_time_is_switched_on_in_a_running_jvm(tmp_path):
    command = [harness.default_jdk().home / "bin/java", "-jar", traced_jar(), "serve"]
    run = Recording(tmp_path, {})
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as java:

        def call():
            print(file=java.stdin, flush=True)
            assert java.stdout.readline() == "done\n"

        call()
        assert "cpu_ns" not in run.methods("--no-samples")[COMPUTE]
        run.prftrace("set", "cpu=true")
        call()
        call()
        row = run.methods()[COMPUTE]
        java.communicate()
    assert (row["calls"], row["cpu_calls"]) == (3, 2) and row["cpu_ns"] >= 0.95 * 2 * 5_000_000
    assert "CPU and waiting cover 2 of 3 calls" in run.prftrace("report", "-m", "compute").stderr
