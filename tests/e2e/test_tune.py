"""prftrace tune: its lines take out exactly the probes that were muted, or cost too much of their method."""

from harness import (
    compile_sources,
    default_jdk,
    files_under,
    instrument,
    listed,
    make_jar,
    prftrace,
    report,
)

SOURCE = """package p;
import java.util.function.IntUnaryOperator;
public class Hot {
    static int sum;
    Hot(int n) { sum += n; }
    Hot(String cold) {}
    static class Inner { Inner() { sum++; } Inner(long cold) {} void Inner(long n) { sum += n; } }
    static void add(int n) { sum += n; }
    static void add(int[][] rows, String label) { sum++; }
    static void add(long cold) {}
    static void $plus$größe() { sum++; }
    static void kotlin_impl() { sum++; }
    static void has_space() { sum++; }
    static void has_hash() { sum++; }
    static void has_break() { sum++; }
    static int twin_hot() { return 1; }
    static long twin_old() { return 2; }
    static void round(IntUnaryOperator lambda, Inner inner) {
        new Hot(1); new Inner(); inner.Inner(1); add(lambda.applyAsInt(1)); add(null, "");
        $plus$größe(); kotlin_impl(); has_space(); has_hash(); has_break(); sum += twin_hot();
    }
    public static void main(String[] words) {
        new Hot(""); add(1L); twin_old();
        Inner inner = new Inner(1L);
        for (int i = Integer.parseInt(words[0]); i > 0; i--) round(n -> n + 1, inner);
    }
}"""
RENAMED = {
    b"kotlin_impl": b"kotlin-impl",
    b"has_space": b"has space",
    b"has_hash": b"has#hash",
    b"has_break": b"has\n!p\x1b*,",
    b"twin_old": b"twin_hot",
}
RULES = "p.Hot.round(*),named,false\np.*,wide,false\n"
REMOVED = {
    "p.Hot.<init>(int)",
    "p.Hot$Inner.<init>()",
    "p.Hot.add(int)",
    "p.Hot.add(int[][],java.lang.String)",
    "p.Hot.$plus$größe()",
    "p.Hot.kotlin-impl()",
    "p.Hot.lambda$main$0(int)",
}
COMMENTS = {
    "# p.Hot$Inner.Inner(long) keeps its probe: its line would also match a constructor",
    "# p.Hot.has space() keeps its probe: no rule can spell this name",
    "# p.Hot.has#hash() keeps its probe: no rule can spell this name",
    "# p.Hot.has\\u000a!p\\u001b*,() keeps its probe: no rule can spell this name",
    "# p.Hot.twin_hot() keeps its probe: it differs only in its result type from a method that stays",
}


def test_the_round_trip(tmp_path):
    def renamed(content):
        for old, new in RENAMED.items():
            content = content.replace(old, new)
        return content

    def trace(rules, rounds):
        instrument(jar, tmp_path / "out.jar", rules, "--constructors", "--strict")
        assert default_jdk().java("-cp", "out.jar", "p.Hot", rounds, cwd=tmp_path).stderr == ""
        return prftrace("tune", cwd=tmp_path)

    files = files_under(compile_sources(tmp_path, {"p/Hot": SOURCE}))
    jar = make_jar(tmp_path / "in.jar", {name: renamed(content) for name, content in files.items()})
    brief = trace(RULES, 10)
    assert brief.stdout == "" and "no method was muted" in brief.stderr
    called = set(report(tmp_path))

    tuned = trace(RULES, 500_000)
    assert sorted(tuned.stdout.splitlines()) == sorted(COMMENTS | {f"!{name}" for name in REMOVED})
    assert "no ! line fits 5 of the methods" in tuned.stderr
    before, after = (
        set(listed(jar, rules, tmp_path, "--constructors", "--strict"))
        for rules in (RULES, tuned.stdout + RULES)
    )
    assert before - after == REMOVED
    assert set(trace(tuned.stdout + RULES, 500_000).stdout.splitlines()) == COMMENTS
    assert set(report(tmp_path)) == called - REMOVED


def test_a_method_that_one_of_several_runs_names_stays(tmp_path):
    classes = compile_sources(tmp_path, {"p/Hot": SOURCE})
    for rules in "p.*,wide,false", "p.Hot.add(int),mine,false\np.*,wide,false":
        instrument(classes, tmp_path / "out", rules)
        default_jdk().java("-cp", "out", "p.Hot", 200_000, cwd=tmp_path)

    lines = prftrace("tune", "--all", cwd=tmp_path).stdout.splitlines()
    assert "!p.Hot.has_space()" in lines and "!p.Hot.add(int)" not in lines
