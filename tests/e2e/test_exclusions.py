"""The ! lines of userprf.cfg."""

import json

import pytest
from harness import (
    EVERYTHING,
    calls,
    compile_sources,
    default_jdk,
    files_under,
    instrument,
    listed,
    make_jar,
    prfinstrument,
    prftrace,
    write_rules,
)

WIDE = "com.sample.*,all,false"
NO_WORDS = "com.sample.Test.method()"
WORDS = "com.sample.Test.method(java.lang.String[])"
DIRECT = "com.sample.Services$Direct.serve()"


@pytest.fixture
def classes(program):
    return program("notes")


def summary(source, folder, rules, *arguments, **options):
    return json.loads(
        instrument(source, folder / "out", rules, "--summary", "-", *arguments, **options).stdout
    )


@pytest.mark.parametrize(
    "target",
    [NO_WORDS, WORDS, "com.sample.Test.method(*)", "com.sample.Test", "com.sample.sub.*"]
    + ["com.sample.Test.<init>()", "com.sample.Test.Test(*)"],
)
def test_it_takes_what_a_rule_with_its_target_would_select(classes, tmp_path, target):
    def methods(rules):
        return set(listed(classes, rules, tmp_path, "--strict", "--constructors"))

    named = methods(f"{target},named,false")
    assert named and methods(f"!{target}\n{WIDE}") == methods(WIDE) - named


def test_the_first_line_wins(classes, tmp_path):
    rules = f"{WORDS},above,false\n!com.sample.Test\n{NO_WORDS},below,false"
    assert listed(classes, rules, tmp_path) == {WORDS: ("above", "0xae00", "A", 1)}


def test_it_holds_against_inheritance_and_is_not_inherited(classes, tmp_path):
    rule = "com.sample.Service,service,true"
    everything = set(listed(classes, rule, tmp_path))
    assert {DIRECT, "com.sample.Services$Subclass.serve()"} <= everything
    assert set(listed(classes, f"!{DIRECT}\n{rule}", tmp_path, "--strict")) == everything - {DIRECT}


def test_an_excluded_method_does_not_use_up_the_limit(classes, tmp_path):
    rules = f"!{NO_WORDS}\ncom.sample.Test,test,false"
    assert list(listed(classes, rules, tmp_path, "--limit", 1, "--strict")) == [WORDS]


@pytest.mark.parametrize(
    "line",
    [" ! com.sample.Test ", "!com.sample.Test,,,", "!com.sample.Test # why", "\ufeff!com.sample.Test\r"],
)
def test_lines_as_people_save_them(classes, tmp_path, line):
    document = summary(classes, tmp_path, f"{line}\n{WIDE}", "--strict")
    assert (document["excluded_methods"], document["findings"]) == (2, [])


@pytest.mark.parametrize(
    "line, cause",
    [
        ("!com.sample.Test,ID,false", "a ! line has only a target"),
        (f"!{NO_WORDS},{WORDS}", "no second target"),
        ("!", "a name is missing"),
        ("!!com.sample.Test", "write one !"),
        ("！com.sample.Test", "write ! in ASCII"),
        ("!com.sample.Test#method()", "a method follows its class after a dot"),
    ],
)
def test_a_bad_line_excludes_nothing(classes, tmp_path, line, cause):
    document = summary(classes, tmp_path, f"{line}\n{WIDE}")
    ((kind, message),) = [finding.values() for finding in document["findings"]]
    assert (kind, document["excluded_methods"]) == ("bad_line", 0) and cause in message


@pytest.mark.parametrize(
    "target, reason",
    [
        ("com.sample.Tset", "did you mean com.sample.Test?"),
        ("com.sample.Test.method(String[])", f"did you mean {WORDS}?"),
        ("com.sample.Service", "a ! line does not reach its implementations; name those"),
        ("javax.sample.*", "are never rewritten"),
    ],
)
def test_a_line_that_matches_nothing_fails_strict(classes, tmp_path, target, reason):
    ((kind, message),) = map(dict.values, summary(classes, tmp_path, f"!{target}\n{WIDE}")["findings"])
    assert kind == "unmatched_exclusion"
    assert message.startswith(f"line 1: !{target} matches nothing: ") and message.endswith(reason)
    instrument(classes, tmp_path / "strict", f"!{target}\n{WIDE}", "--strict", status=1)


