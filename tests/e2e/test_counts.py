"""The summary counts the probes that are in the output, and each method that is left out once."""

import json

import pytest
from harness import EVERYTHING, compile_sources, default_jdk, prfinstrument, run, write_rules
from test_odd_bytecode import ASM, OBJECT, SUPER, assemble

LOCK = "java/util/concurrent/locks/ReentrantLock"
COMMIT = "aconst_null | invokeinterface java/sql/Connection commit ()V"
UNLOCK = f"aconst_null | invokevirtual {LOCK} unlock ()V"
SMALL = f"class 52 p/Small {OBJECT} | method run ()V | {COMMIT} | return | end\n"


@pytest.fixture
def assembled(program, tmp_path):
    return lambda source: assemble(program("assembler", libraries=(ASM,)), tmp_path, SMALL + source)


def summarize(source, out, *options):
    options = "--layers", "all", "--locks", "--summary", "-", *options
    return json.loads(prfinstrument(source, out, *options, cwd=out.parent).stdout)


def probes_in(folder):
    """How many built-in probes javap sees."""
    classes = [path for path in folder.rglob("*.class") if "prfruntime" not in path.name]
    code = run(default_jdk().home / "bin/javap", "-c", "-p", *classes).stdout
    return code.count("$1.begin:") + code.count("$1.lock:")


def test_a_site_that_can_take_no_probe_is_named_and_not_counted(assembled, tmp_path):
    # With an unfinished `this` only on the stack, no handler can have a frame.
    body = f"aload 0 | iconst_0 | istore 0 | {COMMIT} | {SUPER} | return"
    summary = summarize(
        assembled(f"class 52 p/Odd {OBJECT} | method <init> ()V | {body} | end"), tmp_path / "out"
    )
    assert summary["built_in_points"] == probes_in(tmp_path / "out") == 1
    assert summary["untraced_methods"] == 1
    assert [
        finding["message"] for finding in summary["findings"] if finding["kind"] == "untraced_method"
    ] == ["p.Odd.<init>() is left without its built-in probes: no handler can stand at its call at offset 4"]


def test_dead_code_has_no_sites(assembled, tmp_path):
    source = (
        f"class 49 p/Dead {OBJECT} | method run ()V | {UNLOCK} | return | {COMMIT} | {UNLOCK} | return | end"
    )
    summary = summarize(assembled(source), tmp_path / "out", "--strict")
    assert summary["built_in_points"] == probes_in(tmp_path / "out") == 2


def test_a_site_in_code_without_frames_has_its_own_line(assembled, tmp_path):
    """Such code is followed along its jumps, here to line 30 before the call."""
    body = f"line 10 | iconst_0 | ifeq a | line 20 | goto b | a: | {COMMIT} | return | b: | line 30 | return"
    summarize(assembled(f"class 49 p/Old {OBJECT} | method run ()V | {body} | end"), tmp_path / "out")
    assert b"p.Old.run():20" in (tmp_path / "out/p/Old.class").read_bytes()


def test_a_call_of_super_is_no_site(tmp_path):
    sources = {
        "Log": "import java.io.*; class Log extends PrintStream { Log(OutputStream out) "
        "{ super(new BufferedOutputStream(out)); } }",
        "Gate": "class Gate extends java.util.concurrent.Semaphore { Gate() "
        "{ super(new Thread().getPriority()); acquireUninterruptibly(); } }",
    }
    summary = summarize(compile_sources(tmp_path, sources), tmp_path / "out", "--strict")
    assert summary["built_in_points"] == probes_in(tmp_path / "out") == 2


FULL = (
    f"class 52 p/Full {OBJECT} | method small ()V | {UNLOCK} | return | "
    f"method run ()V | {COMMIT} | {UNLOCK} | times 65520 nop | return | end"
)


@pytest.mark.parametrize("options, untraced", [((), 1), (("--limit", 1), 2)])
def test_a_method_that_is_left_out_counts_once(assembled, tmp_path, options, untraced):
    write_rules(tmp_path, f"p.Small,S,false\n{EVERYTHING}")
    summary = summarize(assembled(FULL), tmp_path / "out", *options)
    assert summary["untraced_methods"] == untraced
    assert sum("without its built-in probes" in finding["message"] for finding in summary["findings"]) == 1


def test_a_second_run_counts_the_points_that_are_there(assembled, tmp_path):
    first = summarize(assembled(FULL), tmp_path / "out")
    second = summarize(tmp_path / "out", tmp_path / "again")
    assert first["built_in_points"] == second["built_in_points"] == probes_in(tmp_path / "again") == 2
    assert (second["untraced_methods"], second["findings"]) == (1, first["findings"])


def test_a_method_gets_all_of_its_probes_or_none(assembled, tmp_path):
    """Each kind would fit alone below the 8,000 bytes that HotSpot compiles."""
    source = assembled(
        f"class 52 p/Tight {OBJECT} | method run ()V | {COMMIT} | {UNLOCK} | times 7935 nop | return | end"
    )
    for option in "--layers=jdbc", "--locks":
        prfinstrument(source, tmp_path / option.strip("-"), option, "--strict", cwd=tmp_path)
    write_rules(tmp_path, EVERYTHING)
    prfinstrument(source, tmp_path / "rules", "--strict", cwd=tmp_path)

    summary = summarize(source, tmp_path / "out")
    assert (summary["traced_methods"], summary["built_in_points"], summary["untraced_methods"]) == (1, 1, 1)
    assert "p.Tight.run() is not traced, and is left without its built-in probes" in str(summary["findings"])
    assert (tmp_path / "out/p/Tight.class").read_bytes() == (source / "p/Tight.class").read_bytes()
