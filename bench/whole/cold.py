"""A whole process of a few seconds, from its start to its exit. The cases take turns."""

import argparse
import time

from bench.whole import turns
from bench.whole.program import DEFAULT, JFR_SAMPLER, UNTOUCHED, Case, Program

TITLE = "Cold: ratios to the untouched program, with their ranges"
FIRST_COLUMN = "Untouched, s"
CASES = {
    "default": DEFAULT,
    "tuned": Case("After `prftrace tune`", "tuned"),
    "jfr": JFR_SAMPLER,
    "off": Case("`prf.level=off`", "traced", ("-Dprf.level=off",), on_request=True),
    "again": Case("Untouched again", "plain", on_request=True),
}


def time_run(program: Program, name: str, case: Case, options: argparse.Namespace) -> float:
    place = program.place(f"cold-{name}")
    start = time.perf_counter()
    program.run(case, options.rounds or program.workload.rounds, place)
    return time.perf_counter() - start


def tune(program: Program, options: argparse.Namespace) -> None:
    """Rewrites the program again, without the methods that a default run muted."""
    trace = program.folder / "runs/cold-default/prf-trace"
    if not trace.exists():
        time_run(program, "default", DEFAULT, options)
    program.rewrite("tuned", program.tool("prftrace", "tune", trace) + program.rules)


def measure(program: Program, cases: dict[str, Case], options: argparse.Namespace) -> list[str]:
    cases = {"untouched": UNTOUCHED, **cases}
    times: dict[str, list[float]] = {name: [] for name in cases}
    for repeat in range(options.repeats):
        for name in turns.order(cases, repeat):
            if name == "tuned" and repeat == 0:
                tune(program, options)
            times[name].append(time_run(program, name, cases[name], options))
    return turns.cells(times, unit=1)
