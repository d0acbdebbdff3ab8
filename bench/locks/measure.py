"""Prints the figures of lock profiling as Markdown tables. `run` fetches what this needs."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, Callable

from bench.harness import JAVA, java_version, parse_options, print_table, run

HERE = Path(__file__).resolve().parent
BANK = HERE.parents[1] / "tests/programs/bank/Bank.java"

CASES = {
    "lock": "`ReentrantLock`",
    "writeLock": "Write lock",
    "readLock": "Read lock",
    "block": "`synchronized` block",
    "method": "`synchronized` method",
    "manyLocks": "64 locks in turn",
    "manyMonitors": "64 monitors in turn",
    "newLock": "A new lock each time",
    "queue": "`ArrayBlockingQueue.peek`",
    "bin": "`ConcurrentHashMap.put`",
}
INSIDE_JDK = {"queue", "bin"}
MONITORS = {"block", "method", "manyMonitors"}
PASSES = 5
MONITOR_EVENTS = """<configuration version="2.0"><event name="jdk.JavaMonitorEnter">
<setting name="enabled">true</setting><setting name="threshold">0 ns</setting></event></configuration>"""


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.prfinstrument = Path(options.programs).resolve() / "prfinstrument"
        self.prftrace = self.prfinstrument.with_name("prftrace")
        self.jmh: str = options.jmh
        self.derby: str = options.derby
        javac = "javac", "--release", "8", "-Xlint:all,-options,-processing", "-Werror"
        self.run(*javac, "-d", "work", HERE / "work/Work.java", *HERE.glob("programs/*.java"), BANK)
        self.run(*javac, "-cp", f"work:{self.jmh}", "-d", "harness", HERE / "jmh/LockCost.java")
        self.run(self.prfinstrument, "work", "probed", "--locks")
        self.patch = self.run(self.prfinstrument, "--jdk-patch", "patch.jar").stdout.strip()

    def run(self, *command: object) -> subprocess.CompletedProcess[str]:
        return run(*command, cwd=self.folder)

    def locks(self, *options: str) -> Any:
        return json.loads(self.run(self.prftrace, "locks", "--format", "json", *options).stdout)

    def run_jmh(self, classes: str, flag: str, cases: set[str]) -> dict[str, list[float]]:
        options = "-f 1 -foe true -rf json -rff jmh.json -jvmArgsAppend".split()
        chosen = rf"\.({'|'.join(cases)}|floor)$"
        self.run(JAVA, "-cp", f"{classes}:harness:{self.jmh}", "org.openjdk.jmh.Main", *options, flag, chosen)
        shutil.rmtree(self.folder / "prf-trace", ignore_errors=True)
        results = json.loads((self.folder / "jmh.json").read_text())
        return {each["benchmark"].split(".")[-1]: each["primaryMetric"]["rawData"][0] for each in results}

    def cost(self) -> None:
        """Several passes over all cases, since a shared machine's speed drifts."""
        modes = {
            "plain": ("work", "-Dplain", set(CASES)),
            "probed": ("probed", "-Dprobed", set(CASES) - INSIDE_JDK),
            "patched": ("work", self.patch, set(CASES) - MONITORS),
        }
        times: dict[tuple[str, str], list[float]] = defaultdict(list)
        for _ in range(PASSES):
            for mode, setting in modes.items():
                for case, samples in self.run_jmh(*setting).items():
                    times["plain" if case == "floor" else mode, case] += samples
        median = {key: statistics.median(samples) for key, samples in times.items()}
        floor = median["plain", "floor"]
        rows = []
        for case, title in CASES.items():
            rows.append([title, f"{median['plain', case]:.0f}"])
            for mode in "probed", "patched":
                added = median.get((mode, case), 0) - median["plain", case]
                rows[-1] += [f"{added:.0f}", f"{added / floor:.2f}"] if (mode, case) in median else ["", ""]
        heading = ["", "Plain, ns", "`--locks` adds, ns", "x floor", "The patch adds, ns", "x floor"]
        print_table(f"An uncontended lock and unlock; the floor is {floor:.1f} ns", heading, rows)

    def bank(self, derby: str, payments: int, *flags: str) -> int:
        database = "jdbc:derby:memory:bank;create=true"
        output = self.run(JAVA, *flags, "-cp", f"work:{derby}", "Bank", database, 8, payments).stdout
        balance, milliseconds = map(int, output.splitlines()[-1].split())
        assert balance == 8 * payments, "profiling changed the answer"
        return milliseconds

    def blocked_by_class(self, derby: str) -> Counter[str]:
        """What Flight Recorder says of the monitors, in nanoseconds."""
        (self.folder / "monitors.jfc").write_text(MONITOR_EVENTS)
        self.bank(derby, 20_000, "-XX:StartFlightRecording=settings=monitors.jfc,filename=run.jfr")
        blocked: Counter[str] = Counter()
        printed = self.run(JAVA.removesuffix("java") + "jfr", "print", "--json", "run.jfr").stdout
        for event in json.loads(printed)["recording"]["events"]:
            name = event["values"]["monitorClass"]["name"].replace("/", ".")
            blocked[name] += round(float(event["values"]["duration"][2:-1]) * 1e9)
        return blocked

    def database(self) -> None:
        self.run(self.prfinstrument, self.derby, "derby.jar", "--locks")
        original = self.blocked_by_class(self.derby)
        profiled = self.blocked_by_class("derby.jar")
        rows = [
            [
                f"`{row['class'].split('.')[-1]}`",
                f"{row['contention_count']:,}",
                f"{row['contention_ns'] / 1e6:,.0f}",
            ]
            + [
                f"{jfr[row['class']] / 1e6:,.0f}" if row["kind"] == "monitor" else ""
                for jfr in (profiled, original)
            ]
            for row in self.locks("--group", "class", "--sort", "time", "--limit", "6")["locks"]
        ]
        heading = ["Class", "Contentions", "ms", "JFR in the same run, ms", "JFR on the original, ms"]
        print_table("Derby's hottest locks", heading, rows)

        modes: dict[str, tuple[str, list[str]]] = {
            "Nothing": (self.derby, []),
            "`--locks`": ("derby.jar", []),
            "The patch": (self.derby, [self.patch]),
            "Both": ("derby.jar", [self.patch]),
        }
        times: dict[str, list[int]] = defaultdict(list)
        holds = {"Nothing": 0}
        for _ in range(PASSES):
            for name, (derby, flags) in modes.items():
                times[name].append(self.bank(derby, 40_000, *flags))
                if name not in holds:
                    holds[name] = sum(row["hold_count"] or 0 for row in self.locks("-g", "class")["locks"])
        median = {name: statistics.median(samples) for name, samples in times.items()}
        rows = [
            [name, f"{holds[name] / 320_000:.0f}", f"{ms / 1000:.1f}", f"{ms / median['Nothing']:.1f}"]
            for name, ms in median.items()
        ]
        print_table("320,000 payments", ["Profiled by", "Holds a payment", "Seconds", "Slowdown"], rows)

    def reader(self) -> None:
        attempts = 16_000_000
        self.run(JAVA, "-Dprf.size=160m", "-cp", "probed", "Flood", attempts)
        report = self.locks()
        assert sum(row["contention_count"] for row in report["locks"]) == attempts
        size = (self.folder / report["runs"][0]["path"]).stat().st_size
        rows = []
        for command in (
            "locks",
            "locks --limit 0",
            "locks --format json",
            "locks --group waiter",
            "slow",
            "html",
        ):
            result = self.run("time", "-f", "%e %M", self.prftrace, *command.split(), "-o", "out")
            seconds, kilobytes = result.stderr.split()[-2:]
            rows.append([f"`{command}`", seconds, f"{int(kilobytes) / 1000:.1f}"])
        title = f"Reading {size / 1e6:.0f} MB: {attempts:,} contentions, {len(report['locks']):,} rows"
        print_table(title, ["Command", "Seconds", "Peak memory, MB"], rows)

    def start_up(self) -> None:
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(15):
            for name, flag in ("Plain", "-Dplain"), ("With the patch", self.patch):
                start = time.perf_counter()
                self.run(JAVA, flag, "-cp", "work", "Empty")
                times[name].append(1000 * (time.perf_counter() - start))
        rows = [[name, f"{statistics.median(samples):.0f}"] for name, samples in times.items()]
        print_table("Start-up", ["An empty program", "ms"], rows)


PARTS: dict[str, Callable[[Bench], None]] = {
    "cost": Bench.cost,
    "derby": Bench.database,
    "reader": Bench.reader,
    "start-up": Bench.start_up,
}


def main() -> None:
    options = parse_options(__doc__, ["--programs", "--jmh", "--derby"], PARTS)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        print(java_version().splitlines()[-1])
        for part in options.parts:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
