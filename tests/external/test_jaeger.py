"""The OTLP export goes into a real Jaeger, and a request comes back whole. Building Jaeger needs Go."""

import contextlib
import json
import socket
import time
from pathlib import Path

import pytest
from harness import PROGRAMS, http_get, prftrace, run, server
from layers import TOMCAT, slow_requests, visit_site

JAEGER = "github.com/jaegertracing/jaeger/cmd/all-in-one"


def build_jaeger():
    folder = Path.home() / ".cache/prfinstrument/jaeger"
    if not (folder / "jaeger").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "go.mod").write_text("module tools\n")
        go = {"cwd": folder, "env": {"CGO_ENABLED": "0"}, "timeout": 3000}
        run("go", "get", "-tool", f"{JAEGER}@v1.75.0", **go)
        run("go", "build", "-o", "jaeger", JAEGER, **go)
    return folder / "jaeger"


def free_port():
    with contextlib.closing(socket.create_server(("127.0.0.1", 0))) as probe:
        return probe.getsockname()[1]


@pytest.mark.long
def test_a_request_is_read_back(tmp_path):
    visit_site(tmp_path, PROGRAMS / "webapp", TOMCAT)
    listeners = "admin.http collector.otlp.http collector.otlp.grpc collector.grpc-server"
    listeners += " collector.http-server query.http-server query.grpc-server"
    ports = {name: free_port() for name in listeners.split()}
    options = [f"--{name}.host-port=127.0.0.1:{port}" for name, port in ports.items()]
    (rows,) = [rows for rows in slow_requests(tmp_path) if rows[0]["path"] == "/hand/submit"]

    with server(build_jaeger(), *options, ready=r'"status":"(ready)"'):
        address = f"http://127.0.0.1:{ports['collector.otlp.http']}/v1/traces"
        post = f"curl -sSf --noproxy '*' -H 'Content-Type: application/json' --data-binary @- {address}"
        run(
            "split",
            "-l",
            1,
            "--filter",
            post,
            input=prftrace("export", "--format", "otlp", cwd=tmp_path).stdout,
        )
        time.sleep(2)  # Jaeger stores spans from a queue.
        (found,) = json.loads(http_get(ports["query.http-server"], f"/api/traces/{rows[0]['trace_id']}")[1])[
            "data"
        ]

    spans = {span["operationName"]: span for span in found["spans"]}
    assert sorted(spans) == sorted(row["method"] for row in rows)
    root, task = spans["GET /hand/submit"], spans["task site.HandOffs"]
    assert task["references"][0]["spanID"] == root["spanID"]
    assert spans["site.HandOffs.work()"]["references"][0]["spanID"] == task["spanID"]
    assert root["duration"] == pytest.approx(rows[0]["duration_ns"] / 1000, abs=1)
    tags = {tag["key"]: tag["value"] for tag in root["tags"]}
    assert (tags["span.kind"], tags["http.response.status_code"]) == ("server", 200)
