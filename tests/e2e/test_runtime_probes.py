"""The probes' contract, with calls written by hand."""

import re

import pytest
from harness import RUNTIME_JAR, class_path, compile_sources, default_jdk, dump, instrument, report

pytestmark = pytest.mark.jvm_bound

INNER = "p.Hand.inner(int,java.lang.String[])"


def test_tokens_make_double_and_missed_exits_harmless(jdk, program, tmp_path):
    classes = program("by_hand", libraries=(RUNTIME_JAR,))
    assert jdk.java("-cp", class_path(classes, RUNTIME_JAR), "ByHand", cwd=tmp_path).stderr == ""

    assert [(row["Event"], row["Rc"], row["INT"], row["OPR"]) for row in dump(tmp_path)] == [
        ("0xae00", "0", "OUT", ""),
        ("0xae02", "0", "IN", ""),
        ("0xae03", "0", "IN", "7"),
        ("0xae02", "0", "IN", ""),
        ("0xae03", "1", "IN", "java.lang.IllegalStateException"),
        ("0xae02", "0", "IN", ""),
        ("0xae03", "0", "IN", "9"),
        ("0xae02", "0", "IN", ""),
        ("0xae03", "1", "IN", "java.lang.StackOverflowError"),
        ("0xae01", "0", "OUT", "11"),
    ]
    rows = report(tmp_path)
    assert {name: (row["calls"], row["errors"]) for name, row in rows.items()} == {
        "p.Hand.outer()": (1, 0),
        INNER: (4, 2),
    }
    assert rows["p.Hand.outer()"]["total_ns"] == rows["p.Hand.outer()"]["self_ns"] + rows[INNER]["total_ns"]
    assert b"secret" not in next(tmp_path.glob("prf-trace/*/trace.prf")).read_bytes()


@pytest.mark.parametrize("method", ["Lane::", "LockProfiler::"])
def test_hotspot_finds_the_large_probes_too_long_to_inline(tmp_path, method):
    source = """public class Hot { static int n; static void f() { synchronized (Hot.class) { n++; } }
        public static void main(String[] a) { for (int i = 0; i < 50000; i++) { f(); } } }"""
    instrument(compile_sources(tmp_path, {"Hot": source}), tmp_path / "out", "Hot.f(),f,false", "--locks")
    log = "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining", "-XX:-TieredCompilation", "-Xbatch"
    output = default_jdk().java(*log, "-cp", "out", "Hot", cwd=tmp_path).stdout
    assert re.search(rf"{method}\S+ \(\d+ bytes\) +hot method too big", output)
