"""How far a profile is from async-profiler's of the untouched program, run with -XX:+DebugNonSafepoints.

A method's share is the part of the time in which it is on the stack, so callees are included and recursion
counts once. The error is the difference of two shares in points. The figures are its mean and its worst over
the 50 methods of the program with the largest share in the reference. Like is compared with like:

- Period. Each profile covers whole processes that do the same number of rounds. Where threads outnumber the
  cores, the JIT gets so little time that each run compiles other methods, so several runs are added up.
- Threads. Only stacks with a frame of a rewritten class count. That leaves out the JIT, the collector, the
  profilers' own threads and the JDK pools' idle threads. A thread that waits inside the program counts.
- Clock. prftrace gives wall time, summed over the threads, so its reference is async-profiler's wall clock.
  There, a thread that is waiting for a core counts too, in the method where it lost it. JFR samples only
  threads that run Java code, so its reference is the CPU clock of the same async-profiler run.
- Names. Overloads are merged. The driver's methods are not among the 50, as their shares are too easy to get.

A second async-profiler run shows how much of an error is chance.
"""

import argparse
import platform
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from bench.harness import print_table, run
from bench.whole.program import DEFAULT, JFR_SAMPLER, Case, Program

TITLE = "Accuracy: mean and worst error, in points"
FIRST_COLUMN = "Wall samples in the reference"
CASES = {"default": DEFAULT, "again": Case("async-profiler again", "plain"), "jfr": JFR_SAMPLER}

PROFILER = "tools.profiler:async-profiler:4.6"
CPU_SAMPLE = "jdk.ExecutionSample"
WALL_SAMPLE = "profiler.WallClockSample"
METHODS = 50
# A longer run than the cold one gives the samplers enough samples.
COLD_RUNS_OF_WORK = 3
RUNS_OF_A_CROWD = 4


class Profile:
    def __init__(self, program: Program, folded: Iterable[str]) -> None:
        self.total = 0
        self.weights: Counter[str] = Counter()
        for line in folded:
            stack, weight = line.rsplit(" ", 1)
            names = set(re.sub(r"\([^;]*", "", stack).split(";"))
            methods = [name for name in names if class_of(name) in program.rewritten_classes]
            self.total += int(weight) if methods else 0
            for method in methods:
                self.weights[method] += int(weight)
        if not self.total:
            raise SystemExit(f"{program.workload.title}: a profile has no frame of the program")

    def points(self, method: str) -> float:
        return 100 * self.weights[method] / self.total


def class_of(method: str) -> str:
    return method.rpartition(".")[0]


def under_async_profiler(program: Program) -> Case:
    system = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}[platform.machine()]
    library = program.workshop.unpack(PROFILER) / system / "libasyncProfiler.so"
    # Signals to a thread that waits for a core merge into one, so they must not outpace its turns.
    wall = "100ms" if program.workload.has_many_threads else "5ms"
    agent = f"-agentpath:{library}=start,event=ctimer,interval=5ms,wall={wall},file=run.jfr"
    return Case(
        "async-profiler", "plain", ("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", agent)
    )


def folded(program: Program, place: Path, event: str | None) -> list[str]:
    """Reads that event of a run's recording, or without one its trace."""
    if event is None:
        return program.tool("prftrace", "export", place / "prf-trace", "--format", "folded").splitlines()
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", program.workshop.classes / "tools"]
    return run(*java, "FoldRecording", place / "run.jfr", event).stdout.splitlines()


def compare(program: Program, case: Case, profile: Profile, reference: Profile, misses: int) -> str:
    ranked = [name for name, _ in reference.weights.most_common() if class_of(name) in program.own_classes]
    errors = {name: abs(profile.points(name) - reference.points(name)) for name in ranked[:METHODS]}
    if misses:
        worst = sorted(errors, key=errors.__getitem__, reverse=True)[:misses]
        rows = [
            [f"`{name}`", f"{reference.points(name):.1f}", f"{profile.points(name):.1f}"] for name in worst
        ]
        print_table(f"Largest misses: {program.workload.title}", ["Method", "Reference", case.title], rows)
    return f"{statistics.mean(errors.values()):.1f}, {max(errors.values()):.1f}"


def measure(program: Program, cases: dict[str, Case], options: argparse.Namespace) -> list[str]:
    rounds = options.rounds or COLD_RUNS_OF_WORK * program.workload.rounds
    profiler = under_async_profiler(program)
    runs = range(RUNS_OF_A_CROWD if program.workload.has_many_threads else 1)
    places = {
        name: [program.place(f"accuracy-{name}-{each}") for each in runs] for name in ["reference", *cases]
    }
    for each in runs:
        for name, case in {"reference": profiler, **cases}.items():
            program.run(profiler if name == "again" else case, rounds, places[name][each])

    def profile(name: str, event: str | None) -> Profile:
        return Profile(program, (line for place in places[name] for line in folded(program, place, event)))

    wall = profile("reference", WALL_SAMPLE)
    row = [f"{wall.total:,}"]
    for name, case in cases.items():
        reference = profile("reference", CPU_SAMPLE) if name == "jfr" else wall
        event = {"default": None, "again": WALL_SAMPLE, "jfr": CPU_SAMPLE}[name]
        row.append(compare(program, case, profile(name, event), reference, options.misses))
    return row
