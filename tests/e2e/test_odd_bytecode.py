"""Valid code that no compiler emits, and both sides of each limit. Each class's run(int) gets 0, 1 and 2."""

import collections
import re

import locks
import pytest
from harness import DEBIAN_JARS, calls, class_path, default_jdk, events, files_under, instrument

ASM = DEBIAN_JARS / "asm.jar"
OBJECT = "java/lang/Object"
SUPER = f"invokespecial {OBJECT} <init> ()V"
THROW = "new java/lang/Error | dup | invokespecial java/lang/Error <init> ()V | athrow"
LIST = "java/util/ArrayList"

Case = collections.namedtuple("Case", "body results constructor parent versions")


def method(body, results, versions=("49", "52")):
    return Case(body, results, None, OBJECT, versions)


def constructor(body, results, parent=OBJECT):
    make = "new {name} | dup | iload 0 | invokespecial {name} <init> (I)V | pop | iload 0 | ireturn"
    return Case(make, results, body, parent, ("49", "52"))


OLD = ("45", "49", "50-bare")
CASES = {
    "LoopToStart": method(
        "top: | iinc 0 1 | iload 0 | bipush 9 | if_icmplt top | iload 0 | ireturn", "9 9 9"
    ),
    "SpareOperands": method("lconst_1 | aconst_null | iload 0 | ireturn", "0 1 2"),
    "ArgumentOverwritten": method("dconst_1 | dstore 0 | dload 0 | d2i | ireturn", "1 1 1"),
    "Slot255": method("iload 0 | istore 254 | iload 254 | ireturn", "0 1 2"),
    "WideSlots": method("iload 0 | istore 300 | iinc 300 1000 | iload 300 | ireturn", "1000 1001 1002"),
    "MostLocals": method("iload 0 | istore 65532 | iload 65532 | ireturn", "0 1 2"),
    "DeadCode": method("iload 0 | ireturn | iconst_5 | ireturn", "0 1 2"),
    "NeverReturns": method(THROW, "Error Error Error"),
    "HandlerAtStart": method(
        "catch a b h | goto a | h: | pop | iconst_5 | ireturn | a: | iconst_4 | iload 0 | idiv | "
        "ireturn | b:",
        "5 4 2",
    ),
    "HandlerCoversItself": method(
        "catch a b h | a: | iconst_4 | iload 0 | idiv | ireturn | h: | pop | iconst_5 | ireturn | b:", "5 4 2"
    ),
    "HandlerCoversOnlyAReturn": method(
        "catch a b b | iload 0 | a: | ireturn | b: | pop | iconst_5 | ireturn", "0 1 2"
    ),
    "UninitializedAcrossBranch": method(
        f"new {LIST} | dup | iload 0 | ifeq a | iconst_1 | goto b | a: | iconst_m1 | b: | "
        f"invokespecial {LIST} <init> (I)V | invokevirtual {LIST} size ()I | ireturn",
        "IllegalArgumentException 0 0",
    ),
    "UninitializedAtReturn": method(f"new {OBJECT} | astore 1 | new {OBJECT} | iload 0 | ireturn", "0 1 2"),
    "FrameAt63": method(
        "iload 0 | ifeq a | times 57 nop | iconst_5 | ireturn | a: | iconst_4 | ireturn", "4 5 5"
    ),
    "Subroutine": method(
        "jsr s | jsr s | iload 0 | ireturn | s: | astore 1 | iinc 0 2 | ret 1", "4 5 6", OLD
    ),
    "ReturnInSubroutine": method(
        "jsr s | iconst_5 | ireturn | s: | astore 1 | iload 0 | ifeq r | iload 0 | ireturn | r: | ret 1",
        "5 1 2",
        OLD,
    ),
    "FinallyBySubroutine": method(
        "catch a b h | a: | iconst_4 | iload 0 | idiv | istore 1 | b: | jsr s | iload 1 | ireturn | "
        "h: | astore 2 | jsr s | aload 2 | athrow | s: | astore 3 | ret 3",
        "ArithmeticException 4 2",
        OLD,
    ),
    "BranchWithoutFrames": method(
        "iload 0 | ifeq a | iconst_5 | ireturn | a: | iconst_4 | ireturn", "4 5 5", OLD
    ),
    "FarConditional": method(
        "iload 0 | ifeq far | iload 0 | iconst_1 | if_icmpne on | iconst_5 | ireturn | on: | "
        "times 32750 nop | iconst_3 | ireturn | far: | iconst_4 | ireturn",
        "4 5 3",
    ),
    "FarBackwards": method(
        "top: | iload 0 | iconst_2 | if_icmplt on | iconst_5 | ireturn | on: | times 32755 nop | iinc 0 1 | "
        "aconst_null | ifnull top | iconst_0 | ireturn",
        "5 5 5",
    ),
    "FarSubroutine": method(
        "jsr s | iload 0 | ireturn | times 32760 nop | s: | astore 1 | iinc 0 2 | ret 1", "2 3 4", OLD
    ),
    "TwoSuperCalls": constructor(
        f"iload 1 | ifeq a | aload 0 | {SUPER} | return | a: | aload 0 | {SUPER} | return", "0 1 2"
    ),
    "NoSuperCall": constructor(THROW, "Error Error Error"),
    "ThisMoves": constructor(
        f"aload 0 | astore 2 | aconst_null | astore 0 | iconst_4 | iload 1 | idiv | pop | aload 2 | "
        f"{SUPER} | return",
        "ArithmeticException 1 2",
    ),
    "ThisOnlyOnTheStack": constructor(
        f"aload 0 | iconst_0 | istore 0 | iconst_4 | iload 1 | idiv | pop | {SUPER} | return",
        "ArithmeticException 1 2",
    ),
    "BodyBeforePrologue": constructor(
        f"goto a | b: | iconst_4 | iload 1 | idiv | pop | return | a: | aload 0 | {SUPER} | goto b",
        "ArithmeticException 1 2",
    ),
    "OtherObjectMadeFirst": constructor(
        f"aload 0 | new {OBJECT} | dup | {SUPER} | pop | {SUPER} | iconst_4 | iload 1 | idiv | pop | return",
        "ArithmeticException 1 2",
    ),
    "OperandsAcrossSuper": constructor(
        f"lconst_1 | aload 0 | iload 1 | iconst_1 | isub | invokespecial {LIST} <init> (I)V | pop2 | return",
        "IllegalArgumentException 1 2",
        LIST,
    ),
    "HandlerInPrologue": constructor(
        "catch a b h | a: | iconst_4 | iload 1 | idiv | pop | b: | goto s | h: | pop | s: | aload 0 | "
        f"invokespecial {LIST} <init> ()V | return",
        "0 1 2",
        LIST,
    ),
}
for padding in range(4):
    for switch in "tableswitch", "lookupswitch":
        CASES[f"Padded{padding}{switch}"] = method(
            f"times {padding} nop | iload 0 | {switch} c a b | a: | iconst_5 | ireturn | b: | iconst_4 | "
            "ireturn | c: | iconst_3 | ireturn",
            "5 4 3",
        )
