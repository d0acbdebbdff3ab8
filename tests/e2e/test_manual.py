"""Every example and note of Hitachi's userprf.cfg manual: the exact selection, and a real run's events."""

import pytest
from harness import ROOT, compile_java, default_jdk, dump, instrument, listed, make_jar

EXAMPLES = ROOT / "examples/manual"
A, B, C, D = (f"com.sample.Class{letter}." for letter in "ABCD")
A1 = "methodA1(java.lang.String,java.lang.Object)"
ALL = [A + A1, A + "methodA1(int)", A + "methodA2()", B + A1, B + "methodA2()", B + "methodB1()"]
ALL += [C + A1, C + "methodC1()", D + "methodD1()"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    return make_jar(
        folder / "in.jar", compile_java(EXAMPLES / "src", folder / "classes"), {"Main-Class": "app.Main"}
    )


@pytest.fixture(scope="module")
def notes(tmp_path_factory, program):
    return make_jar(tmp_path_factory.mktemp("notes") / "in.jar", program("notes"), {"Main-Class": "MyMain"})


def check(jar, rules, folder, expected):
    """`expected` has (ID, event ID) by method. Each method runs exactly once."""
    selection = listed(jar, rules, folder)
    assert {method: (row[0], int(row[1], 16)) for method, row in selection.items()} == expected
    instrument(jar, folder / "out.jar", rules)
    default_jdk().java("-jar", "out.jar", cwd=folder)
    recorded = sorted((row["ASCII"], row["INT"], int(row["Event"], 16), row["Rc"]) for row in dump(folder))
    assert recorded == sorted(
        (method, name if len(name) <= 32 else name[:32] + "*", event + step, "0")
        for method, (name, event) in expected.items()
        for step in (0, 1)
    )


@pytest.mark.parametrize(
    "name, identifier, event, methods",
    [
        ("method", "1000", 0xAE00, [A + A1]),
        ("method-overriders", "2000", 0xAE00, [A + "methodA2()", B + "methodA2()"]),
        ("overloads", "methodA1", 0xAE30, [A + A1, A + "methodA1(int)"]),
        ("overloads-overriders", "methodA1", 0xAE30, [A + A1, A + "methodA1(int)", B + A1, C + A1]),
        ("class", "TEST01", 0xAE00, ALL[:3]),
        ("class-overriders", "TEST02", 0xAE00, [B + A1, B + "methodA2()", B + "methodB1()", C + A1]),
        ("package", "6000", 0xAE00, ALL),
        ("package-overriders", "6000", 0xAE00, ALL + ["app.Main$Outsider.methodD1()"]),
    ],
)
def test_example(sample, tmp_path, name, identifier, event, methods):
    rules = (EXAMPLES / f"{name}.cfg").read_bytes()
    check(sample, rules, tmp_path, {method: (identifier, event) for method in methods})


def test_output_is_unchanged(sample, tmp_path, jdk):
    instrument(sample, tmp_path / "out.jar", "*,ALL,true", "--constructors", "--strict")
    traced = jdk.java("-jar", "out.jar", cwd=tmp_path)
    assert (traced.stdout, traced.stderr) == (jdk.java("-jar", sample).stdout, "")


@pytest.mark.parametrize(
    "tail, event",
    [
        (",0xae02,A", 0xAE02),
        (",0xae02", 0xAE02),
        (",0xae02,", 0xAE02),
        (",,A", 0xAE00),
        ("", 0xAE00),
        (",", 0xAE00),
        (",,", 0xAE00),
    ],
)
def test_optional_fields(notes, tmp_path, tail, event):
    check(
        notes,
        "com.sample.Test.method(),TEST1,false" + tail,
        tmp_path,
        {"com.sample.Test.method()": ("TEST1", event)},
    )


@pytest.mark.parametrize(
    "rule, methods",
    [
        ("MyMain.MyMain(),ID,false", ["MyMain.<init>()"]),
        ("MyMain.<init>(),ID,false", ["MyMain.<init>()"]),
        ("com.sample.Twin.Twin(),ID,false", ["com.sample.Twin.<init>()", "com.sample.Twin.Twin()"]),
        (
            "com.sample.Test.method(java.lang.String[]),ID,false",
            ["com.sample.Test.method(java.lang.String[])"],
        ),
        ("com.sample.Test$NestClass,ID,false", ["com.sample.Test$NestClass.nested()"]),
        ("com.sample.Test$NestClass.NestClass(),ID,false", ["com.sample.Test$NestClass.<init>()"]),
        (
            "com.sample.Test,ID,false",
            ["com.sample.Test.method()", "com.sample.Test.method(java.lang.String[])"],
        ),
        ("com.sample.sub.*,ID,false", ["com.sample.sub.deeper.Leaf.leaf()"]),
        (
            "com.sample.Service,ID,true",
            [f"com.sample.Services${c}.serve()" for c in ("Direct", "Subclass", "ViaSubinterface")],
        ),
    ],
)
def test_note(notes, tmp_path, rule, methods):
    check(notes, rule, tmp_path, {method: ("ID", 0xAE00) for method in methods})


@pytest.mark.parametrize(
    "rule, reason",
    [
        ("com.sample.Test.method(java.lang.String...),ID,false", "variable arguments as an array"),
        ("com.sample.Test.NestClass,ID,false", "written with $: com.sample.Test$NestClass"),
        ("com.sample.Test<java.lang.String,java.lang.Object>.method(),ID,false", "raw type"),
        ("com.sample.Service,ID,false", "com.sample.Service is an interface; write true"),
        ("com.sample.Test.inNativeCode(),ID,true", "is native"),
        ("com.sample.Services$Partial.serve(),ID,false", "is abstract"),
        ("com.sample.Nowhere,ID,false", "there is no class com.sample.Nowhere"),
        ("com.sample.Test.nowhere(),ID,false", "has no method nowhere"),
        ("org.nowhere.*,ID,false", "no class to trace in this package"),
        ("java.lang.String.length(),ID,false", "never rewritten"),
        ("javax.sample.*,ID,false", "never rewritten"),
        ("com.hitachi.Product,ID,false", "never rewritten"),
        ("JP.co.Hitachi.Product.run(),ID,true", "never rewritten"),
    ],
)
def test_what_cannot_be_a_target(notes, tmp_path, rule, reason):
    assert reason in instrument(notes, tmp_path / "out.jar", rule, status=1).stderr
    assert not (tmp_path / "out.jar").exists()


def test_wide_rules_skip_the_forbidden_packages(notes, tmp_path):
    methods = listed(notes, "*,ID,true", tmp_path)
    assert {method for method in methods if not method.startswith("com.sample.")} == {
        "MyMain.main(java.lang.String[])"
    }


def test_the_first_line_wins(sample, tmp_path):
    rules = f"{B}methodA2(),FIRST,false,0xc000\n{A}methodA2(),SECOND,true,0xcffe\n{A}methodA2(),THIRD,false"
    check(
        sample, rules, tmp_path, {B + "methodA2()": ("FIRST", 0xC000), A + "methodA2()": ("SECOND", 0xCFFE)}
    )


def test_a_long_id_is_cut_only_in_the_csv(sample, tmp_path):
    identifier = "!$%&'()*+-./:;<=>?@[\\]^_`{|}~0123456789"
    check(sample, f"{D}methodD1(),{identifier},false", tmp_path, {D + "methodD1()": (identifier, 0xAE00)})


def test_an_inherited_method_has_the_superclasss_id(notes, tmp_path):
    check(
        notes,
        "com.sample.Services$Base.inherited(),BASE,true",
        tmp_path,
        {"com.sample.Services$Base.inherited()": ("BASE", 0xAE00)},
    )


@pytest.mark.parametrize("level, expected", [("A", ["a"]), ("B", ["a", "b"]), ("C", ["a", "b", "c"])])
def test_levels(sample, tmp_path, level, expected):
    instrument(
        sample,
        tmp_path / "out.jar",
        f"{A}methodA2(),a,false\n{B}methodB1(),b,false,,B\n{C}methodC1(),c,false,,C",
    )
    default_jdk().java(f"-Dprf.level={level}", "-jar", "out.jar", cwd=tmp_path)
    assert [row["INT"] for row in dump(tmp_path)][::2] == expected
