"""Runs the programs of tests/programs/runtime, and reads their traces by short method names."""

import contextlib
import json
import os
import signal
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from harness import Jdk, prftrace

QUICK_START = ("-XX:+UseSerialGC", "-XX:-UsePerfData")


def wait_until(condition):
    """Waits for what another thread does in its own time."""
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.01)


def short(method):
    """leaf for app.Work.leaf(int), and Base for app.Base.<init>(boolean)."""
    return method.split("(")[0].removesuffix(".<init>").split(".")[-1] or method


def read(folder, command, *arguments):
    return json.loads(prftrace(command, "--format", "json", *arguments, cwd=folder).stdout)


def paths(folder, *arguments, name=short):
    """The rows of `prftrace tree` that have calls, by path, such as outer/leaf."""
    rows, stack = {}, []
    for node in read(folder, "tree", *arguments)["nodes"]:
        stack[node["depth"] :] = [name(node["method"])]
        if node["evidence"] in ("timed", "mixed"):
            rows["/".join(stack)] = node
    return rows


def counts(rows):
    return {name: (row["calls"], row["errors"]) for name, row in rows.items()}


def branch_counts(branches, times=1):
    """The counts after Work.branch(1) to Work.branch(branches), so many times."""
    failures = branches // 100 * times
    expected = {"branch": (branches * times, 0), "leaf": (2 * branches * times, 0)}
    return {**expected, "fail": (failures, failures)} if failures else expected


class Running:
    def __init__(self, process):
        self.process = process

    def do(self, *commands):
        for command in commands:
            print(command, file=self.process.stdin, flush=True)
            assert self.process.stdout.readline() == "done\n"

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        answer, end = self.process.stdout.readline(), self.process.stdout.readline()
        assert end == "done\n"
        return answer

    @contextlib.contextmanager
    def stopped(self):
        """Every thread of it stands still throughout the block."""
        self.process.send_signal(signal.SIGSTOP)
        assert os.WIFSTOPPED(os.waitpid(self.process.pid, os.WUNTRACED)[1])
        yield
        self.process.send_signal(signal.SIGCONT)

    def finish(self):
        """Lets it end, and returns its standard error."""
        _, errors = self.process.communicate(timeout=120)
        assert self.process.returncode == 0, errors
        return errors


@dataclass
class Application:
    jdk: Jdk
    classes: Path
    folder: Path

    def command(self, *arguments, **properties):
        settings = [f"-Dprf.{name}={value}" for name, value in properties.items()]
        return [str(word) for word in (*QUICK_START, *settings, "-cp", self.classes, *arguments)]

    def run(self, *arguments, status=0, warns=False, **properties):
        """Keywords are prf.* properties."""
        result = self.jdk.java(*self.command(*arguments, **properties), cwd=self.folder, status=status)
        assert warns or result.stderr == ""
        return result

    @contextlib.contextmanager
    def start(self, *options, main="Script", **properties):
        """Script waits for commands."""
        command = [self.jdk.home / "bin/java", *self.command(*options, main, **properties)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=self.folder, text=True, **pipes) as process:
            try:
                yield Running(process)
            finally:
                process.kill()

    def trace(self, *arguments, **options):
        return prftrace(*arguments, cwd=self.folder, **options)

    def read(self, *arguments):
        return read(self.folder, *arguments)

    def rows(self, *arguments):
        rows = self.read("report", *arguments)["methods"]
        return {short(row["method"]): row for row in rows if row["evidence"] != "pause"}

    def counts(self, *arguments):
        return counts(self.rows(*arguments))

    def paths(self, *arguments):
        return paths(self.folder, *arguments)

    def unfinished(self):
        return [(row["thread"], short(row["method"])) for row in self.read("slow", "--unfinished")["calls"]]

    def word(self, offset):
        """A word of the trace's header."""
        with self.file.open("rb") as file:
            return struct.unpack_from("<Q", file.read(512), offset)[0]

    @property
    def file(self):
        (only,) = self.folder.glob("prf-trace/*/trace.prf")
        return only
