"""Requests in a real Tomcat: their counts, their identity, and their work on other threads."""

import socket
from collections import Counter

import pytest
from harness import PROGRAMS, class_path, default_jdk, dump, prfinstrument, prftrace
from layers import (
    LINKED,
    TOMCAT,
    UNLINKED,
    build_store,
    check_site_counts,
    layer_calls,
    read,
    serve_site,
    slow_requests,
    spans_of,
    visit_site,
    visit_store,
)

pytestmark = pytest.mark.skipif(default_jdk().version < 11, reason="Tomcat 10 needs Java 11")


def test_the_site(tmp_path):
    visit_site(tmp_path, PROGRAMS / "webapp", TOMCAT)
    check_site_counts(tmp_path)
    requests = {rows[0]["path"]: rows for rows in slow_requests(tmp_path)}
    statuses = {path: requests[path][0]["status"] for path in ("/forward", "/status/503", "/throw", "/later")}
    assert statuses == {"/forward": 201, "/status/503": 503, "/throw": None, "/later": None}
    check_hand_offs(requests)
    assert any("GET /later went on asynchronously" in note for note in read(tmp_path, "report")["notes"])
    check_identity(tmp_path, requests)
    check_spans(tmp_path, requests)


def check_hand_offs(requests):
    def outcome(way):
        rows = requests[f"/hand/{way}"]
        return sum(row["calls"] for row in rows if row["id"] == "work"), len(rows[0]["unlinked"])

    assert {way: outcome(way) for way in [*LINKED, *UNLINKED]} == {
        **dict.fromkeys(LINKED, (1, 0)),
        **dict.fromkeys(UNLINKED, (0, 1)),
    }
    (task,) = [row for row in requests["/hand/future"] if row["method"].startswith("task")]
    assert task["calls"] == 3 and task["thread"].startswith("pool-")
    assert list(requests["/hand/thread"][0]["unlinked"])[0].startswith(
        "java.lang.Thread.start() in site.HandOffs.hand("
    )
    assert list(requests["/hand/submit"][0]["layers_ns"]) == ["web", "task", "application"]


def check_identity(folder, requests):
    adopted = requests["/a/77/reset"][0]
    assert (adopted["method"], adopted["trace_id"]) == (
        "GET /a/{id}/{id}",
        "0af7651916cd43dd8448eb211c80319c",
    )
    assert len({rows[0]["trace_id"] for rows in requests.values()}) == len(requests)
    assert requests["/bad"][0]["trace_id"].startswith("7f000001")

    def root(record):
        return record["RootAP IP"], record["RootAP PID"], record["RootAP CommNo."]

    records = dump(folder)
    roots = {
        record["OPR"]: root(record)
        for record in records
        if record["Event"] == "0x8200" and record["INT"] == "GET"
    }
    assert roots["/a/77/reset"] == ("10.247.101.25", str(0x16CD43DD), "0x8448eb211c80319c")
    work = [root(record) for record in records if record["INT"] == "work" and record["Event"] == "0xae00"]
    nobody = [("0.0.0.0", "0", "0x" + "0" * 16)] * (len(UNLINKED) - len(["typed", "stream"]))
    assert work == [roots[f"/hand/{way}"] for way in LINKED] + nobody + [roots["/hand/null"]]
    # A forward sends its answer before its request ends, so the next request may end first.
    exits = {root(r): (r["OPR"], r["Rc"]) for r in records if r["Event"] == "0x8300"}
    assert [exits[roots[path]] for path in ("/forward", "/status/404", "/status/503")] == [
        ("201", "0"),
        ("404", "0"),
        ("503", "1"),
    ]


def check_spans(folder, requests):
    spans = spans_of(folder)
    assert spans == spans_of(folder)
    ids = {(span["traceId"], span["spanId"]) for span in spans}
    assert len(ids) == len(spans)
    strangers = [
        s["parentSpanId"]
        for s in spans
        if "parentSpanId" in s and (s["traceId"], s["parentSpanId"]) not in ids
    ]
    assert strangers == ["b7ad6b7169203331"]
    names = [span["name"] for span in spans if span["traceId"] == requests["/hand/submit"][0]["trace_id"]]
    assert sorted(names) == sorted(row["method"] for row in requests["/hand/submit"])


