"""A call belongs to the name that its thread had when it began."""

import csv
import io
import json
import re

import pytest
from runtime_harness import counts, short

JOBS = [("export", "leaf"), ("import", "leaf"), ("mail", "fail"), ("mail", "inner")]
JOBS += [("pool", "leaf"), ("pool", "outer")]


@pytest.fixture(params=["platform", "virtual"])
def play(request, app):
    if request.param == "virtual" and app.jdk.version < 21:
        pytest.skip("no virtual threads")

    def run(scenario, **properties):
        return app.run("Renames", request.param, scenario, sample="off", **properties).stdout

    return run


def test_filters(app, play):
    play("jobs")
    assert app.counts("--thread", "import") == app.counts("--thread", "export") == {"leaf": (1, 0)}
    assert counts(app.paths("--thread", "mail")) == {"inner": (1, 0), "fail": (1, 1)}
    assert counts(app.paths("--thread", "pool")) == {"outer": (1, 1), "outer/leaf": (1, 0)}
    assert app.counts("--thread", "idle") == {}

    for name in "mail", "pool":
        (error,) = app.read("errors", "--thread", name)["errors"]
        assert (error["count"], short(error["began_in"]), error["stopped_by"]) == (1, "fail", None)

    def numbers(*arguments):
        return [row["Trace"] for row in csv.DictReader(io.StringIO(app.trace("dump", *arguments).stdout))]

    assert numbers("--thread", "mail") == [numbers()[index] for index in (5, 8, 9, 10)]


def test_views_that_show_names(app, play):
    play("jobs")
    slow = [(row["thread"], short(row["method"])) for row in app.read("slow")["calls"] if row["depth"] == 0]
    assert sorted(slow) == [("export", "leaf"), ("import", "leaf"), ("pool", "outer")]

    events = json.loads(app.trace("export", "--format", "chrome").stdout)["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert sorted((names[each["tid"]], short(each["name"])) for each in events if each["ph"] == "X") == JOBS

    (scope,) = json.loads(app.trace("export", "--format", "otlp").stdout)["resourceSpans"][0]["scopeSpans"]
    spans = [(span["attributes"][0]["value"]["stringValue"], short(span["name"])) for span in scope["spans"]]
    assert sorted(spans) == JOBS

    app.trace("html")
    bands = re.findall(r'"name": ?"(\w+)", ?"id": ?\d+, ?"pid"', (app.folder / "prf-report.html").read_text())
    assert sorted(bands) == ["export", "import", "mail", "pool"]


def test_open_calls_keep_their_names_after_their_entries_were_dropped(app, play):
    play("hang", size="256k")
    assert app.read("tree")["events_dropped"] > 0
    assert app.unfinished() == [("pool", "outer"), ("job", "inner")]
    assert re.search(r"inner\S* +on job\n", app.trace("slow", "--unfinished").stdout)
    assert [list(app.counts("--thread", name)) for name in ("pool", "job", "late")] == [
        ["outer"],
        ["inner"],
        ["leaf"],
    ]


@pytest.mark.parametrize(
    "setting", [{}, {"threshold": "1h"}, {"threshold": "1us"}, {"adaptive": "true"}], ids=str
)
def test_random_calls_and_renames(app, play, setting):
    begun = {}
    for name, method, count in map(str.split, play("random", **setting).splitlines()):
        begun.setdefault(name, {})[method] = int(count)
    assert len(begun) == 3 and app.read("tree")["blocks_damaged"] == 0
    for name, expected in begun.items():
        found = {method: calls for method, (calls, _) in app.counts("--thread", name).items()}
        # Under a setting, only the failures are sure to leave events.
        assert found["fail"] == expected["fail"] > 100 if setting else found == expected


def test_a_name_for_each_short_request_takes_no_room_under_a_threshold(app, play):
    play("requests", threshold="250ms")
    assert counts(app.paths("--thread", "request-30000")) == {"inner": (1, 0), "inner/spin": (1, 0)}
    assert app.file.stat().st_size == 64 << 10


def test_a_constructor_keeps_its_name_through_a_rename_inside_super(app, play):
    play("constructor")
    assert app.counts("--thread", "pool") == {"OfUntraced": (1, 0)}
    assert app.counts("--thread", "inside") == {"leaf": (1, 0)}
