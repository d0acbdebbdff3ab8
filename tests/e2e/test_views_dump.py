"""prftrace dump: the PRF CSV."""

import csv
import datetime
import io
import re

import harness
import pytest
from recordings import CHECK, FETCH, GUARD, RELAY, REQUEST, record, record_in, requests

LONG_NAME = "java.lang.UnsupportedOperationException"


def dump(*arguments, run=None):
    return list(csv.DictReader(io.StringIO((run or requests()).prftrace("dump", *arguments).stdout)))


def moment(row):
    return f"{row['Date']} {row['Time']}.{row['Time(msec/usec/nsec)'].replace('/', '')}"


def test_the_columns_are_those_of_cprfed():
    assert requests().prftrace("dump").stdout.splitlines()[0] == (
        "PRF,Process,Thread(hashcode),Trace,ProcessName,Event,Date,Time,Time(msec/usec/nsec),Rc,ClientAP IP,"
        "ClientAP PID,ClientAP CommNo.,RootAP IP,RootAP PID,RootAP CommNo.,INT,OPR,OPT,ASCII"
    )
    (run,) = requests().json("report")["runs"]
    rows = dump()
    assert len(rows) == 2 * sum(row["calls"] for row in requests().methods().values())
    for row in rows:
        assert (row["PRF"], row["Process"], row["ProcessName"]) == ("Rec", str(run["pid"]), "views.jar")
        assert re.fullmatch(r"\d+\(\d+\)", row["Thread(hashcode)"])
        assert re.fullmatch(r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d\.\d{9}", moment(row))
        assert bytes.fromhex(row["OPT"]).decode() == row["ASCII"]


def test_events_are_in_local_time_order_and_numbered_per_thread():
    rows = dump()
    moments = [moment(row) for row in rows]
    assert moments == sorted(moments)
    start = datetime.datetime.fromisoformat(requests().json("report")["runs"][0]["start"][:19])
    first = datetime.datetime.strptime(moments[0][:19], "%Y/%m/%d %H:%M:%S")
    assert 0 <= (first - start).total_seconds() - 9 * 3600 < 60
    threads = {row["Thread(hashcode)"] for row in rows}
    assert len(threads) == 2
    for thread in threads:
        numbers = [int(row["Trace"]) for row in rows if row["Thread(hashcode)"] == thread]
        assert numbers == list(range(1, len(numbers) + 1))


def test_an_exit_has_its_line_or_its_exception():
    source = (harness.PROGRAMS / "views/views/Work.java").read_text().splitlines()
    line = str(source.index("            return;") + 1)
    third = [row for row in dump() if row["ASCII"] in (GUARD, RELAY, CHECK)][12:18]
    assert [(row["Event"], row["Rc"], row["INT"], row["OPR"], row["ASCII"]) for row in third] == [
        ("0xae00", "0", "work", "", GUARD),
        ("0xae00", "0", "work", "", RELAY),
        ("0xae00", "0", "work", "", CHECK),
        ("0xae01", "1", "work", "java.lang.IllegalStateException", CHECK),
        ("0xae01", "1", "work", "java.lang.IllegalStateException", RELAY),
        ("0xae01", "0", "work", line, GUARD),
    ]


@pytest.mark.parametrize(
    "arguments, name",
    [
        ((), FETCH),
        (("--name", "signature"), FETCH),
        (("--name", "method"), "views.store.Store.fetch"),
        (("--name", "class"), "views.store.Store"),
        (("--name", "package"), "views.store"),
    ],
)
def test_name_styles(arguments, name):
    assert {(row["ASCII"], row["OPT"]) for row in dump("-m", "fetch", *arguments)} == {
        (name, name.encode().hex())
    }


@pytest.mark.parametrize(
    "arguments, cut",
    [
        ((), "*" + LONG_NAME[-32:]),
        (("--cut", "front"), "*" + LONG_NAME[-32:]),
        (("--cut", "back"), LONG_NAME[:32] + "*"),
        (("--cut", "center"), LONG_NAME[:16] + "*" + LONG_NAME[-16:]),
        (("--cut", "none"), LONG_NAME),
    ],
)
def test_cut_styles(arguments, cut):
    assert {row["OPR"] for row in dump(*arguments) if row["Rc"] == "1"} == {
        cut,
        "java.lang.IllegalStateException",
    }


def test_long_names_are_cut_by_characters_on_both_sides_of_the_limits(tmp_path):
    exact, over, method = "E" + "é" * 29, "F" + "é" * 30, "m" + "é" * 300
    source = f"""package p;
        public class A {{
            static void {method}(RuntimeException e) {{ throw e; }}
            public static void main(String[] a) {{
                for (RuntimeException e : new RuntimeException[] {{new {exact}(), new {over}()}}) {{
                    try {{ {method}(e); }} catch (RuntimeException caught) {{ }}
                }}
            }}
        }}
        class {exact} extends RuntimeException {{}}
        class {over} extends RuntimeException {{}}"""
    harness.instrument(harness.compile_sources(tmp_path, {"p/A": source}), tmp_path / "out", "p.A,a,false")
    harness.default_jdk().java("-cp", "out", "p.A", cwd=tmp_path)
    failed = [row for row in harness.dump(tmp_path) if row["Rc"] == "1"]
    assert [row["OPR"] for row in failed] == [f"p.{exact}", f"*.{over}"]
    assert {row["ASCII"] for row in failed} == {f"p.A.{method}"[:256]}


def test_filters_keep_the_records_as_they_are():
    rows = dump()
    worker = [row for row in rows if row["Thread(hashcode)"] != rows[0]["Thread(hashcode)"]]
    assert dump("--thread", "worker-1") == worker
    assert dump("--thread", worker[0]["Thread(hashcode)"].split("(")[0]) == worker
    assert (
        dump("--id", "entry")
        == dump("--method", "request")
        == [row for row in rows if row["ASCII"] == REQUEST]
    )
    first, last = moment(rows[100]), moment(rows[700])
    assert dump("--from", first, "--to", last) == [row for row in rows if first <= moment(row) <= last]


def test_filters_by_process(tmp_path):
    record_in(tmp_path, "pause", 1, 1)
    run = record_in(tmp_path, "pause", 1, 2)
    both = dump("--all", run=run)
    older = both[0]["Process"]
    assert dump("--process", older, run=run) == [row for row in both if row["Process"] == older] == both[:10]
    assert dump(run=run) == both[10:]
    assert "no run of process 1 " in run.prftrace("dump", "--process", "1", status=1).stderr


def test_an_unfinished_call_has_no_exit():
    run = record("halt")
    assert [row["Event"] for row in dump(run=run)] == [
        "0xae00",
        "0xae01",
        "0xae00",
        "0xae00",
        "0xae00",
        "0xae01",
    ]
    assert "unfinished calls (2) have no exit record" in run.prftrace("dump").stderr
