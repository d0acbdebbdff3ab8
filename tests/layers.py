"""What the tests of the layers share: reading their calls, and the checks of a web application."""

import json
import re

from harness import (
    DEBIAN_JARS,
    ROOT,
    class_path,
    compile_java,
    default_jdk,
    dump,
    files_under,
    http_get,
    instrument,
    make_jar,
    prfinstrument,
    prftrace,
    report,
    run,
    server,
)

TOMCAT = tuple(DEBIAN_JARS / f"tomcat10-{name}.jar" for name in ("embed-core", "annotations-api"))
# H2's manifest names Lucene, so javac's lint wants that installed too.
DATABASE = tuple(DEBIAN_JARS / f"{name}.jar" for name in ("h2", "HikariCP", "slf4j-api", "slf4j-nop"))
TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
LINKED = {
    "submit": "done",
    "failing": "java.io.IOException: done",
    "all": "done",
    "schedule": "done",
    "future": "abdone",
    "literal": "",
    "job": "",
    "watchedsubmit": "true",
}
UNLINKED = {"kept": "", "typed": "", "thread": "", "stream": "", "watchedliteral": "true"}


def read(folder, *arguments):
    return json.loads(prftrace(*arguments, "--format", "json", cwd=folder).stdout)


def layer_calls(folder, layer):
    """(calls, errors) by name, without packages and parameters."""
    counts = {}
    for name, row in report(folder, "--id", layer).items():
        short = re.sub(r"^[a-z.]+\.(\w+\.\w+)\(.*?\)", r"\1", name)
        calls, errors = counts.get(short, (0, 0))
        counts[short] = calls + row["calls"], errors + row["errors"]
    return counts


def event_ids(folder, layer):
    return {record["Event"][2:] for record in dump(folder, "--id", layer)}


def pairs(entries, step=1):
    return {f"{int(entry, 16) + exit:04x}" for entry in entries.split() for exit in (0, step)}


def assert_no_secret(folder):
    (trace,) = folder.glob("prf-trace/*/trace.prf")
    assert re.findall(rb"(?i).{0,40}(?<!Shared)secret.{0,40}", trace.read_bytes()) == []


def slow_requests(folder, with_samples=False):
    """Each request's rows, the root first. By default these are only its timed calls."""
    requests = {}
    for row in read(folder, "slow", "-n", 0, *([] if with_samples else ["--no-samples"]))["calls"]:
        if with_samples or row["evidence"] != "pause":
            requests.setdefault(row["rank"], []).append(row)
    return list(requests.values())


def serve(folder, *arguments):
    java = default_jdk().home / "bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
    return server(*java, *arguments, ready=r"Serving on port (\d+)\.", cwd=folder)


def build_store(folder):
    run(ROOT / "examples/web/build", cwd=folder)
    prfinstrument("store.war", "traced.war", "--layers", "all", "--strict", cwd=folder)
    return folder


def visit_store(store, folder, visits, *properties):
    with serve(
        folder, "-Dprf.paths=true", *properties, "-jar", store / "server.jar", store / "traced.war"
    ) as port:
        assert http_get(port, "/customers/1")[0] == 200
        for _ in range(visits):
            assert http_get(port, "/orders")[1].startswith("1 Customer 2\n")
        for customer in range(2, 21):
            assert http_get(port, f"/customers/{customer}")[0] == 200


def serve_site(folder, sources, tomcat):
    """Traces tests/programs/webapp in `tomcat`."""
    classes = files_under(compile_java(sources, folder / "classes", libraries=tomcat))
    make_jar(folder / "in.war", {f"WEB-INF/classes/{name}": content for name, content in classes.items()})
    instrument(
        folder / "in.war",
        folder / "out.war",
        "site.HandOffs.work(),work,false",
        "--layers",
        "web,process",
        "--strict",
    )
    launcher = compile_java(ROOT / "examples/web/server", folder / "server", libraries=tomcat)
    properties = "-Dprf.level=B", "-Dprf.paths=true"
    return serve(folder, *properties, "-cp", class_path(launcher, *tomcat), "Server", "out.war")


