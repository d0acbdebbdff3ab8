"""Compiled Java behaves as before, and its calls leave the right events."""

import re

import pytest
from harness import (
    PROGRAMS,
    all_jdks,
    calls,
    compile_java,
    compile_sources,
    default_jdk,
    events,
    instrument,
    run,
)
from runtime_harness import paths

TRAPS = PROGRAMS / "traps"


@pytest.fixture(scope="module", params=["javac", "javac-without-debug", "ecj"])
def compiled(request, program, tmp_path_factory):
    if request.param == "javac":
        return program("traps")
    classes = tmp_path_factory.mktemp("classes")
    if request.param == "ecj":
        run("ecj", "-8", "-g", "-proc:none", "-nowarn", "-d", classes, TRAPS)
    else:
        default_jdk().javac("--release", "8", "-nowarn", "-d", classes, *TRAPS.rglob("*.java"))
    return classes


def run_both(classes, folder, jdk, scenario, rules, *flags):
    instrument(classes, folder / "out", rules, "--constructors", "--strict")
    before = jdk.java("-cp", classes, "t.Main", scenario)
    after = jdk.java("-cp", "out", *flags, "t.Main", scenario, cwd=folder)
    assert before.stdout and (after.stdout, after.stderr) == (before.stdout, before.stderr)


def line_of(comment):
    lines = (TRAPS / "t/Exits.java").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))


def test_exits_have_their_line_or_exception(compiled, tmp_path, jdk):
    run_both(compiled, tmp_path, jdk, "Exits", "t.Exits,E,false")
    state = "java.lang.IllegalStateException"
    assert [event.replace("t.Exits.", "") for event in events(tmp_path)[2:]] == [
        *(
            "> run()",
            "> catches()",
            "> passes()",
            "> thrower()",
            f"! thrower() {state}",
            f"! passes() {state}",
        ),
        f"< catches() {line_of('caught')}",
        *("> replaces()", "> thrower()", f"! thrower() {state}"),
        *(
            "> pick(int)",
            f"< pick(int) {line_of('first')}",
            "> pick(int)",
            f"< pick(int) {line_of('second')}",
        ),
        "! replaces() java.lang.ArithmeticException",
        f"< run() {line_of('done')}",
    ]


def test_a_constructor_may_fail_before_in_or_after_super(compiled, tmp_path, jdk):
    rules = "\n".join(
        f"t.Constructors{name},C,false" for name in ("$Parent", "$Child", "$Broken", ".after()")
    )
    run_both(compiled, tmp_path, jdk, "Constructors", rules)
    brief = " ".join(
        event[0] + re.search(r"[$.](Parent|Child|Broken|after)", event)[1] for event in events(tmp_path)
    )
    assert brief.split(" >after <after ") == [
        ">Child >Parent <Parent <Child",
        ">Child !Child",
        ">Child >Parent !Parent !Child",
        ">Child >Parent <Parent !Child",
        ">Broken !Broken",
    ]
    assert calls(tmp_path)["t.Constructors$Child.<init>(t.Constructors$Stage)"] == (4, 3)


@pytest.mark.parametrize("parent", ["t.Delegations$Parent,C,false", ""])
def test_a_constructor_may_end_with_its_delegation(compiled, tmp_path, jdk, parent):
    rules = f"t.Delegations$Inner,C,false\nt.Delegations.after(),M,false\n{parent}"
    run_both(compiled, tmp_path, jdk, "Delegations", rules)
    counts = calls(tmp_path)
    assert counts["t.Delegations$Inner.<init>(t.Delegations,int)"] == (4, 2)
    assert counts["t.Delegations$Inner.<init>(t.Delegations,boolean)"] == (4, 2)
    assert paths(tmp_path)["after"]["calls"] == 4


def test_synchronized_code_is_still_compiled(compiled, tmp_path, jdk):
    log = tmp_path / "vm.log"
    logging = (
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+LogVMOutput",
        "-XX:-DisplayVMOutput",
        f"-XX:LogFile={log}",
    )
    flags = *logging, "-Xbatch", "-XX:+PrintCompilation"
    mismatches = tmp_path / "mismatches.log"
    if jdk.version > 8:
        flags += (f"-Xlog:monitormismatch=info:file={mismatches}",)
    run_both(compiled, tmp_path, jdk, "Monitors", "t.Monitors,M,false", *flags)
    compilations = re.findall(r"t\.Monitors::block.*", log.read_text())
    assert compilations and not [
        line for line in compilations if "SKIPPED" in line or "not compilable" in line
    ]
    assert jdk.version == 8 or mismatches.read_text() == ""
    assert calls(tmp_path)["t.Monitors.block(int)"] == (6000, 0)