def test_requests_that_a_rewritten_container_serves_in_one_task_stay_apart(tmp_path):
    """After an asynchronous request, Tomcat's task goes on to the next one on the connection."""
    tomcat = tmp_path / TOMCAT[0].name, TOMCAT[1]
    prfinstrument(TOMCAT[0], tomcat[0], "--layers", "web")
    with serve_site(tmp_path, PROGRAMS / "webapp", tomcat) as port:
        with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
            paths = ["/aside", "/session"] * 20
            pipelined = "".join(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n" for path in paths)
            connection.sendall(f"{pipelined}GET /404 HTTP/1.0\r\n\r\n".encode())
            assert connection.makefile("rb").read().count(b"HTTP/1.1 200") == len(paths) + 1
    expected = {"GET /aside": 20, "GET /session": 20, "GET /{id}": 1}
    groups = read(tmp_path, "report", "-g", "endpoint")["groups"]
    assert {row["endpoint"]: row["calls"] for row in groups} == expected
    requests = slow_requests(tmp_path)
    assert Counter(rows[0]["method"] for rows in requests) == expected
    assert [row for rows in requests for row in rows[1:] if row["method"].startswith("GET")] == []


def test_a_task_that_the_program_gets_back_is_of_the_same_interfaces(program, tmp_path):
    classes = program("tasks", libraries=TOMCAT, release=11)
    prfinstrument(classes, "out", "--layers", "web", cwd=tmp_path)
    before, after = (
        default_jdk().java("-cp", class_path(own, *TOMCAT), "Visible", cwd=tmp_path)
        for own in (classes, "out")
    )
    assert (after.stdout, after.stderr) == (before.stdout, "")
    assert before.stdout.count(": 3 different") == 3
    # The two plain lambdas of each way were wrapped, as was the one that holds the pool up.
    assert layer_calls(tmp_path, "task")["task Visible"] == (7, 0)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return build_store(tmp_path_factory.mktemp("store"))


def test_the_walk_through(store, tmp_path):
    visit_store(store, tmp_path, 30)
    statements = read(tmp_path, "sql")["statements"]
    (loop,) = [row for row in statements if row["n_plus_one"]]
    assert (loop["sql"], loop["calls"], loop["requests"], loop["calls_per_request"]) == (
        "select name from customer where id = ?",
        600,
        30,
        20,
    )
    assert loop["issued_by"].startswith("store.Orders.nameOf(") and loop["endpoint"] == "GET /orders"
    assert sorted(row["calls"] for row in statements) == [1, 1, 1, 1, 1, 20, 30, 600]
    assert "N+1 in 30 of 30 requests: store.Orders.nameOf(" in prftrace("sql", cwd=tmp_path).stdout

    # The first request of each endpoint loads its classes, which a busy machine can make slower still.
    (slowest,) = [rows for rows in slow_requests(tmp_path)[:3] if rows[0]["path"] == "/customers/13"]
    task = next(index for index, row in enumerate(slowest) if row["method"].startswith("task"))
    query = max(slowest[task:], key=lambda row: row["self_ns"])
    assert (
        slowest[task]["thread"].startswith("pool-") and "from purchase a join purchase b" in query["method"]
    )

    endpoints = {
        row["endpoint"]: row["calls"] for row in read(tmp_path, "report", "-g", "endpoint")["groups"]
    }
    assert endpoints == {"GET /orders": 30, "GET /customers/{id}": 20}
    groups = read(tmp_path, "report", "-g", "layer", "--no-samples")["groups"]
    layers = {row["layer"]: row["calls"] for row in groups}
    assert layers == {
        "web": 101,
        "task": 40,
        "jdbc": sum(calls for calls, _ in layer_calls(tmp_path, "jdbc").values()),
        "process": 1,
    }
    borrowed = read(tmp_path, "report", "--method", "getConnection", "--thread", "http-*")["methods"]
    assert [row["calls"] for row in borrowed] == [30]
    assert b"correct-horse" not in next(tmp_path.glob("prf-trace/*/trace.prf")).read_bytes()


@pytest.mark.parametrize("setting", ["size=256k", "threshold=20ms"])
def test_totals_and_the_slow_request_outlast_the_events(store, tmp_path, setting):
    visit_store(store, tmp_path, 600, f"-Dprf.{setting}")
    document = read(tmp_path, "sql")
    assert document["events_dropped"] or "threshold" in setting
    assert max(row["calls"] for row in document["statements"]) == 12_000
    (loop,) = [row for row in document["statements"] if row["n_plus_one"]]
    assert (loop["requests"], loop["calls_per_request"]) == (600, 20)
    (slow,) = [rows for rows in slow_requests(tmp_path) if rows[0]["path"] == "/customers/13"]
    assert any("from purchase a join" in row["method"] for row in slow)
    processes = {record["RootAP PID"] for record in dump(tmp_path, "--thread", "http-*")}
    assert len(processes) == 1 and processes != {"0"}