CLASSES = {
    f"v{version.replace('-', '')}.{name}": (version, case)
    for name, case in CASES.items()
    for version in case.versions
}


def source_of(name, version, case):
    name = name.replace(".", "/")
    text = f"class {version} {name} {case.parent} | method run (I)I | {case.body.format(name=name)}"
    return text + (f" | method <init> (I)V | {case.constructor}" if case.constructor else "") + " | end\n"


@pytest.fixture(scope="module")
def tools(program):
    return program("assembler", libraries=(ASM,))


def assemble(tools, folder, source):
    (folder / "source.txt").write_text(source)
    default_jdk().java("-cp", class_path(tools, ASM), "Assembler", folder / "source.txt", folder / "in")
    return folder / "in"


def call_each(jdk, tools, classes, names):
    lines = jdk.java("-cp", class_path(tools, classes), "CallEach", *names, cwd=classes.parent).stdout
    return dict(line.split(" ", 1) for line in lines.splitlines())


@pytest.fixture(scope="module")
def odd(tools, tmp_path_factory):
    source = "".join(source_of(name, *details) for name, details in CLASSES.items())
    return assemble(tools, tmp_path_factory.mktemp("odd"), source)


def test_odd_code_runs_as_before_and_is_counted(odd, tools, tmp_path, jdk):
    instrument(odd, tmp_path / "out", "*,ALL,false", "--constructors", "--strict")
    results = {name: case.results for name, (_, case) in CLASSES.items()}
    assert call_each(jdk, tools, odd, CLASSES) == results
    assert call_each(jdk, tools, tmp_path / "out", CLASSES) == results
    assert calls(tmp_path) == {
        f"{name}.{member}(int)": (3, len(re.findall("Error|Exception", case.results)))
        for name, (_, case) in CLASSES.items()
        for member in ["run"] + ["<init>"] * bool(case.constructor)
    }


