"""Prints what tracing every method of a whole program costs, and how true its profile is, as Markdown tables.

warm.py, cold.py and accuracy.py each give their method. In every case a program does the same rounds of work,
and must print the same checksum. Its JARs, rules, traces and recordings stay in BUILD/bench-whole/PROGRAM.
"""

import argparse
import shlex
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Callable, Protocol

from bench.harness import java_version, parse_options, print_table
from bench.whole import accuracy, cold, warm
from bench.whole.program import DEFAULT, Case, Program, Workshop
from bench.whole.workloads import WORKLOADS


class Part(Protocol):
    TITLE: str
    FIRST_COLUMN: str
    CASES: dict[str, Case]

    def measure(self, program: Program, cases: dict[str, Case], options: argparse.Namespace) -> list[str]:
        """Returns the first column's cell, and one for each case."""


PARTS: dict[str, Part] = {"warm": warm, "cold": cold, "accuracy": accuracy}


def list_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in set(text.split(",")) - set(known):
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return text.split(",")

    return parse


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("the least is 1")
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    cases = {name: None for part in PARTS.values() for name in part.CASES}
    add = parser.add_argument
    add("--programs", type=list_of(WORKLOADS), default=list(WORKLOADS), help=",".join(WORKLOADS))
    add("--cases", type=list_of(cases), help=",".join(cases))
    add("--turns", type=positive, default=11, help="warm: the turns of each JVM (%(default)s)")
    add("--jvms", type=positive, default=2, help="warm: the JVMs for each case (%(default)s)")
    add("--warm-up", type=positive, default=80, help="warm: the most seconds for a JVM (%(default)s)")
    add("--repeats", type=positive, default=5, help="cold: the runs of each case (%(default)s)")
    add(
        "--rounds", type=positive, help="cold and accuracy: the rounds of a run, instead of the program's own"
    )
    add("--misses", type=positive, help="accuracy: list this many of the largest errors")
    add("--commands", action="store_true", help="only rewrite, and print the command of a cold default run")


def chosen_cases(part: Part, names: list[str] | None, java: int) -> dict[str, Case]:
    return {
        name: case
        for name, case in part.CASES.items()
        if (name in names if names else not case.on_request) and java >= case.oldest_java
    }


def print_part(
    part: Part, cases: dict[str, Case], programs: list[Program], options: argparse.Namespace
) -> None:
    rows = []
    for program in programs:
        rows.append([program.workload.title, *part.measure(program, cases, options)])
        # A table takes minutes, so its rows are shown as they come.
        print(*rows[-1], sep="; ", file=sys.stderr)
    print_table(part.TITLE, ["Program", part.FIRST_COLUMN, *(case.title for case in cases.values())], rows)


def main() -> None:
    options = parse_options(__doc__, ["--build"], PARTS, add_options)
    workshop = Workshop(Path(options.build).resolve())
    programs = [Program(workshop, name, WORKLOADS[name]) for name in options.programs]
    if options.commands:
        for program in programs:
            print(shlex.join(program.command(DEFAULT, program.workload.rounds)))
        return
    print(java_version().splitlines()[-1])
    for part in map(PARTS.__getitem__, options.parts):
        if cases := chosen_cases(part, options.cases, workshop.java):
            print_part(part, cases, programs, options)


if __name__ == "__main__":
    main()
