"""Programs that measure their own locks agree with the report, however their locks got probes."""

import collections
import json
import re

import locks
import pytest
from harness import DEBIAN_JARS, class_path, default_jdk, prfinstrument, run

# What these scenarios time is more than the profiler can see, or not all under the lock.
UNSEEN = {
    "Mutex/synchronizer": {"hold_count", "hold_ns"},
    "ThreadPoolExecutor/lock": {"hold_count", "hold_ns"},
}
MONITOR_EVENTS = """<configuration version="2.0"><event name="jdk.JavaMonitorEnter">
<setting name="enabled">true</setting><setting name="threshold">0 ns</setting></event></configuration>"""


def scenario_of(row):
    """The method that created the lock, the JDK class that did, or else the lock's class."""
    for frame in [row["created_at"] or "", *row["creation_stack"]]:
        if found := re.match(r"k\.\w+\.(\w+)\(|java\..*\.(\w+(?:Queue|Executor))\.<init>", frame):
            return f"{found[1] or found[2]}/{row['kind']}"
    return f"{re.sub(r'^k[.]|.*[$]', '', row['class'])}/{row['kind']}"


@pytest.mark.parametrize("probed", ["classes", "jdk", "classes jdk"])
@pytest.mark.jvm_bound
def test_the_report_agrees_with_the_program(jdk, tmp_path, probed):
    classes = locks.traced() if "classes" in probed else locks.plain()
    flags = [locks.patch_flag(jdk)] * ("jdk" in probed) + ["-Dprf.locks.creation.depth=3"] * (probed == "jdk")
    result = jdk.java(*flags, "-cp", classes, "k.Measured", *probed.split(), cwd=tmp_path)
    assert result.stderr == ""
    measured = collections.defaultdict(dict)
    for scenario, member, least, most in map(str.split, result.stdout.splitlines()):
        measured[scenario][member] = int(least), int(most)
    assert len(measured) > 15 and ("virtual/lock" in measured) == (jdk.version >= 21)

    report = locks.rows(tmp_path)
    for scenario, members in measured.items():
        # Of two executors, it is the one that blocked longest.
        namesakes = [row for row in report if scenario_of(row) == scenario]
        row = max(namesakes, key=lambda row: row["contention_ns"] or 0)
        members.setdefault("unmeasured", (0, 0))
        if not row["unmeasured"]:
            members.setdefault("contention_count", (0, 0))
        for member in members.keys() - UNSEEN.get(scenario, set()):
            least, most = members[member]
            slack = 0.1 if member.endswith("_ns") else 0
            assert least * (1 - slack) <= row[member] <= most * (1 + slack), (scenario, member)
        assert row["open_holds"] == 0, scenario
        assert sum(stack["contention_count"] for stack in row["contentions"]) == (
            row["contention_count"] or 0
        )

    # Nothing is counted under a second name, and an idle pool only waits.
    ours = [row for row in report if row["contention_count"] and row["contention_ns"] > 30e6]
    ours = [row for row in ours if scenario_of(row) in measured]
    assert len({scenario_of(row) for row in ours}) == len(ours) > 0
    by_scenario = {scenario_of(row): row for row in reversed(report)}
    if "jdk" in probed:
        idle = [row for row in report if scenario_of(row) == "LinkedBlockingQueue/lock" and row["wait_count"]]
        assert (
            len(idle) == 1
            and idle[0]["wait_ns"] >= 120e6
            and idle[0]["contention_ns"] < idle[0]["wait_ns"] / 2
        )
        assert by_scenario["Mutex/synchronizer"]["hold_count"] is None
        assert [item["contention_count"] for item in by_scenario["map/map"]["bins"]] == [2, 1]
        assert re.fullmatch(r"CHM@\d+", by_scenario["map/map"]["lock"])
    if "classes" in probed:
        assert by_scenario["Reflected/monitor"]["contention_count"] is None

    duels = (
        "reentrant/lock",
        "stamped/read",
        "readWrite/write",
        "busyReader/write",
        "semaphore/semaphore",
        "block/monitor",
        "map/map",
    )
    unseen = {"classes": {"map/map"}, "jdk": {"block/monitor"}}.get(probed, set())
    for scenario in set(duels) - unseen:
        assert by_scenario[scenario]["contentions"], scenario
        for stack in by_scenario[scenario]["contentions"]:
            assert [waiter["thread"] for waiter in stack["waiters"]] == ["waiter"]
            assert any(frame.startswith("k.Duel.contend(") for frame in stack["stack"])
            assert [(held["thread"], held["site"][:2]) for held in stack["holders"]] == [("main", "k.")]


@pytest.mark.jvm_bound
def test_flight_recorder_names_the_same_hottest_lock_of_h2(program, tmp_path):
    prfinstrument(DEBIAN_JARS / "h2.jar", tmp_path / "h2.jar", "--locks")
    (tmp_path / "monitors.jfc").write_text(MONITOR_EVENTS)
    result = default_jdk().java(
        *("-XX:StartFlightRecording=settings=monitors.jfc,filename=run.jfr", "-XX:TieredStopAtLevel=1"),
        *("-cp", class_path(program("bank"), "h2.jar"), "Bank", "jdbc:h2:mem:bank", 8, 1500),
        cwd=tmp_path,
    )
    assert result.stdout.splitlines()[-1].split()[0] == "12000"
    printed = run(default_jdk().home / "bin/jfr", "print", "--json", "run.jfr", cwd=tmp_path).stdout
    blocked = collections.Counter()
    for event in json.loads(printed)["recording"]["events"]:
        name = event["values"]["monitorClass"]["name"].replace("/", ".")
        if name.startswith("org.h2."):
            blocked[name] += float(event["values"]["duration"][2:-1]) * 1e9
    ((hottest, nanoseconds),) = blocked.most_common(1)

    monitors = [row for row in locks.rows(tmp_path, "-g", "class", "-s", "time") if row["class"] in blocked]
    # One holder that loses its core can bring another class close, and then either may come first.
    assert blocked[monitors[0]["class"]] >= 0.7 * nanoseconds
    assert {row["class"]: row["contention_ns"] for row in monitors}[hottest] >= 0.9 * nanoseconds
    (stack, *_) = locks.rows(tmp_path, "--lock", hottest, "-s", "time")[0]["contentions"]
    assert stack["site"].startswith("org.h2.") and stack["waiters"][0]["thread"].startswith("pool-")
    assert any((held["site"] or "").startswith("org.h2.") for held in stack["holders"])
