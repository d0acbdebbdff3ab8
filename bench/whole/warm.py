"""The steady state: one JVM for each case, warmed up one after another, and then taking short turns.

The JIT does not make the same code twice, so all that is repeated with new JVMs.

A JVM is warm when its JIT has been nearly idle for a while. The host's drifting speed does not blur that as
it does a plateau of round times, and a rewritten program gets the longer time that it needs. The warm-up has
no breaks, which would lower the rate of calls that the budget sees.

Between its turns a JVM waits on its standard input. SIGSTOP would look like a stall to a sampler, which might
then back off and seem cheaper than it is.
"""

import argparse
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from typing import NamedTuple

from bench.whole import turns
from bench.whole.program import DEFAULT, JFR_SAMPLER, UNTOUCHED, Case, Program

TITLE = "Warm: ratios to the untouched program, with their quartiles († the JIT was still at work)"
FIRST_COLUMN = "Untouched, ms a round"
CASES = {
    "default": DEFAULT,
    "off": Case("`prf.level=off`", "traced", ("-Dprf.level=off",)),
    "adaptive": Case("`prf.adaptive=true`", "traced", ("-Dprf.adaptive=true",)),
    "jfr": JFR_SAMPLER,
    "jfr-timing": Case("JFR's method timing", "plain", ("@../../timing.options",), oldest_java=25),
    "jfr-trace": Case("JFR's method trace", "plain", ("@../../trace.options",), 25, on_request=True),
    "again": Case("Untouched again", "plain", on_request=True),
}

TURN_SECONDS = 0.15
# A case whose rounds are very slow stops early, once it has had this many turns and this much time a turn.
FEWEST_TURNS = 2
SECONDS_ALLOWED_A_TURN = 0.6
QUIET_SECONDS = 1.5
QUIET_PART = 0.15
QUIET_JIT_SHARE = 0.15


class Round(NamedTuple):
    seconds: float
    ended: float
    jit_seconds: float


class Jvm:
    def __init__(self, program: Program, name: str, case: Case) -> None:
        self.program = program
        self.case = case
        pipe = subprocess.PIPE
        command, place = program.command(case, "-"), program.place(f"warm-{name}")
        self.process = subprocess.Popen(command, cwd=place, stdin=pipe, stdout=pipe, text=True)

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def round(self, request: str = "round") -> Round:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if answer := re.fullmatch(r"(-?\d+) (\d+) (\d+)\n", line):
                self.program.check(self.case, answer[1])
                return Round(int(answer[2]) / 1e9, time.perf_counter(), int(answer[3]) / 1e3)
        raise SystemExit(f"{self.program.workload.title}, {self.case.title}: the JVM ended early")

    def warm_up(self, limit: float) -> bool:
        """Returns whether the JIT came to rest within the limit."""
        start = time.perf_counter()
        rounds = [self.round("gentle")]
        while not is_quiet(rounds) and rounds[-1].ended - start < limit:
            rounds.append(self.round("gentle"))
        if self.program.workload.has_many_threads:
            # This starts the rest of the threads, and compiles the code for contention.
            self.turn(QUIET_SECONDS)
        seconds = time.perf_counter() - start
        print(
            f"{self.program.workload.title}, {self.case.title}: {seconds:.0f} s of warm-up", file=sys.stderr
        )
        return is_quiet(rounds)

    def turn(self, seconds: float) -> float:
        """Returns the mean time of as many rounds as fill the seconds."""
        times = [self.round().seconds]
        while sum(times) < seconds:
            times.append(self.round().seconds)
        return sum(times) / len(times)


def is_quiet(rounds: list[Round]) -> bool:
    last = rounds[-1]
    # A large program's JIT has lulls, in which its code is still being profiled.
    quiet = max(QUIET_SECONDS, QUIET_PART * (last.ended - rounds[0].ended))
    earlier = next((each for each in reversed(rounds) if last.ended - each.ended >= quiet), None)
    if earlier is None:
        return False
    return last.jit_seconds - earlier.jit_seconds < QUIET_JIT_SHARE * (last.ended - earlier.ended)


def write_method_filters(program: Program) -> None:
    """JFR's filters have no wildcard, so they name every class. Its trace goes without stacks."""
    classes = ";".join(sorted(program.rewritten_classes))
    start = "-XX:StartFlightRecording=settings=none,maxsize=128m"
    for name, event, more in [
        ("timing", "+jdk.MethodTiming", "period=endChunk"),
        ("trace", "+jdk.MethodTrace", "stackTrace=false"),
    ]:
        settings = ",".join(f"{event}#{each}" for each in ["enabled=true", more, f"filter={classes}"])
        repository = "-XX:FlightRecorderOptions=repository=."
        (program.folder / f"{name}.options").write_text(f'{repository} "{start},{settings}"\n')


def take_turns(jvms: dict[str, Jvm], count: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in jvms}
    for turn in range(count):
        for name in turns.order(jvms, turn):
            has_time = sum(times[name]) < count * SECONDS_ALLOWED_A_TURN
            if turn < FEWEST_TURNS or has_time or jvms[name].case is UNTOUCHED:
                times[name].append(jvms[name].turn(TURN_SECONDS))
    return times


def measure(program: Program, cases: dict[str, Case], options: argparse.Namespace) -> list[str]:
    write_method_filters(program)
    cases = {"untouched": UNTOUCHED, **cases}
    times: dict[str, list[float]] = {name: [] for name in cases}
    marks = dict.fromkeys(cases, "")
    for _ in range(options.jvms):
        jvms = {}
        with ExitStack() as running:
            for name, case in cases.items():
                jvms[name] = Jvm(program, name, case)
                running.callback(jvms[name].stop)
                if not jvms[name].warm_up(options.warm_up):
                    marks[name] = " †"
            for name, more in take_turns(jvms, options.turns).items():
                times[name] += more
    return [cell + mark for cell, mark in zip(turns.cells(times, unit=1e-3), marks.values())]
