"""prftrace locks, and lock waits in the other views."""

import csv
import io
import json
import re
import struct

import locks
import pytest
from harness import ROOT, default_jdk, prftrace

FIXTURE = ROOT / "tests/fixtures/locks-format-1"
HOSTILE = "=1+1\x1b[2J\n</script><b>"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    flags = "-Dprf.locks.depth=2", "-Dprf.locks.creation.depth=1"
    default_jdk().java(*flags, "-cp", locks.traced(), "k.Shop", "anna", "anna", HOSTILE, cwd=folder)
    return folder


def test_text_has_the_table_the_legend_and_the_stacks(shop):
    text = re.sub(r"[\d.]+ [mun]?s\b", "T", re.sub(r"(@|:)\d+", r"\1n", prftrace("locks", cwd=shop).stdout))
    table, legend, stock, till = (re.sub(" +", " ", part) for part in text.split("\n\n"))
    if "STALLED" in table:  # The machine paused a thread at a lock.
        table = re.sub(r" (STALLED|T)( CLASS| \w+, created)", r"\2", table)
    assert table.splitlines() == [
        "LOCK KIND CONTD-COUNT CONTD-TIME HOLD-COUNT HOLD-TIME WAIT-COUNT WAIT-TIME CLASS",
        "AQS@n lock 3 T 6 T 0 T ReentrantLock, created in Shop.<clinit>:n",
        "MON@n monitor 1 T 3 T 1 T Object, created in Shop.<clinit>:n",
    ]
    assert legend.startswith("LEGEND") and "over 1 us" in prftrace("locks", cwd=shop).stdout
    assert stock.splitlines() == [
        "AQS@n lock java.util.concurrent.locks.ReentrantLock",
        " Created in k.Shop.<clinit>():n",
        " at k.Shop.<clinit>(Shop.java:n)",
        " Contention 1: CONTD-COUNT 3, CONTD-TIME T",
        " at k.Guards.locked(Guards.java:n)",
        " at k.Shop.order(Shop.java:n)",
        r" blocked anna (2, T), =1+1\u001b[2J </script><b> (1, T)",
        " held in k.Shop.restock(k.Ledger$Work):n (3, T)",
        " by main",
    ]
    assert "blocked cashier" in till


def test_groups(shop):
    def counts(group, table, key):
        return [(row[key], row["contention_count"]) for row in locks.document(shop, "--group", group)[table]]

    assert counts("holder", "threads", "thread") == [("main", 4)]
    assert dict(counts("waiter", "threads", "thread")) == {
        "anna": 2,
        "cashier": 1,
        HOSTILE.replace("\n", " "): 1,
    }
    assert counts("class", "locks", "lock") == [
        ("java.util.concurrent.locks.ReentrantLock", 3),
        ("java.lang.Object", 1),
    ]
    assert [(site.split("(")[0], count) for site, count in counts("site", "sites", "holder_site")] == [
        ("k.Shop.restock", 3),
        ("k.Guards.block", 1),
    ]


def test_sorting_and_choosing(shop):
    assert [row["kind"] for row in locks.rows(shop, "--sort", "wait")] == ["monitor", "lock"]
    name = locks.rows(shop)[1]["lock"]
    assert [row["lock"] for row in locks.rows(shop, "--lock", name)] == [name]
    assert "no lock of that name" in prftrace("locks", "--lock", "CHM@*", cwd=shop).stderr
    assert "no hold times" in prftrace("locks", "-g", "waiter", "-s", "hold", status=2, cwd=shop).stderr


def test_a_thread_name_stays_text(shop):
    rows = csv.DictReader(io.StringIO(prftrace("locks", "-g", "waiter", "--format", "csv", cwd=shop).stdout))
    assert r"'=1+1\u001b[2J </script><b>" in [row["thread"] for row in rows]
    prftrace("html", cwd=shop)
    assert "</script><b>" not in (shop / "prf-report.html").read_text()


def test_waits_are_inside_their_calls_in_slow_and_the_timeline(shop):
    stock, till = locks.rows(shop)
    calls = json.loads(prftrace("slow", "--id", "order", "--format", "json", cwd=shop).stdout)["calls"]
    blocked = f"blocked on {stock['lock']} {stock['class']}"
    assert [(call["depth"], call["method"]) for call in calls] == [
        (0, "k.Shop.order(k.Ledger$Work)"),
        (1, blocked),
    ] * 3
    assert sum(call["total_ns"] for call in calls[1::2]) == pytest.approx(stock["contention_ns"], rel=0.25)

    events = {
        event["name"]: event for event in json.loads(prftrace("export", cwd=shop).stdout)["traceEvents"]
    }
    for outer, inner in ("k.Shop.order(k.Ledger$Work)", blocked), (
        "k.Shop.close()",
        f"waiting on {till['lock']} {till['class']}",
    ):
        call, wait = events[outer], events[inner]
        assert (wait["cat"], wait["tid"]) == ("lock", call["tid"]) and wait["dur"] >= 39_000
        assert call["ts"] <= wait["ts"] and wait["ts"] + wait["dur"] <= call["ts"] + call["dur"]


def test_the_page_has_the_locks(shop):
    prftrace("html", "-o", "locks.html", cwd=shop)
    parts = re.findall(r'class="section">(.*?)</script>', (shop / "locks.html").read_text(), re.DOTALL)
    sections = {section["id"]: json.dumps(section) for section in map(json.loads, parts)}
    name = locks.rows(shop)[0]["lock"]
    assert all(name in sections[section] for section in ("locks", "contention", "timeline", "flame"))
    assert "k.Shop.restock" in sections["contention"]


def test_a_stored_trace_stays_readable():
    columns = "lock", "contention_count", "contention_ns", "hold_count", "hold_ns", "wait_ns"
    stock, till = locks.rows(FIXTURE, ".")
    assert [stock[column] for column in columns] == ["AQS@6", 2, 89224378, 4, 118986376, 0]
    assert [till[column] for column in columns] == ["MON@12", 1, 42038961, 3, 57567901, 40212577]
    (stack,) = stock["contentions"]
    assert {waiter["thread"] for waiter in stack["waiters"]} == {"anna", "bert"}
    assert stack["holders"][0]["site"] == "k.Shop.restock(k.Ledger$Work):18"


@pytest.mark.parametrize("word", [b"\xff" * 8, b"\0" * 8], ids=["ones", "zeros"])
def test_damaged_totals_are_read_without_a_crash(tmp_path, word):
    content = (FIXTURE / "trace.prf").read_bytes()
    for kind, length in (5, 15), (6, 3):
        start = content.index(struct.pack("<HH", kind, length), 512)
        for offset in range(start + 4, start + 8 * length, 12):
            (tmp_path / "trace.prf").write_bytes(content[:offset] + word + content[offset + 8 :])
            assert "MON@12" in prftrace("locks", tmp_path, "--limit", 0).stdout