@pytest.mark.parametrize(
    "rules, reason",
    [
        (f"{WIDE}\n!{WORDS}", "the first line wins, so move it above line 1"),
        (f"!com.sample.Test\n!{WORDS}\n{WIDE}", "earlier ! lines match all of its methods"),
        (f"com.sample.Twin,twin,false\n!{WORDS}", "no rule selects its methods"),
    ],
)
def test_a_line_without_effect_is_named(classes, tmp_path, rules, reason):
    assert summary(classes, tmp_path, rules, "--strict")["findings"] == [
        {"kind": "overruled", "message": f"line 2: !{WORDS} has no effect: {reason}"}
    ]


def test_excluding_everything_is_a_failure(classes, tmp_path):
    assert "! lines exclude all" in instrument(classes, tmp_path / "out", f"!*\n{WIDE}", status=1).stderr


def test_an_excluded_class_hides_no_target(tmp_path):
    sources = {
        "lib/Base": "package lib; public abstract class Base implements Runnable {}",
        "p/Unsure": "package p; public class Unsure extends lib.Base { public void run() {} }",
        "p/Sure": "package p; public class Sure implements Runnable { public void run() {} }",
    }
    files = files_under(compile_sources(tmp_path, sources))
    entries = {name: files[name] for name in ("p/Unsure.class", "p/Sure.class")}
    jar = make_jar(tmp_path / "in.jar", {**entries, "q/Broken.class": b"no class"})
    rules = "java.lang.Runnable.run(),run,true\nq.*,q,false\n"

    def kinds(rules):
        return {finding["kind"] for finding in summary(jar, tmp_path, rules)["findings"]}

    hidden = {"missing_supertype", "unreadable_target"}
    assert hidden <= kinds(rules) and hidden <= kinds(rules + "!p.Unsure\n!q.*")
    assert not hidden & kinds("!p.Unsure\n!q.*\n" + rules)


def test_the_marker_tells_plans_apart_by_their_probes(hello_jar, tmp_path):
    rules = f"!app.Main.name()\n{EVERYTHING}"
    once, twice = tmp_path / "once.jar", tmp_path / "twice.jar"
    assert "Excluded 1 method by ! lines." in instrument(hello_jar, once, rules).stderr
    instrument(once, twice, f"# moved\n!app.Main.name(*)\n{EVERYTHING}", "--strict")
    assert twice.read_bytes() == once.read_bytes()
    for other in (EVERYTHING, f"!lib.*\n{rules}"):
        assert "from other rules" in instrument(once, twice, other, status=1).stderr


def test_layers_and_locks_keep_their_probes(tmp_path):
    source = """package p; public class Main {
        static void quiet() { synchronized (Main.class) { System.out.println("said"); } }
        public static void main(String[] words) { quiet(); }
    }"""
    classes = compile_sources(tmp_path, {"p/Main": source})
    instrument(classes, tmp_path / "out", f"!p.Main.quiet()\n{EVERYTHING}", "--layers", "stdio", "--locks")
    assert default_jdk().java("-Dprf.level=C", "-cp", "out", "p.Main", cwd=tmp_path).stdout == "said\n"
    assert list(calls(tmp_path, "--id", "ALL")) == ["p.Main.main(java.lang.String[])"]
    assert list(calls(tmp_path, "--id", "stdio").values()) == [(1, 0)]
    (lock,) = json.loads(prftrace("locks", "--format", "json", cwd=tmp_path).stdout)["locks"]
    assert lock["hold_count"] == 1
    result = instrument(classes, tmp_path / "alone", "!p.Main", "--locks")
    assert "it does not apply to --layers or --locks" in result.stderr


def test_thousands_of_lines(tmp_path):
    count = 5000
    body = " ".join(f"void m{number}() {{}}" for number in range(count))
    classes = compile_sources(tmp_path, {"p/Big": f"package p; class Big {{ {body} }}"})
    lines = [f"!p.Big.m{number}()" for number in range(1, 2 * count)]
    rules = write_rules(tmp_path, "\n".join([*lines, EVERYTHING]))
    result = prfinstrument("--list", classes, "-c", rules)
    assert result.stdout == f"p.Big.m0()\tALL\t0xae00\tA\t{2 * count}\n"
    assert result.stderr.count("matches nothing") == 10
    assert f"{count - 10} more ! lines match nothing" in result.stderr