LOCK = "java/util/concurrent/locks/ReentrantLock"
NEW_MONITOR = f"new {OBJECT} | dup | {SUPER} | astore 2"
NEW_LOCK = f"new {LOCK} | dup | invokespecial {LOCK} <init> ()V | astore 2"
ENTER, LEAVE = "aload 2 | monitorenter", "aload 2 | monitorexit"
LOCK_CASES = {
    "OperandsUnderMonitor": method(
        f"{NEW_MONITOR} | iload 0 | lconst_1 | {ENTER} | {LEAVE} | pop2 | ireturn", "0 1 2"
    ),
    "UninitializedUnderMonitor": method(
        f"{NEW_MONITOR} | new {LIST} | dup | {ENTER} | {LEAVE} | invokespecial {LIST} <init> ()V | pop | "
        "iload 0 | ireturn",
        "0 1 2",
    ),
    "MonitorOnlyOnTheStack": method(
        f"new {OBJECT} | dup | {SUPER} | dup | monitorenter | monitorexit | iload 0 | ireturn", "0 1 2"
    ),
    "MonitorLeftInSubroutine": method(
        f"{NEW_MONITOR} | {ENTER} | jsr s | iload 0 | ireturn | s: | astore 1 | {LEAVE} | ret 1", "0 1 2", OLD
    ),
    "MonitorBeforeSuper": constructor(
        f"{NEW_MONITOR} | aload 0 | {ENTER} | {LEAVE} | {SUPER} | return", "0 1 2"
    ),
    "OperandsUnderLock": method(
        f"{NEW_LOCK} | iload 0 | dconst_1 | aload 2 | invokevirtual {LOCK} tryLock ()Z | pop | aload 2 | "
        f"invokevirtual {LOCK} unlock ()V | pop2 | ireturn",
        "0 1 2",
    ),
}


def test_odd_locking_runs_as_before_and_is_counted(tools, tmp_path, jdk):
    classes = {
        f"v{version.replace('-', '')}.{name}": (version, case)
        for name, case in LOCK_CASES.items()
        for version in case.versions
    }
    source = assemble(
        tools, tmp_path, "".join(source_of(name, *details) for name, details in classes.items())
    )
    instrument(source, tmp_path / "out", "*,ALL,false", "--constructors", "--locks", "--strict")
    assert call_each(jdk, tools, tmp_path / "out", classes) == dict.fromkeys(classes, "0 1 2")
    holds = [
        (row["created_at"].split("(")[0].rsplit(".", 1)[0], row["hold_count"], row["open_holds"])
        for row in locks.rows(tmp_path)
    ]
    assert collections.Counter(holds) == {(name, 1, 0): 3 for name in classes}


def test_branches_were_really_widened(odd, tmp_path):
    instrument(odd, tmp_path / "out", "*,ALL,false")
    for name, opcode in (
        ("v52/FarConditional", b"\xc8"),
        ("v52/FarBackwards", b"\xc8"),
        ("v49/FarSubroutine", b"\xc9"),
    ):
        # The opcode, then the high bytes of a distance just past 32 KB, forwards or backwards.
        wide = re.compile(opcode + b"(\0\0\x80|\xff\xff\x7f)")
        files = [(root / f"{name}.class").read_bytes() for root in (odd, tmp_path / "out")]
        assert [bool(wide.search(file)) for file in files] == [False, True]


def test_lines_up_to_65535(tools, tmp_path):
    body = "line 65535 | iload 0 | ifne a | iconst_1 | ireturn | a: | line 200 | iconst_2 | ireturn"
    instrument(
        assemble(tools, tmp_path, source_of("p.A", 52, method(body, ""))), tmp_path / "out", "p.A,A,false"
    )
    call_each(default_jdk(), tools, tmp_path / "out", ["p.A"])
    assert events(tmp_path)[1::2] == ["< p.A.run(int) 65535", "< p.A.run(int) 200", "< p.A.run(int) 200"]