BEAN = """
public class Bean {
    int value;
    int get() { return value; }
    void set(int value) { this.value = value; }
    boolean isSet() { return true; }
    int getOf(Bean other) { return other.value; }
    static int valueOf(Bean bean) { return bean.value; }
    static void clear(Bean bean) { bean.value = 0; }
    void step() { set(isSet() ? get() + 1 : 0); }

    public static void main(String[] arguments) {
        Bean bean = new Bean();
        for (int i = 0; i < 1000; i++) bean.step();
        try { bean.getOf(null); } catch (NullPointerException expected) {}
        try { valueOf(null); } catch (NullPointerException expected) {}
        try { clear(null); } catch (NullPointerException expected) {}
    }
}
"""


def test_accessors_are_still_inlined_and_their_lookalikes_still_fail(tmp_path):
    instrument(compile_sources(tmp_path, {"Bean": BEAN}), tmp_path / "out", "Bean,B,false")
    flags = "-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining"
    flags += ("-XX:CICompilerCount=1",)  # Two compiler threads would mix their lines.
    output = default_jdk().java(*flags, "-cp", "out", "Bean", cwd=tmp_path).stdout

    assert set(re.findall(r"Bean::(\w+) \(\d+ bytes\) +inline", output)) == {"get", "set", "isSet"}
    assert calls(tmp_path)["Bean.get()"] == (1000, 0)
    failures = [event for event in events(tmp_path) if event.startswith("!")]
    assert len(failures) == 3 and all("NullPointerException" in event for event in failures)


def test_a_class_looks_the_same_from_inside(compiled, tmp_path, jdk):
    run_both(compiled, tmp_path, jdk, "Shape", "t.*,ALL,false")
    assert calls(tmp_path)["t.Shape$Stored.length(int)"] == (1, 1)


def test_debug_tables_and_type_annotations_follow_their_code(program, tmp_path):
    def referents(classes):
        listing = run("javap", "-v", "-p", classes / "t/Shape.class").stdout
        listing = listing[listing.index("static int annotated") :].split("\n\n")[0]
        code = dict(re.findall(r"^ +(\d+): ([a-z]\w+)", listing, re.M))
        handlers = re.findall(r"^ +\d+ +\d+ +\d+ +(Class \S+|any)$", listing, re.M)
        return [
            [code[offset] for offset in re.findall(r"(?:offset|start_pc)=(\d+)", listing)],
            [handlers[int(index)] for index in re.findall(r"exception_index=(\d+)", listing)],
            [(line, code[offset]) for line, offset in re.findall(r"line (\d+): (\d+)", listing)][1:],
            [
                (name, code[offset])
                for offset, name in re.findall(r"^ +([1-9]\d*) +\d+ +\d+ +(\w+) +L", listing, re.M)
            ],
        ]

    instrument(program("traps"), tmp_path / "out", "t.Shape,S,false")
    before = referents(program("traps"))
    assert all(before) and referents(tmp_path / "out") == before


def test_java_25(tmp_path):
    jdk = all_jdks()[-1]
    if jdk.version < 25:
        pytest.skip("PRF_TEST_JDKS has no JDK 25")
    classes = compile_java(PROGRAMS / "modern", tmp_path / "classes", release=25, jdk=jdk)
    instrument(classes, tmp_path / "out", "m.*,ALL,false", "--constructors", "--strict")
    assert jdk.java("-cp", "out", "m.Main", cwd=tmp_path).stdout == jdk.java("-cp", classes, "m.Main").stdout
    counts = calls(tmp_path)
    assert counts["m.Main$Flexible.<init>(java.lang.String)"] == (3, 1)
    assert counts["m.Main$Square.<init>(int)"] == (2, 1)
    assert counts["m.Main.area(m.Main$Figure)"] == (2, 0)
