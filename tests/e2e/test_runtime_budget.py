"""Muting: which methods the budget takes, what stays exact, and switching while the gates are closed."""

import re
import time

import pytest
from harness import RUNTIME_JAR, class_path, compile_sources, default_jdk, files_under, instrument, make_jar
from runtime_harness import Application, branch_counts, counts, read, wait_until

pytestmark = pytest.mark.jvm_bound

# Two compiler threads would mix their lines.
COMPILER_LOG = "-XX:+PrintCompilation", "-Xbatch", "-XX:CICompilerCount=1"


def muted(app):
    return {name for name, row in app.rows().items() if "calls" in row["lower_bounds"]}


def test_half_a_million_calls_are_all_timed(app):
    app.run("Script", "branches 166000")
    assert (app.counts("--no-samples"), muted(app)) == (branch_counts(166_000), set())


def test_hot_tiny_methods_are_muted_but_not_named_or_long_ones(app):
    app.run("Script", "branches 1000000", "levels-often 700000", "spins 2000 200", level="B")

    rows = app.rows()
    assert {"branch", "leaf"} <= muted(app) <= {"branch", "leaf", "fail"}
    assert 300_000 < rows["leaf"]["calls"] < 600_000
    assert (rows["advanced"]["calls"], rows["spin"]["calls"], rows["outer"]["calls"]) == (700_000, 2000, 1)


def test_a_long_method_is_not_muted_while_its_first_recursion_goes_on(tmp_path):
    """It takes many tiny methods to keep the budget in debt for long."""
    tiny = [f"tiny{number}()" for number in range(400)]
    source = f"""public class Walk {{
        {" ".join(f"static void {each} {{}}" for each in tiny)}
        static void walk(int depth) {{
            for (long start = System.nanoTime(); System.nanoTime() - start < 300_000;) {{}}
            {"; ".join(tiny)};
            if (depth > 0) {{ walk(depth - 1); walk(depth - 1); }}
        }}
        public static void main(String[] arguments) {{ walk(10); }}
    }}"""
    instrument(compile_sources(tmp_path, {"Walk": source}), tmp_path / "out", "Walk,W,false")
    app = Application(default_jdk(), tmp_path / "out", tmp_path)
    app.run("Walk")
    # The slower the machine, the fewer of them the budget needs.
    assert {name[:4] for name in muted(app)} == {"tiny"} and app.rows()["walk"]["calls"] == 2047


def test_a_method_that_is_hot_only_at_the_start_stays_exact_and_is_tuned_away(app):
    app.run("Script", "branches 100000", "descents 2000000")

    assert muted(app) == {"descend"} and app.counts()["leaf"] == (200_000, 0)
    assert app.rows()["leaf"]["p50_ns"] is not None
    assert "!app.Work.leaf(int)\n" in app.trace("tune").stdout


def test_tune_also_takes_a_cool_tiny_method_unless_it_is_named_or_outermost(app):
    def tuned(*commands):
        app.run("Script", *commands, level="B")
        return app.trace("tune").stdout.split()

    hot, cool = "descents 2000000", "leaves 5000 200"
    assert tuned(hot, cool, "named-inside 3000", "spins 40 1000") == [
        "!app.Work.descend(int)",
        "!app.Work.leaf(int)",
    ]
    assert tuned(hot, cool, "levels") == ["!app.Work.descend(int)"]
    assert tuned(cool) == []


def test_a_method_that_is_hot_at_the_start_and_then_takes_long_stays_timed(app):
    app.run("Script", "spins 4000 0", "spins 10 100000", "descents 2000000", "spins 10 0")

    assert app.rows()["spin"]["calls"] == 4020 and "spin" not in app.trace("tune").stdout


def test_a_tiny_method_stays_timed_while_it_costs_little(app):
    # Even a cold probe costs less than 2% of 200 microseconds.
    app.run("Script", "descents 2000000", "leaves 3000 200")
    assert (muted(app), app.rows()["leaf"]["calls"]) == ({"descend"}, 3000)