def visit_site(folder, sources, tomcat):
    with serve_site(folder, sources, tomcat) as port:
        for path, status in (
            ("/forward", 201),
            ("/status/404", 404),
            ("/status/503", 503),
            ("/throw", 500),
            ("/session", 200),
            ("/later", 202),
        ):
            assert http_get(port, path)[0] == status
        for way, answer in {**LINKED, **UNLINKED, "null": "done"}.items():
            assert http_get(port, f"/hand/{way}") == (200, answer)
        secrets = {"Authorization": "Bearer secret-header", "Cookie": "JSESSIONID=secret-cookie"}
        path = "/a;x=secret-1/77/reset;jsessionid=secret-2?key=secret-3"
        assert http_get(port, path, traceparent=TRACEPARENT, **secrets) == (200, "ok")
        assert http_get(port, "/bad", traceparent=TRACEPARENT.replace("0af", "xaf")) == (200, "ok")


def check_site_counts(folder):
    counts = layer_calls(folder, "web")
    requests = 6 + len(LINKED) + len(UNLINKED) + 3
    assert counts["continues asynchronously: GET /later"] == (1, 0)
    assert sum(calls for name, (calls, _) in counts.items() if name.startswith("GET")) == requests
    assert (counts["GET /status/{id}"], counts["GET /throw"], counts["GET /later"]) == (
        (2, 1),
        (1, 1),
        (1, 0),
    )
    # A forward and an asynchronous dispatch reach the servlet again; service() and doGet() count once.
    assert counts["servlet site.Site"] == (requests + 2, 1)
    assert [count for name, count in counts.items() if name.startswith("filter")] == [(requests, 1)]
    assert (
        counts["RequestDispatcher.forward"]
        == counts["HttpSessionListener.sessionCreated site.Hooks"]
        == (1, 0)
    )
    assert event_ids(folder, "web") == pairs("8200 8202 8203 8206 8209 8210 8211 8212", 0x100)
    assert layer_calls(folder, "process") == {"process started": (1, 0)}
    assert_no_secret(folder)


def spans_of(folder):
    lines = prftrace("export", "--format", "otlp", cwd=folder).stdout.splitlines()
    return [span for line in lines for span in json.loads(line)["resourceSpans"][0]["scopeSpans"][0]["spans"]]


def check_traits(folder):
    """Checks what the views make of a run of tests/programs/enterprise/traits."""
    (endpoint,) = read(folder, "report", "-g", "endpoint")["groups"]
    assert endpoint["endpoint"].startswith("onMessage e.Main")

    # The batches run as often as the query, but are no N+1. The query's place is not inside Hibernate.
    repeated = [row for row in read(folder, "sql")["statements"] if row["calls"] == 12]
    (loop,) = [row for row in repeated if row["n_plus_one"]]
    assert len(repeated) == 4 and loop["issued_by"].startswith("e.Main.findEach(")

    (request,) = slow_requests(folder)
    assert [bool(row["thread"]) for row in request if row["method"].startswith("task")] == [True]
    assert not request[0]["unlinked"]

    kinds = {span["name"].split(" ")[0].split("(")[0]: span["kind"] for span in spans_of(folder)}
    internal, client, consumer = 1, 3, 5
    names = "onMessage", "java.sql.Statement.executeBatch", "java.sql.Connection.close"
    assert [kinds[name] for name in names] == [consumer, client, internal]

    assert any("wall time for the io and jdbc layers;" in note for note in read(folder, "report")["notes"])
    assert {record["INT"] for record in dump(folder, "--id", "stdio")} == {"out"}
    assert "1 thread is still blocked" in prftrace("locks", cwd=folder).stderr