def sweep(tools, folder, bodies, rules="*,ALL,false"):
    """Traces a class for each body. Gives the reason why each was left out, or None where it was traced."""
    names = [f"p.C{number}" for number in range(len(bodies))]
    source = "".join(source_of(name, 52, method(body, "")) for name, body in zip(names, bodies))
    classes = assemble(tools, folder, source + source_of("p.Small", 52, method("iload 0 | ireturn", "")))
    messages = instrument(classes, folder / "out", rules).stderr
    assert call_each(default_jdk(), tools, folder / "out", names) == dict.fromkeys(names, "0 1 2")
    reasons = dict(re.findall(r"(p\.C\d+)\.run\(int\) is not traced: (.*)", messages))
    assert calls(folder) == {f"{name}.run(int)": (3, 0) for name in names if name not in reasons}
    before, after = files_under(classes), files_under(folder / "out")
    assert {path for path in before if before[path] == after[path]} == {
        f"p/{name[2:]}.class" for name in reasons
    }
    return [reasons.get(name) for name in names], messages


def assert_one_border(reasons, cause):
    traced = reasons.count(None)
    assert 0 < traced < len(reasons)
    assert all(reason and cause in reason for reason in reasons[traced:])
    return traced


def code_size(path):
    """Of the method in a class of `sized`: its length stands before the entry probe and the nops."""
    return int.from_bytes(
        re.search(rb"(?s)(....)\xb2..\x12.\xb8..\xa7..\xb8..\x4c\0{99}", path.read_bytes())[1], "big"
    )


def sized(sizes):
    return [f"times {size - 2} nop | iload 0 | ireturn" for size in sizes]


def test_code_size_limit(tools, tmp_path):
    traced = assert_one_border(sweep(tools, tmp_path, sized(range(65485, 65536)))[0], "65,535 bytes")
    assert code_size(tmp_path / f"out/p/C{traced - 1}.class") == 65535


def test_a_method_is_not_pushed_out_of_the_compilers_reach(tools, tmp_path):
    reasons, _ = sweep(tools, tmp_path, sized(range(7950, 8002)))
    assert reasons.pop() is None  # it was never compiled
    traced = assert_one_border(reasons, "8,000 bytes")
    assert code_size(tmp_path / f"out/p/C{traced - 1}.class") == 8000


def test_unless_a_rule_names_it(tools, tmp_path):
    reasons, messages = sweep(tools, tmp_path, sized([8000]), "p.C0.run(int),A,false\n*,ALL,false")
    assert reasons == [None]
    assert "p.C0.run(int) is past 8,000 bytes with its probes" in messages


def test_constant_pool_limit(tools, tmp_path):
    bodies = [f"constants {count} | iload 0 | ireturn" for count in range(65485, 65533)]
    traced = assert_one_border(sweep(tools, tmp_path, bodies)[0], "constant pool is full")
    assert (tmp_path / f"out/p/C{traced - 1}.class").read_bytes()[8:10] == b"\xff\xff"


@pytest.mark.parametrize(
    "bodies, cause",
    [
        ([f"iload 0 | istore {slot} | iload {slot} | ireturn" for slot in (65532, 65533)], "local variables"),
        (
            [
                f"times {count} catch a b h | a: | iload 0 | b: | ireturn | h: | athrow"
                for count in (65531, 65532)
            ],
            "handlers",
        ),
    ],
    ids=["locals", "handlers"],
)
def test_count_limits(tools, tmp_path, bodies, cause):
    assert_one_border(sweep(tools, tmp_path, bodies)[0], cause)


def test_strict_refuses_an_untraced_target(tools, tmp_path):
    sweep(tools, tmp_path, sized([100, 65535]))
    result = instrument(tmp_path / "in", tmp_path / "strict", "*,ALL,false", "--strict", status=1)
    assert "p.C1.run(int) is not traced" in result.stderr
    assert not (tmp_path / "strict").exists()


def test_a_name_too_long_for_a_string_constant(tools, tmp_path):
    source = f"class 52 p/A {OBJECT} | method run (I)I | iload 0 | ireturn | "
    source += f"method {'m' * 65535} ()V | return | end"
    result = instrument(assemble(tools, tmp_path, source), tmp_path / "out", "p.A,A,false")
    assert "its name is too long" in result.stderr
    assert call_each(default_jdk(), tools, tmp_path / "out", ["p.A"]) == {"p.A": "0 1 2"}
    assert calls(tmp_path) == {"p.A.run(int)": (3, 0)}
