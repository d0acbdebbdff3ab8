"""What a trace keeps of real requests once their events are dropped: N+1 counts, and the slowest."""

import contextlib
import os
import signal

import pytest
from harness import (
    PROGRAMS,
    ROOT,
    class_path,
    compile_java,
    default_jdk,
    files_under,
    http_get,
    instrument,
    make_jar,
    prftrace,
)
from layers import DATABASE, TOMCAT, read, serve, slow_requests

pytestmark = pytest.mark.skipif(default_jdk().version < 11, reason="Tomcat 10 needs Java 11")

VISITS = (
    "/list?n=4 /list?n=5 /list?n=9 /lines?n=4 /callers?n=4 /batches?n=7 /parts?n=40 /leave?n=6 /release?n=0"
)
# Requests, calls in each, the most in one, whether it is an N+1, and the endpoint.
FIGURES = {
    "create table goods(? int)": (0, None, None, False, None),
    "select id as listed from goods": (3, 6, 9, True, "GET /list"),
    "select id as twice from goods": (1, 8, 8, False, "GET /lines"),
    "select id as shared from goods": (1, 8, 8, False, "GET /callers"),
    "delete from goods": (1, 7, 7, False, "GET /batches"),
    "select id as part from goods": (1, 40, 40, True, "GET /parts"),
    "select id as late from goods": (1, 6, 6, True, "GET /leave"),
}
MEMBERS = "requests", "calls_per_request", "most_per_request", "n_plus_one", "endpoint"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bazaar")
    classes = files_under(compile_java(PROGRAMS / "bazaar", folder / "classes", libraries=TOMCAT))
    make_jar(folder / "in.war", {f"WEB-INF/classes/{name}": content for name, content in classes.items()})
    instrument(
        folder / "in.war", folder / "out.war", "bazaar.*,app,false", "--layers", "web,jdbc", "--strict"
    )
    compile_java(ROOT / "examples/web/server", folder / "server", libraries=TOMCAT)
    return folder


@contextlib.contextmanager
def bazaar(built, folder, *properties, war=None, libraries=()):
    """Gives a function that requests paths. The JVM is killed in the end."""
    path = class_path(built / "server", *TOMCAT, *DATABASE, *libraries)
    with serve(
        folder, "-Dprf.adaptive=false", *properties, "-cp", path, "Server", war or built / "out.war"
    ) as port:

        def visit(paths):
            assert {http_get(port, each)[0] for each in paths.split()} == {200}

        yield visit
        os.kill(read(folder, "report")["runs"][0]["pid"], signal.SIGKILL)


def statements(folder, *arguments):
    document = read(folder, "sql", *arguments)
    return document["source"], {row["sql"]: row for row in document["statements"]}


def figures(rows):
    return {sql: tuple(row[member] for member in MEMBERS) for sql, row in rows.items()}


def test_counts_by_request_agree_with_the_events_and_outlast_them(built, tmp_path):
    def places(rows):
        return {
            sql: (row["issued_by"], row["issued_under"]) for sql, row in rows.items() if row["n_plus_one"]
        }

    with bazaar(built, tmp_path, "-Dprf.size=2m") as visit:
        visit(VISITS)
        source, from_events = statements(tmp_path, "--thread", "*")
        assert (source, figures(from_events)) == ("events", FIGURES)
        visit("/flood?n=20000 " * 12)
    assert figures(statements(tmp_path, "--thread", "*")[1]) != FIGURES
    source, rows = statements(tmp_path)
    assert (source, figures(rows), places(rows)) == ("totals", FIGURES, places(from_events))
    result = prftrace("sql", cwd=tmp_path)
    assert "N+1 in 2 of 3 requests: library.Queries.run(" in result.stdout
    assert ", under bazaar.Stall.list(int), runs this up to 9 times for one GET /list" in result.stdout
    assert "events" not in result.stderr


def test_the_events_serve_where_another_copy_of_the_runtime_began_the_request(built, tmp_path):
    """The container's library cannot see the application's copy."""
    classes = files_under(built / "classes")
    own = {f"WEB-INF/classes/{name}": content for name, content in classes.items() if "library" not in name}
    shared = {name: content for name, content in classes.items() if "library" in name}
    war, library = tmp_path / "out.war", tmp_path / "out.jar"
    instrument(make_jar(tmp_path / "in.war", own), war, "bazaar.*,app,false", "--layers", "web")
    instrument(make_jar(tmp_path / "in.jar", shared), library, "", "--layers", "jdbc")
    with bazaar(built, tmp_path, war=war, libraries=[library]) as visit:
        visit(VISITS)
    source, rows = statements(tmp_path)
    assert (source, figures(rows)) == ("events", FIGURES)


def test_a_slow_request_outlives_the_events_with_its_tasks_and_samples(built, tmp_path):
    def by_endpoint():
        return {rows[0]["method"]: rows for rows in slow_requests(tmp_path, with_samples=True)}

    def sleep_of_task(rows):
        task = next(index for index, row in enumerate(rows) if row["method"].startswith("task"))
        row = next(row for row in rows[task:] if row["method"].startswith("java.lang.Thread.sleep"))
        return {member: row[member] for member in ("state", "samples", "total_ns")}

    with bazaar(built, tmp_path, "-Dprf.size=8m") as visit:
        visit("/list?n=1 /nap?n=900 /leave?n=700 /release?n=0")
        sleep = sleep_of_task(by_endpoint()["GET /nap"])
        visit("/flood?n=2000 " * 150)
    assert "GET /nap" not in prftrace("dump", "--id", "web", cwd=tmp_path).stdout
    requests = by_endpoint()
    for endpoint in "GET /nap", "GET /leave":
        assert (requests[endpoint][0]["whole"], requests[endpoint][0]["unlinked"]) == (True, {})
    rows = requests["GET /nap"]
    # The probes' cost, which comes out of the time, has been measured again meanwhile.
    assert sleep_of_task(rows) == {**sleep, "total_ns": pytest.approx(sleep["total_ns"], rel=0.001)}
    assert sleep["state"] == "waiting" and 0 < sleep["total_ns"] <= rows[0]["duration_ns"]
    assert rows[0]["layers_ns"]["application"] >= 0.9 * sleep["total_ns"]
    assert [row["calls"] for row in requests["GET /leave"] if "as late" in row["method"]] == [700]
    # Neither the samples nor the probes' cost of a task belong to the root.
    root, servlet = requests["GET /leave"][:2]
    assert root["samples"] == servlet["samples"] > 0
    assert root["total_ns"] == root["self_ns"] + servlet["total_ns"]
