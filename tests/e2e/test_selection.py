"""What rules select through inheritance, and what is said when they select nothing."""

import random
import re
import shutil

import pytest
from harness import (
    calls,
    compile_sources,
    default_jdk,
    files_under,
    instrument,
    listed,
    make_jar,
    prfinstrument,
    run,
    write_rules,
)


@pytest.fixture
def classes(program):
    return program("inheritance")


def short(selection):
    return sorted(re.sub(r"^h[\w.]*?\.[A-Z]\w*(\$|\.(?=lambda))", "", method) for method in selection)


@pytest.mark.parametrize(
    "rule, expected",
    [
        (
            "h.Generics$Box.put(java.lang.Object)",
            ["Box.put(java.lang.Object)", "Deeper.put(java.lang.String)", "TextBox.put(java.lang.String)"],
        ),
        ("h.Generics$Box.get()", ["Box.get()", "TextBox.get()"]),
        ("h.Generics$Sink", ["Plain.accept(java.lang.Integer)"]),
        ("h.Shapes$Base.hidden()", ["Base.hidden()"]),
        ("h.Shapes$Base.shared()", ["Base.shared()"]),
        ("h.Shapes$Base.local()", ["Base.local()", "Opener.local()", "ThroughOpener.local()"]),
        (
            "h.Tasks$Task",
            [
                "Supplier.work()",
                "Task.describe()",
                "Task.make()",
                "Task.lambda$make$0()",
                "WithDefault.work()",
                "lambda$all$0()",
                "lambda$all$5ac1c8a3$1()",
            ],
        ),
        ("h.Tasks$Typed.take(java.lang.Object)", ["lambda$all$1(java.lang.String)"]),
    ],
)
def test_true_selects_what_the_jvm_would_run(classes, tmp_path, rule, expected):
    def plain(name):
        # A serializable lambda's name has a hash in it.
        return "lambda$all$serializable()" if name.count("$") == 3 else name

    assert sorted(map(plain, short(listed(classes, rule + ",ID,true", tmp_path)))) == sorted(
        map(plain, expected)
    )


def test_an_interface_with_false_selects_only_its_own_bodies(classes, tmp_path):
    assert short(listed(classes, "h.Tasks$Task,ID,false", tmp_path)) == [
        "Task.describe()",
        "Task.lambda$make$0()",
        "Task.make()",
    ]


def test_one_call_is_one_record(classes, tmp_path, jdk):
    instrument(classes, tmp_path / "out", "h.*,ID,false", "--constructors", "--strict")
    jdk.java("-cp", "out", "h.Generics", cwd=tmp_path)
    assert calls(tmp_path) == {
        "h.Generics.main(java.lang.String[])": (1, 0),
        "h.Generics$Box.<init>()": (1, 0),
        "h.Generics$TextBox.<init>()": (1, 0),
        "h.Generics$TextBox.put(java.lang.String)": (1, 0),
        "h.Generics$TextBox.get()": (1, 0),
        "h.Generics$Secret.<init>()": (1, 0),
        "h.Generics$Secret.tell()": (1, 0),
    }


def test_a_rule_that_earlier_lines_overrule_is_named(classes, tmp_path):
    narrow = "h.Tasks.referenced(),narrow,false"
    late = instrument(classes, tmp_path / "late", f"h.*,wide,false\n{narrow}", "--strict")
    assert "line 2: h.Tasks.referenced() has no effect" in late.stderr
    assert "no effect" not in instrument(classes, tmp_path / "early", f"{narrow}\nh.*,wide,false").stderr


def test_a_method_reference_is_mentioned(classes, tmp_path):
    result = instrument(classes, tmp_path / "out", "h.Tasks$Task.work(),ID,true", "--strict")
    assert (
        "h.Tasks implements h.Tasks$Task.work() with a method reference, which has no body of its own; "
        "its target is h.Tasks.referenced()" in result.stderr
    )


def test_a_package_is_not_a_prefix(classes, tmp_path):
    assert {method.split(".")[0] for method in listed(classes, "h.*,ID,false", tmp_path)} == {"h"}


def test_constructors_are_added_on_request(classes, tmp_path):
    assert short(
        listed(classes, "h.Tasks,ID,false", tmp_path, "--constructors").keys()
        - listed(classes, "h.Tasks,ID,false", tmp_path).keys()
    ) == ["h.Tasks.<clinit>()", "h.Tasks.<init>()"]


