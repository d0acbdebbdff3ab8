"""The application behaves as before, wherever a probe fires."""

import time

import pytest
from harness import make_jar
from runtime_harness import branch_counts, counts

pytestmark = pytest.mark.jvm_bound


@pytest.mark.parametrize(
    "place, output",
    [
        ("hook", "called\n"),
        ("interrupted", "called\ntrue\n"),
        ("interrupted-meanwhile", "called\ntrue\n"),
        ("permit", "called\n"),
        ("smallest-stack", "called\n"),
        ("threads", "called\nThread-0\n"),
    ],
)
def test_the_first_probe_leaves_its_thread_as_it_was(app, place, output):
    assert app.run("FirstProbe", place).stdout == output
    assert app.counts() == branch_counts(10_000)


def test_a_start_up_that_hangs_costs_counted_calls_but_not_the_program(app):
    with app.start(main="SlowStart") as jvm:
        assert [jvm.process.stdout.readline() for _ in range(2)] == ["starting\n", "called\n"]
        assert jvm.finish() == ""
    assert (app.counts(), app.read("report")["calls_missed"]) == ({"leaf": (1, 0)}, 1)


def test_a_jvm_that_stands_still_during_start_up_loses_no_call(app):
    with app.start(main="SlowStart") as jvm:
        assert jvm.process.stdout.readline() == "starting\n"
        with jvm.stopped():
            time.sleep(3.2)
        time.sleep(0.1)  # The waiting thread wakes first.
        assert jvm.finish() == ""
    assert app.counts() == {"leaf": (2, 0)}


def test_a_thread_that_cannot_be_made_costs_one_line(app):
    result = app.run("FirstProbe", "inheritable", warns=True)
    assert result.stdout == "called\n"
    assert result.stderr == "prf: tracing is off: java.lang.IllegalStateException: not inheritable\n"


def test_a_watcher_that_cannot_be_made_costs_one_line_and_no_count(app):
    (line,) = app.run("FirstProbe", "inheritable-once", adaptive="true", warns=True).stderr.splitlines()
    assert line.startswith("prf: there are no stack samples") and app.counts() == {"leaf": (2_000_000, 0)}


@pytest.mark.parametrize("mode", ["-Xmixed", "-Xint"])
@pytest.mark.parametrize("packing", ["folder", "jar"])
def test_the_first_probe_on_a_full_stack(app, mode, packing):
    if packing == "jar":
        app.classes = make_jar(app.folder / "app.jar", app.classes)
    calls = int(app.run(mode, "-Xss256k", "FirstProbe", "full-stack").stdout)
    assert calls == 2 and app.counts() == {"leaf": (calls, 0)}


@pytest.mark.parametrize(
    "granted",
    [
        [],
        ['java.lang.RuntimePermission "*"'],
        ['java.lang.RuntimePermission "*"', 'java.util.PropertyPermission "*", "read,write"'],
    ],
    ids=["nothing", "threads", "properties"],
)
def test_a_security_manager_that_denies_tracing_costs_one_line(app, granted):
    if app.jdk.version >= 24:
        pytest.skip("no SecurityManager")
    (app.folder / "policy").write_text("grant {" + "".join(f"permission {each};" for each in granted) + "};")
    result = app.run(
        "-Djava.security.manager", "-Djava.security.policy=policy", "FirstProbe", "plain", warns=True
    )

    (line,) = [line for line in result.stderr.splitlines() if not line.startswith("WARNING: ")]
    assert line.startswith("prf: tracing is off: access denied")
    assert result.stdout == "called\n" and not (app.folder / "prf-trace").exists()


@pytest.mark.parametrize(
    "options",
    [[], ["-Xint"], ["-XX:TieredStopAtLevel=1"], ["-Dprf.threshold=50us"], ["-Dprf.adaptive=true"]],
    ids=lambda options: "".join(options),
)
def test_a_stack_overflow_never_replaces_the_outcome_of_a_body_that_ran(app, options):
    rounds = 2 if "-Xint" in options else 20
    began, returned, received, thrown, caught = map(
        int, app.run(*options, "Overflows", rounds).stdout.split()
    )

    assert began == returned + thrown > 200 * rounds
    assert (received, caught) == (returned, thrown)
    found = app.counts()
    # Where compiled code has no room even to call the exit probe, the call counts as overflowed.
    unseen = found["returning"][1]
    assert unseen <= (0 if "-Xint" in options else 10 * rounds)
    assert found == {
        **{"returning": (returned, unseen), "throwing": (thrown, thrown)},
        **{"outer": (1, 0), "leaf": (rounds, 0), "<clinit>": (1, 0)},
    }
    assert app.unfinished() == []
    if "threshold" not in "".join(options):
        callers = app.read("tree", "--no-samples", "--callers", "leaf")["nodes"]
        assert [(row["method"], row["calls"]) for row in callers] == [
            ("app.Work.leaf(int)", rounds),
            ("app.Work.outer(java.lang.Runnable)", rounds),
        ]


@pytest.mark.parametrize("place, root", [("nested", "outer/"), ("outermost", "")])
def test_a_throwing_super_in_a_loop_leaves_later_calls_right(app, place, root):
    app.run("Constructions", place, 5000, sample="off")

    tree = app.read("tree")["nodes"]
    failing = [row for row in tree if row["method"] == "app.OfUntraced.<init>(int)"]
    assert [(row["depth"], row["calls"], row["errors"], row["total_ns"]) for row in failing] == [
        (len(root) > 0, 10_002, 10_002, 0)
    ]
    paths = counts(app.paths())
    assert {path: paths[root + path] for path in ("leaf", "spin", "OfTraced", "OfTraced/Base")} == {
        **{"leaf": (5000, 0), "spin": (1, 0)},
        **{"OfTraced": (10_000, 5000), "OfTraced/Base": (10_000, 5000)},
    }
    rows = {row["method"]: row for row in app.read("report")["methods"]}
    assert counts(rows)["app.OfUntraced.<init>(int)"] == (10_002, 10_002)
    assert counts(rows)["app.OfUntraced.<init>(java.util.Collection)"] == (5000, 0)
    assert rows["app.OfUntraced.<init>(int)"]["total_ns"] == 0
    assert rows["app.Work.spin(long)"]["total_ns"] >= 100_000_000
    if root:
        outer = rows["app.Work.outer(java.lang.Runnable)"]
        assert sum(row["self_ns"] for row in rows.values()) == outer["total_ns"]
    assert app.unfinished() == []