@pytest.mark.parametrize("threads", [1, 8])
def test_true_counts_every_call_and_error(app, threads):
    """So many calls are counted first in the file and then on the heap."""
    each = 12_000_000 // threads
    app.run("Threads", "together", threads, each, adaptive="true")

    report = app.read("report")
    assert app.counts("--no-samples") == {**branch_counts(each, threads), "outer": (threads, 0)}
    assert report["methods_muted"] >= 2 and report["overhead"]["timed_calls"] < 1_500_000
    assert sum(row["count"] for row in app.read("errors")["errors"]) == 120_000


def test_true_counts_the_calls_before_a_halt(app):
    app.run("Script", "branches 1000000", "halt 3", adaptive="true", status=3)
    assert app.counts("--no-samples") == branch_counts(1_000_000)


def test_true_counts_on_the_heap_reach_the_file_before_a_kill(app):
    with app.start(adaptive="true") as jvm:
        jvm.do("call", "descents 40000000")
        wait_until(lambda: app.counts()["descend"][0] >= 40_000_000)
        jvm.process.kill()
        jvm.process.wait()
    assert app.counts()["descend"] == (40_000_000, 0)


@pytest.mark.parametrize("cpu, calls", [("false", 10_000_000), ("true", 1_000_000)])
def test_the_stated_cost_of_timing_fits_into_the_run(app, cpu, calls):
    start = time.monotonic_ns()
    app.run("Script", f"levels-often {calls}", level="B", sample="off", cpu=cpu)
    assert 0 < app.read("report")["overhead"]["probes_ns"] < time.monotonic_ns() - start


def test_a_delayed_probe_leaves_its_caller_s_total_and_spares_the_percentiles(app):
    app.run("Script", *["spins 1 1000"] * 20, "delayed-exit 1500", sample="off")

    outer = app.rows()["outer"]
    assert outer["total_ns"] < 750_000_000 < app.read("report")["overhead"]["probes_ns"]
    assert outer["p50_ns"] > 900_000


def test_false_times_every_call(app):
    app.run("Script", "branches 400000", adaptive="false")
    assert counts(app.paths("--no-samples"))["branch/leaf"] == (800_000, 0)


@pytest.mark.parametrize("where", ["inside a call", "after the watcher has ended"])
def test_set_switches_methods_whose_gates_are_closed(app, where):
    def added_leaves(*settings):
        if where != "inside a call":
            jvm.do("await-no-watcher")
            time.sleep(0.5)  # A watcher that is needed again at once stays four times as long.
        app.trace("set", *settings)
        before = app.rows()["leaf"]["calls"]
        jvm.do("branches 100000")
        return app.rows()["leaf"]["calls"] - before

    with app.start() as jvm:
        jvm.do(*["call"] * (where == "inside a call"), "branches 3000000", "await-watcher")
        assert added_leaves("adaptive=auto") == 0
        assert added_leaves("adaptive=true") == 200_000
        assert added_leaves("level=off") == 0
        assert added_leaves("level=A", "adaptive=false") == 200_000


@pytest.mark.parametrize("setting", ["adaptive=auto", "level=off"])
def test_the_jit_removes_a_probe_whose_gate_is_closed(app, setting):
    log = "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining", *COMPILER_LOG
    output = app.run(*log, "-XX:-TieredCompilation", f"-Dprf.{setting}", "Script", "descents 3000000").stdout

    compilations = re.split(r"^ *\d+ +\d+ ", output, flags=re.MULTILINE)
    last = [each for each in compilations if "::pass" in each and "::exit" in each][-1]
    assert "enterAt" not in last and "CallOperations" not in last


