"""What the benchmarks share. They run as modules, from the top of the checkout."""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

JAVA = f"{os.environ['JAVA_HOME']}/bin/java" if "JAVA_HOME" in os.environ else "java"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result


def cost_once(*command: object) -> Cost:
    # A child of Python would start with Python's peak memory; a child of time does not.
    start = time.perf_counter()
    kilobytes = int(run("time", "-f", "%M", *command).stderr.split()[-1])
    return Cost(time.perf_counter() - start, kilobytes / 1024)


def median_of(costs: list[Cost]) -> Cost:
    seconds, memory = zip(*costs)
    return Cost(statistics.median(seconds), statistics.median(memory))


def java_version() -> str:
    return run(JAVA, "-version").stderr


def print_table(title: str, heading: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [heading, ["---"] + ["--:"] * (len(heading) - 1), *rows]:
        print("|", " | ".join(row), "|", flush=True)


def parse_options(
    about: str | None,
    required: list[str],
    parts: Collection[str],
    add_options: Callable[[argparse.ArgumentParser], None] = lambda parser: None,
) -> argparse.Namespace:
    """The result's `parts` are those that were named, or else all."""
    parser = argparse.ArgumentParser(description=about)
    for name in required:
        parser.add_argument(name, required=True)
    add_options(parser)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    options = parser.parse_intermixed_args()
    for part in set(options.parts) - set(parts):
        parser.error(f"there is no part '{part}'")
    options.parts = options.parts or list(parts)
    return options
