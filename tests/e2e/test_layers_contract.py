"""What the table of layers, the runtime and the trace's reader agree on, also with the first release."""

import re
import shutil

import pytest
from harness import (
    BUILD,
    ROOT,
    class_path,
    compile_sources,
    default_jdk,
    dump,
    prfinstrument,
    prftrace,
)
from layers import check_traits, layer_calls, read, slow_requests, spans_of

RELEASED = ROOT / "tests/fixtures/layers-format-1"
RUNTIME = BUILD / "runtime-java/prf-runtime.jar"
CALLER = """import prfruntime.v1.Prf; public class Caller {
  public static void main(String[] descriptions) {
    Runnable task = Thread::yield;
    for (String description : descriptions) {
      Object call = Prf.begin(task, task, null, description);
      System.out.println(Prf.replace(task, call) == task);
      Prf.end(null, call);
    } } }"""


def add_released_run(folder, name):
    shutil.copytree(RELEASED / name, folder / "prf-trace/20260101T000000Z-1")


@pytest.fixture
def call_points(tmp_path):
    """Makes one call for each description, as a probe would."""
    classes = compile_sources(tmp_path, {"Caller": CALLER}, libraries=(RUNTIME,))

    def call(*descriptions):
        result = default_jdk().java(
            "-Dprf.cpu=true", "-cp", class_path(classes, RUNTIME), "Caller", *descriptions, cwd=tmp_path
        )
        assert (result.stdout, result.stderr) == ("true\n" * len(descriptions), "")

    return call


def describe(layer, label, traits=0, handler="", event=0xD000):
    return f"A;{event:x};{event + 1:x};{layer};{label};{label};{handler};{traits:x};0;0;;;p.A.f():1"


def test_a_released_trace_keeps_its_traits(tmp_path):
    add_released_run(tmp_path, "traits")
    check_traits(tmp_path)


def test_a_released_trace_keeps_its_web_requests(tmp_path):
    add_released_run(tmp_path, "site")
    statuses = {rows[0]["path"]: rows[0]["status"] for rows in slow_requests(tmp_path)}
    assert [statuses[path] for path in ("/forward", "/status/503", "/later")] == [201, 503, None]
    assert any("GET /later went on asynchronously" in note for note in read(tmp_path, "report")["notes"])
    assert {record["INT"] for record in dump(tmp_path) if record["Event"] == "0x8200"} == {"GET"}
    server = 2
    assert {span["kind"] for span in spans_of(tmp_path) if span["name"].startswith("GET ")} == {server}


def test_a_point_is_one_method_in_old_and_new_runs(call_points, tmp_path):
    add_released_run(tmp_path, "traits")
    label = "java.sql.Connection.prepareCall(java.lang.String)"
    call_points(describe("jdbc", label, event=0x8C28))
    methods = read(tmp_path, "report", "--all", "--method", "prepareCall")["methods"]
    assert [row["calls"] for row in methods] == [2]


def test_the_reader_goes_by_the_traits_and_not_by_the_layers_name(call_points, tmp_path):
    root, server, wall_time = 1, 1 << 3, 1 << 13
    call_points(describe("made-up", "serve", root | server | wall_time), describe("jdbc", "plain"))
    assert [row["endpoint"] for row in read(tmp_path, "report", "-g", "endpoint")["groups"]] == ["serve"]
    assert {span["name"]: span["kind"] for span in spans_of(tmp_path)} == {"serve": 2, "plain": 1}
    assert "wall time for the made-up layer;" in prftrace("report", cwd=tmp_path).stderr


def test_a_description_of_another_version_counts_as_missed(call_points, tmp_path):
    released = "A,8220:8320:h,task,java.util.concurrent.Executor.execute(java.lang.Runnable)\n\np.A.f():1"
    call_points(released, released, describe("x", "later", handler="unheard-of"), describe("x", "sound"))
    assert layer_calls(tmp_path, "x") == {"sound": (1, 0)}
    assert read(tmp_path, "report")["calls_missed"] == 3
    assert re.search("3 calls were not recorded.*different versions", prftrace("report", cwd=tmp_path).stderr)


def test_every_handler_that_the_table_names_is_registered(call_points, tmp_path):
    table = (ROOT / "src/resolve/layer_table.c").read_text()
    handlers = sorted(set(re.findall(r'\.handler = "(.*?)"', table)))
    # No object is of this type, so each description is only parsed.
    call_points(*(describe("x", "y", handler=name).replace(";;;p.A", ";no.Type;;p.A") for name in handlers))
    assert len(handlers) > 20 and read(tmp_path, "report")["calls_missed"] == 0


def test_the_help_names_the_layers():
    assert "web, jdbc, jndi" in prfinstrument("--help").stdout
