"""The kept trace of each format, whole and damaged."""

import random

import pytest
from harness import ROOT, prftrace
from runtime_harness import counts, paths, read

FIXTURE = ROOT / "tests/fixtures/trace-format-1"
CONTENT = (FIXTURE / "trace.prf").read_bytes()
USED = len(CONTENT.rstrip(b"\0"))
VIEWS = [
    *(["report"], ["report", "--group", "class"], ["tree"], ["slow"], ["slow", "--unfinished"], ["errors"]),
    *(["dump"], ["export", "--format", "chrome"], ["html", "-o", "page.html"]),
]


def test_the_totals_of_format_1():
    rows = {row["method"]: row for row in read(FIXTURE, "report", ".")["methods"]}
    columns = "calls", "errors", "unfinished", "total_ns", "self_ns", "max_ns"
    expected = {
        "app.Work.outer(java.lang.Runnable)": [2, 0, 2, 2659570084, 55321487, 1332259088],
        "app.Work.spin(long)": [4, 0, 0, 1262364296, 1262364296, 1100076551],
        "app.Work.branch(int)": [110, 0, 0, 10361227, 5213880, 4120579],
        "app.OfTraced.<init>(boolean)": [2, 1, 0, 130796, 97123, 97959],
        "app.OfUntraced.<init>(int)": [4, 4, 0, 0, 0, 0],
    }
    assert {name: [rows[name][column] for column in columns] for name in expected} == expected
    assert len(rows) == 13 and rows["app.Work.spin(long)"]["cpu_ns"] == 437309
    assert [(row["exception"], row["began_in"]) for row in read(FIXTURE, "errors", ".")["errors"]] == [
        ("java.lang.IllegalArgumentException", "app.Base.<init>(boolean)"),
        ("java.lang.IllegalStateException", "app.Work.fail()"),
    ]


def test_the_events_of_format_1():
    tree = paths(FIXTURE, ".")
    expected = {
        **{"outer": (2, 0), "outer/inner": (1, 0), "outer/spin": (4, 0), "outer/OfTraced/Base": (2, 1)},
        **{"outer/branch": (100, 0), "outer/branch/leaf": (200, 0), "outer/branch/fail": (1, 1)},
    }
    assert {path: counts(tree)[path] for path in expected} == expected
    assert (tree["outer/spin"]["total_ns"], tree["outer/spin"]["cpu_ns"]) == (1262364296, 437309)
    assert "outer/(short calls)" in tree
    assert [row["thread"] for row in read(FIXTURE, "slow", ".", "--unfinished")["calls"]] == [
        *("hanging", "hanging", "main")
    ]


def test_the_whole_run_of_format_2():
    fixture = FIXTURE.with_name("trace-format-2")
    rows = {row["method"]: row for row in read(fixture, "report", ".")["methods"]}
    assert (rows["app.Work.leaf(int)"]["calls"], rows["app.Work.fail()"]["errors"]) == (800_020, 4000)
    inner = rows["app.Work.inner(java.lang.Runnable)"]
    assert (inner["samples"], inner["state"]) == (18, "waiting")
    assert counts(paths(fixture, ".", "--no-samples"))["branch/leaf"] == (332_544, 0)
    dropped_but_kept = [row for row in read(fixture, "slow", ".")["calls"] if row["depth"] == 0]
    assert 150_133_230 in [row["duration_ns"] for row in dropped_but_kept]


def test_unfinished_calls_of_an_ended_run_may_have_lasted_longer():
    for view in ["report"], ["slow", "--unfinished"]:
        assert "may have gone on for longer" in prftrace(*view, FIXTURE).stderr


@pytest.mark.parametrize("size", [512, 1000, USED // 2, USED - 1])
def test_every_view_reads_a_truncated_trace_and_says_so(tmp_path, size):
    (tmp_path / "trace.prf").write_bytes(CONTENT[:size])
    for view in VIEWS:
        assert "is cut off" in prftrace(*view, ".", cwd=tmp_path).stderr


@pytest.mark.parametrize("seed", range(4))
def test_every_view_reads_a_damaged_trace(tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(5):
        content = bytearray(CONTENT)
        for _ in range(60):
            content[chance.randrange(512, USED)] = chance.choice([0, 0xFF, chance.randrange(256)])
        (tmp_path / "trace.prf").write_bytes(content)
        for view in VIEWS:
            assert "damaged" in prftrace(*view, ".", cwd=tmp_path).stderr