def test_the_first_muting_keeps_the_probes_own_compiled_code(tmp_path, jdk):
    tiny = [f"tiny{number}()" for number in range(1000)]
    source = f"""public class Many {{
        {" ".join(f"static void {each} {{}}" for each in tiny)}
        public static void main(String[] arguments) {{
            for (int i = 0; i < 1000; i++) {{ {"; ".join(tiny)}; }}
        }}
    }}"""
    instrument(compile_sources(tmp_path, {"Many": source}), tmp_path / "out", "Many,M,false")
    app = Application(jdk, tmp_path / "out", tmp_path)
    log = app.run("-XX:+PrintCompilation", "-Xbatch", "-XX:CompileCommand=exclude,Many::*", "Many").stdout

    by_c2 = re.findall(r" 4 +prfruntime\S*\$\d+::(?:pass|exit) .*", log)
    assert muted(app) and len(by_c2) == 2, by_c2


def test_c2_inlines_the_probes_of_a_method_that_has_no_profile(app):
    """A busy JIT compiles many methods before it has counted the calls in them."""
    if app.jdk.version > 8:
        pytest.skip("later JDKs have no flag that compiles without a profile")
    log = "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining", *COMPILER_LOG
    unprofiled = (
        "-XX:-TieredCompilation",
        "-XX:-ProfileInterpreter",
        "-XX:CompileCommand=dontinline,*::descend",
    )
    output = app.run(*log, *unprofiled, "Script", "descents 100000").stdout

    compilations = re.split(r"^ *\d+ +\d+ ", output, flags=re.MULTILINE)
    first = next(each for each in compilations if "Work::descend" in each.split("\n")[0])
    assert re.search(r"::pass .* inline", first) and re.search(r"::exit .* inline", first)


def test_muting_keeps_the_code_from_c1(app):
    output = app.run(*COMPILER_LOG, "-XX:TieredStopAtLevel=1", "Script", "descents 3000000").stdout

    assert muted(app) == {"descend"}
    assert [line.endswith("bytes)") for line in output.splitlines() if "Work::descend" in line] == [True]


def test_a_class_without_gates_is_muted_too(jdk, tmp_path):
    source = """public class Alone { static int tiny(int i) { return i + 1; }
        public static void main(String[] a) { for (int i = 0; i < 2000000; i = tiny(i)) {} } }"""
    (tmp_path / "out").mkdir()
    classes = compile_sources(tmp_path, {"Alone": source})
    instrument(classes / "Alone.class", tmp_path / "out/Alone.class", "Alone,a,false")
    jdk.java("-cp", class_path("out", RUNTIME_JAR), "Alone", cwd=tmp_path)

    (tiny,) = (row for row in read(tmp_path, "report")["methods"] if "tiny" in row["method"])
    # A stall earns up to 5 ms of credit, which pays for some 100,000 calls beyond the free ones.
    assert tiny["calls"] < 750_000 and "calls" in tiny["lower_bounds"]


def test_a_call_whose_gate_cannot_be_loaded_goes_on_and_counts_as_missed(jdk, tmp_path):
    methods = "".join(f"static int m{i}() {{ return {i}; }}" for i in range(200))
    sources = {
        "Late": f"public class Late implements Runnable {{ public static void first() {{}} {methods}"
        "public void run() { System.out.print(m199()); } }",
        "Closer": """public class Closer { public static void main(String[] a) throws Exception {
            java.net.URL[] path = {new java.io.File("out.jar").toURI().toURL()};
            Runnable late;
            try (java.net.URLClassLoader loader = new java.net.URLClassLoader(path)) {
                late = (Runnable) loader.loadClass("Late").getConstructor().newInstance();
                late.getClass().getMethod("first").invoke(null);
            }
            late.run(); } }""",
    }
    classes = files_under(compile_sources(tmp_path, sources))
    jar = make_jar(tmp_path / "in.jar", {"Late.class": classes.pop("Late.class")})
    instrument(jar, tmp_path / "out.jar", "Late,a,false")

    assert jdk.java("-cp", make_jar(tmp_path / "closer.jar", classes), "Closer", cwd=tmp_path).stdout == "199"
    assert read(tmp_path, "report")["calls_missed"] == 2
