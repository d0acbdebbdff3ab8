"""The probes' contract, with calls written by hand."""

import re

import pytest
from harness import RUNTIME_JAR, class_path, default_jdk, dump, report, run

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


@pytest.mark.parametrize("method", ["call.Lane.enter", "call.Lane.exit", "lock.LockProfiler.begin"])
def test_the_large_probes_are_too_long_for_hotspot_to_inline(method):
    owner, name = method.rsplit(".", 1)
    classes = RUNTIME_JAR.with_name("prf-classes.jar")
    listing = run(default_jdk().home / "bin/javap", "-p", "-c", "-cp", classes, f"prfruntime.{owner}")
    code = next(part for part in listing.stdout.split("\n\n") if f" {name}(" in part)
    assert max(map(int, re.findall(r"^ +(\d+): [a-z]", code, re.MULTILINE))) >= 325