def test_types_of_the_jdk(classes, tmp_path, jdk):
    rules = "java.lang.Runnable.run(),R,true\njava.util.Collection.size(),S,true"
    assert short(listed(classes, rules, tmp_path, "--jdk", jdk.home, "--strict")) == [
        "Listing.size()",
        "Worker.run()",
        "lambda$task$0()",
    ]


def test_a_compressed_jdk_image(classes, tmp_path):
    run(
        default_jdk().home / "bin/jlink",
        "--add-modules",
        "java.base",
        "--compress=2",
        "--output",
        tmp_path / "jre",
    )
    assert short(
        listed(classes, "java.util.Collection.size(),S,true", tmp_path, "--jdk", tmp_path / "jre")
    ) == ["Listing.size()"]


def test_the_jdk_is_not_needed_for_the_applications_types(classes, tmp_path):
    nowhere = {"JAVA_HOME": "", "PATH": "/nonexistent"}
    assert (
        "JDK"
        not in instrument(classes, tmp_path / "out", "h.Generics$Box,ID,true", "--strict", env=nowhere).stderr
    )
    assert (
        "there is no JDK"
        in instrument(classes, tmp_path / "out", "java.lang.Runnable,ID,true", env=nowhere, status=1).stderr
    )


@pytest.fixture
def split(classes, tmp_path):
    """in.jar has Box and Deeper; TextBox, which lies between them, is in a library."""
    files = files_under(classes)
    library = {name: files.pop(name) for name in ["h/Generics$TextBox.class"]}
    (tmp_path / "lib dir").mkdir()
    make_jar(tmp_path / "lib dir/middle.jar", library)
    shutil.unpack_archive(tmp_path / "lib dir/middle.jar", tmp_path / "loose", "zip")
    make_jar(tmp_path / "pointer.jar", {}, {"Class-Path": "absent.jar lib%20\r\n dir/middle.jar pointer.jar"})
    make_jar(tmp_path / "in.jar", files)
    make_jar(tmp_path / "with-manifest.jar", files, {"Class-Path": "pointer.jar"})
    (tmp_path / "path.txt").write_text("absent\r\nlib dir/middle.jar\r\n")
    return tmp_path


@pytest.mark.parametrize(
    "jar, options",
    [
        ("in.jar", ["--classpath", "absent.jar:lib dir/middle.jar"]),
        ("in.jar", ["-cp", "lib dir/*"]),
        ("in.jar", ["--classpath=loose"]),
        ("in.jar", ["--classpath", "@path.txt"]),
        ("in.jar", ["--classpath", "pointer.jar"]),
        ("with-manifest.jar", []),
    ],
)
def test_inheritance_through_the_class_path(split, jar, options):
    selection = listed(jar, "h.Generics$Box.put(*),ID,true", split, *options, cwd=split)
    assert short(selection) == ["Box.put(java.lang.Object)", "Deeper.put(java.lang.String)"]


@pytest.mark.parametrize("target", ["h.Generics$Box.put(*)", "h.Generics$Box", "h.Generics$TextBox"])
def test_a_missing_supertype_is_named(split, target):
    result = instrument(split / "in.jar", split / "out.jar", target + ",ID,true", status=None)
    assert (
        "h.Generics$TextBox was not found, so it is unknown whether a rule with true selects "
        "h.Generics$Deeper.put(java.lang.String); add its JAR with --classpath" in result.stderr
    )


def test_a_missing_supertype_that_can_hide_nothing_is_not(split):
    assert "not found" not in instrument(split / "in.jar", split / "out.jar", "h.Shapes$Base,ID,true").stderr


