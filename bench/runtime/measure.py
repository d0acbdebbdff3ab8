"""Prints the runtime's figures as Markdown tables. `run` fetches what this needs."""

import argparse
import json
import shutil
import statistics
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any, Callable

from bench.harness import JAVA, java_version, parse_options, print_table, run

HERE = Path(__file__).resolve().parent

# A shared machine's speed drifts, so the cases take turns, each time in a new JVM.
JMH_PASSES = 5

WORK_RULES = """work.Work.traced(int),traced,false
work.Work.underLevel(int),quiet,false,0xae02,B
!work.Work.untraced(int)
!work.Work.flightRecorded(int)
work.Work,wide,false
"""
CASES = {
    "untraced": "Not traced",
    "floor": "Two clock reads: the floor",
    "traced": "Traced",
    "underThreshold": "Traced, under `prf.threshold`",
    "onSubclass": "Traced, on a subclass of `Thread`",
    "muted": "Muted",
    "counted": "Muted, but counted",
    "underLevel": "Under its level",
    "withCpu": "Traced with `prf.cpu`",
    "jfrTiming": "JFR `method-timing` (totals only)",
    "jfrTrace": "JFR `method-trace` without stacks",
    "jfrTraceWithStacks": "JFR `method-trace` with stacks",
}


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.programs = Path(options.programs).resolve()
        self.jmh: str = options.jmh
        sources = sorted(HERE.rglob("*.java"))
        lint = "-Xlint:all,-options,-processing"
        self.run("javac", "--release", "8", lint, "-Werror", "-cp", self.jmh, "-d", "plain", *sources)
        self.instrument("plain", "traced", WORK_RULES)

    def run(self, *command: object) -> str:
        return run(*command, cwd=self.folder).stdout

    def instrument(self, source: str, out: str, rules: str) -> None:
        (self.folder / "userprf.cfg").write_text(rules)
        self.run(self.programs / "prfinstrument", source, out)

    def report(self) -> Any:
        return json.loads(self.run(self.programs / "prftrace", "report", "--format", "json"))

    def run_jmh(self, threads: int) -> Any:
        has_method_tracing = int(java_version().split('"')[1].split(".")[0]) >= 25
        options = f"-f 1 -t {threads} -foe true -prof gc -rf json -rff jmh.json".split()
        excluded = [] if has_method_tracing else ["-e", "jfr"]
        self.run(JAVA, "-cp", f"traced:{self.jmh}", "org.openjdk.jmh.Main", *options, *excluded)
        shutil.rmtree(self.folder / "prf-trace")
        return json.loads((self.folder / "jmh.json").read_text())

    def calls(self, threads: int) -> None:
        times: dict[str, list[float]] = defaultdict(list)
        allocated = {}
        for result in (each for _ in range(JMH_PASSES) for each in self.run_jmh(threads)):
            name = result["benchmark"].split(".")[-1]
            times[name] += result["primaryMetric"]["rawData"][0]
            allocated[name] = result["secondaryMetrics"]["gc.alloc.rate.norm"]["score"]
        rows = []
        for name in filter(times.__contains__, CASES):
            median = statistics.median(times[name])
            ratio = median / statistics.median(times["floor"])
            best = min(times[name])
            rows.append(
                [CASES[name], f"{median:.1f}", f"{ratio:.2f}", f"{best:.1f}", f"{allocated[name]:.1f}"]
            )
        heading = ["Call", "Median, ns", "x floor", "Best, ns", "Bytes allocated"]
        print_table(f"One call, on {threads} thread(s)", heading, rows)

    def disk(self) -> None:
        count = 8_000_000
        self.run(JAVA, "-cp", "traced", "Calls", count)
        report = self.report()
        assert report["events_dropped"] == 0 and report["methods"][0]["calls"] == count
        size = (self.folder / report["runs"][0]["path"]).stat().st_size
        print_table(
            "Disk", ["Calls", "File", "Bytes a call"], [[f"{count:,}", f"{size:,}", f"{size / count:.2f}"]]
        )

    def start_up(self) -> None:
        programs = {
            "Not traced": ("plain", "Calls"),
            "Not traced, but maps a file": ("plain", "Maps"),
            "Traced": ("traced", "Calls"),
        }
        times: dict[str, list[float]] = {name: [] for name in programs}
        for name in "plain", "traced":
            self.run("jar", "--create", "--file", f"{name}.jar", "-C", name, ".")
        for _ in range(31):
            for name, (jar, main_class) in programs.items():
                start = time.perf_counter()
                self.run(JAVA, "-cp", f"{jar}.jar", main_class, 1)
                times[name].append(1000 * (time.perf_counter() - start))
        medians = {name: statistics.median(samples) for name, samples in times.items()}
        rows = [[name, f"{ms:.0f}", f"{ms - medians['Not traced']:.0f}"] for name, ms in medians.items()]
        print_table("Start-up", ["Program of one call", "ms", "Added"], rows)

    def copies(self) -> None:
        count = 200
        template = (self.folder / "plain/pXXX/Tiny.class").read_bytes()
        (self.folder / "lib").mkdir()
        for package in (f"p{number:03}" for number in range(count)):
            with zipfile.ZipFile(self.folder / f"lib/{package}.jar", "w") as jar:
                jar.writestr(f"{package}/Tiny.class", template.replace(b"pXXX", package.encode()))
        self.instrument("lib", "lib-traced", "*,tiny,false\n")
        results: dict[str, list[list[int]]] = {"lib": [], "lib-traced": []}
        for folder in list(results) * 11:
            output = self.run(JAVA, "-cp", f"plain:{folder}/*", "Copies", count)
            results[folder].append([int(word) for word in output.split()])
        assert len(self.report()["methods"]) == count
        rows = []
        for name, runs in zip(["Not traced", "Traced"], results.values()):
            metaspace, nanoseconds = (statistics.median(each[i] for each in runs) for i in range(2))
            rows.append([name, f"{metaspace / 1e6:.1f}", f"{nanoseconds / 1e6:.0f}"])
        print_table(f"One call into each of {count} JARs", ["JARs", "Metaspace, MB", "ms"], rows)


PARTS: dict[str, Callable[[Bench], None]] = {
    "one-thread": lambda bench: bench.calls(1),
    "two-threads": lambda bench: bench.calls(2),
    "disk": Bench.disk,
    "start-up": Bench.start_up,
    "copies": Bench.copies,
}


def main() -> None:
    options = parse_options(__doc__, ["--programs", "--jmh"], PARTS)
    print(java_version().splitlines()[-1])
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        for part in options.parts:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