@pytest.mark.parametrize(
    "target, reason",
    [
        ("h.Generics.TextBox.get()", "a nested class is written with $: h.Generics$TextBox"),
        (
            "h.Generics$TextBox.put(String)",
            "(types are written with their package); did you mean h.Generics$TextBox.put(java.lang.String)?",
        ),
        ("h.Generics$TextBox.gett()", "did you mean h.Generics$TextBox.get()?"),
        ("h.Generics$Deeper.get()", "inherited; name it where it is declared: h.Generics$TextBox.get()"),
        ("h.Generics$Box.hashCode()", "inherited; name it where it is declared: java.lang.Object.hashCode()"),
        ("h.Genercs", "did you mean h.Generics?"),
        ("Generics", "did you mean h.Generics?"),
        ("h.Generics.main", "h.Generics.main(*)"),
        ("h", "a package is written h.*"),
        ("h.Generics.*", "is a class"),
        ("hx.othr.*", "did you mean hx.other.*?"),
        ("h.Shapes$Finalized.finalize()", "is empty"),
        ("h.Generics$Joined", "inherited"),
    ],
)
def test_a_rule_that_selects_nothing_gets_the_reason(classes, tmp_path, target, reason):
    rules = f"h.Tasks,OK,false\n{target},ID,false"
    warning = next(
        line for line in instrument(classes, tmp_path / "out", rules).stderr.splitlines() if "warning" in line
    )
    assert f"line 2: {target} selects nothing: " in warning and reason in warning
    instrument(classes, tmp_path / "strict", rules, "--strict", status=1)
    assert not (tmp_path / "strict").exists()


def test_limit_keeps_the_earliest_lines(classes, tmp_path):
    rules = "h.Shapes$Base.local(),A,false\nh.Generics$Box,B,false"
    assert short(listed(classes, rules, tmp_path, "--limit", 2)) == [
        "Base.local()",
        "Box.put(java.lang.Object)",
    ]
    result = instrument(classes, tmp_path / "out", rules, "--limit", 2)
    assert (
        "BCI count exceeded a limit." in result.stderr
        and "h.Generics$Box.get() is not traced" in result.stderr
    )
    instrument(classes, tmp_path / "out", rules, "--limit", 2, "--strict", status=1)
    instrument(classes, tmp_path / "out", rules, "--limit", 3, "--strict")


def test_verbose_logs_each_class(classes, tmp_path):
    result = instrument(classes, tmp_path / "out", "h.Generics$Box,B,false", "--verbose")
    assert "BCI process finished successfully.<class=h.Generics$Box>" in result.stderr


def test_list_writes_nothing(classes, tmp_path):
    result = prfinstrument(
        "--list",
        classes,
        "-c",
        write_rules(tmp_path, "\nh.Generics$Box.get(),X,false,0xc000,C"),
        cwd=tmp_path,
    )
    assert result.stdout == "h.Generics$Box.get()\tX\t0xc000\tC\t2\n"
    assert [path.name for path in tmp_path.iterdir()] == ["userprf.cfg"]


def random_family(generator, family):
    """Classes in two packages that extend one another at random, each perhaps declaring m()."""
    sources, strongest = {}, {}
    ranks = ["", "protected", "public"]
    for index in range(7):
        package = f"f{family}{generator.choice('ab')}"
        parent = generator.choice(list(sources)) if sources else None
        rank = max(strongest.get(parent, 0), generator.choice([0, 0, 0, 1, 2]))
        name = f"{package}.C{index}"
        body = (
            f'{ranks[rank]} String m() {{ return "{name}.m()"; }}'
            if not parent or generator.random() < 0.7
            else ""
        )
        strongest[name] = rank if body else strongest[parent]
        caller = f"public static String call({name} target) {{ return target.m(); }}" if body else ""
        extends = f"extends {parent}" if parent else ""
        sources[name] = f"package {package}; public class C{index} {extends} {{ {body} {caller} }}"
    return sources


def test_random_hierarchies_agree_with_the_jvms_dispatch(tmp_path):
    generator = random.Random(20)
    families = [random_family(generator, family) for family in range(25)]
    roots = [(root, list(family)) for family in families for root in family if "call(" in family[root]]
    probes = "".join(
        f'for (Object o : new Object[] {{{", ".join(f"new {name}()" for name in names)}}})'
        f' if (o instanceof {root}) System.out.println("{root} " + {root}.call(({root}) o));\n'
        for root, names in roots
    )
    sources = {name.replace(".", "/"): text for family in families for name, text in family.items()}
    sources["Oracle"] = f"public class Oracle {{ public static void main(String[] a) {{ {probes} }} }}"
    classes = compile_sources(tmp_path, sources)
    pairs = [line.split() for line in default_jdk().java("-cp", classes, "Oracle").stdout.splitlines()]
    assert len(roots) > 100
    for root, _ in roots:
        assert set(listed(classes, f"{root}.m(),ID,true", tmp_path)) == {
            body for r, body in pairs if r == root
        }, root
