"""Runs the built programs and real JVMs.

PRF_BUILD is the build folder. PRF_TEST_JDKS lists further JDK homes, separated by colons; a test that takes
the `jdk` fixture runs on each of them and on the JDK of the `javac` on PATH.
"""

import contextlib
import csv
import functools
import http.client
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("PRF_BUILD", ROOT / "build")).resolve()
PRFINSTRUMENT = BUILD / "src/cli/prfinstrument"
PRFTRACE = BUILD / "src/cli/prftrace"
RUNTIME_JAR = BUILD / "runtime-java/prf-runtime.jar"
PROGRAMS = ROOT / "tests/programs"
DEBIAN_JARS = Path("/usr/share/java")
IS_SANITIZED = b"__asan_init" in PRFINSTRUMENT.read_bytes()


def run(*command, status=0, env=None, timeout=120, **options):
    """Runs a command and checks its exit status, unless `status` is None."""
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        env={**os.environ, "LC_ALL": "C.UTF-8", **(env or {})},
        timeout=timeout,
        **options,
    )
    assert "Sanitizer" not in result.stderr and "runtime error:" not in result.stderr, result.stderr
    assert status in (None, result.returncode), f"{command}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
    return result


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: int

    @staticmethod
    def at(home):
        home = Path(home).resolve()
        banner = run(home / "bin/java", "-version").stderr
        return Jdk(home, int(re.search(r'version "(?:1\.)?(\d+)', banner)[1]))

    def java(self, *arguments, **options):
        return run(self.home / "bin/java", *arguments, **options)

    def javac(self, *arguments, **options):
        return run(self.home / "bin/javac", "-encoding", "UTF-8", *arguments, **options)


@functools.lru_cache(maxsize=None)
def default_jdk():
    return Jdk.at(Path(shutil.which("javac")).resolve().parents[1])


@functools.lru_cache(maxsize=None)
def all_jdks():
    others = [Jdk.at(home) for home in os.environ.get("PRF_TEST_JDKS", "").split(":") if home]
    return sorted(
        {jdk.version: jdk for jdk in [*others, default_jdk()]}.values(), key=lambda jdk: jdk.version
    )


def first_on_path(folder):
    """The environment in which `folder`'s programs are found before any others."""
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def class_path(*entries):
    return ":".join(str(entry) for entry in entries)


def compile_java(sources, classes, release=8, libraries=(), jdk=None, lint=True):
    """Compiles every .java file under `sources` into `classes`, with debug tables."""
    classes.mkdir(parents=True, exist_ok=True)
    (jdk or default_jdk()).javac(
        *("--release", release, "-g", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"),
        *(("-Xlint:all,-options,-classfile", "-Werror") if lint else ("-nowarn",)),
        *("-cp", class_path(classes, *libraries), "-d", classes),
        *sorted(Path(sources).rglob("*.java")),
    )
    return classes


def files_under(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def make_jar(path, entries, manifest=None):
    """Writes a JAR from a folder or a {name: bytes} mapping. `manifest` maps attributes to values."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        if manifest:
            attributes = {"Manifest-Version": "1.0", **manifest}
            jar.writestr(
                "META-INF/MANIFEST.MF", "".join(f"{k}: {v}\r\n" for k, v in attributes.items()) + "\r\n"
            )
        for name, content in (entries if isinstance(entries, dict) else files_under(entries)).items():
            jar.writestr(name, content)
    return path


def prfinstrument(*arguments, **options):
    return run(PRFINSTRUMENT, *arguments, **options)


def prftrace(*arguments, **options):
    return run(PRFTRACE, *arguments, **options)


def write_rules(folder, rules):
    path = folder / "userprf.cfg"
    path.write_bytes(rules if isinstance(rules, bytes) else rules.encode() + b"\n")
    return path


def instrument(source, out, rules, *arguments, **options):
    """Rewrites `source` to `out` by `rules`, the text of a configuration file."""
    return prfinstrument(source, out, "-c", write_rules(out.parent, rules), *arguments, **options)


def report(folder, *arguments):
    """The rows of `prftrace report` for the run started in `folder`, by method. Any run may have a pause."""
    document = json.loads(prftrace("report", "--format", "json", *arguments, cwd=folder).stdout)
    return {row["method"]: row for row in document["methods"] if row["evidence"] != "pause"}


def dump(folder, *arguments):
    """The records of `prftrace dump` for the run started in `folder`, each by column name."""
    return list(csv.DictReader(io.StringIO(prftrace("dump", *arguments, cwd=folder).stdout)))


def listed(source, rules, folder, *arguments, **options):
    """What --list prints for `rules`: (ID, event ID, level, line) by method."""
    result = prfinstrument("--list", source, "-c", write_rules(folder, rules), *arguments, **options)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    return {method: (name, event, level, int(line)) for method, name, event, level, line in rows}


def calls(folder, *arguments):
    """(calls, errors) by method, for the run started in `folder`."""
    return {method: (row["calls"], row["errors"]) for method, row in report(folder, *arguments).items()}


def events(folder, *arguments):
    """The run's events in order: "> method", "< method line" or "! method exception"."""

    def describe(record):
        sign = "!" if record["Rc"] != "0" else "<" if int(record["Event"], 16) % 2 else ">"
        return f"{sign} {record['ASCII']} {record['OPR']}".rstrip()

    return [describe(record) for record in dump(folder, *arguments)]


def jar_entries(path):
    with zipfile.ZipFile(path) as jar:
        return {entry.filename: jar.read(entry) for entry in jar.infolist()}


def compile_sources(folder, sources, **options):
    """Compiles {"p/A": source text} into folder/classes. Lint is off: these break conventions on purpose."""
    for name, text in sources.items():
        path = folder / "src" / f"{name}.java"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return compile_java(folder / "src", folder / "classes", lint=False, **options)


EVERYTHING = "*,ALL,false"
HELLO_CALLS = dict.fromkeys(
    ["app.Main.main(java.lang.String[])", "app.Main.name()", "lib.Greeter.greet()"], (1, 0)
)


def assert_hello_runs_traced(folder, *java_arguments, jdk=None, expected=None):
    """Runs the `hello` program in `folder`, and checks its output and its trace."""
    result = (jdk or default_jdk()).java(*java_arguments, cwd=folder)
    assert (result.stdout, result.stderr) == ("hello world\n", "")
    assert calls(folder) == (expected or HELLO_CALLS)


def jar_bytes(entries, manifest=None):
    return make_jar(io.BytesIO(), entries, manifest).getvalue()


def verify(jdk, verifier, pairs, libraries=()):
    """Has `jdk` link each (before, after) pair of JARs. Gives how many classes linked, and the changes."""
    lines = "".join(f"{before}\t{after}\n" for before, after in pairs)
    command = "-Xverify:all", "-XX:+UseSerialGC", "-cp", verifier, "Verifier", *libraries
    *changes, counts = jdk.java(*command, input=lines, timeout=3600).stdout.splitlines()
    return int(re.search(r"linked=(\d+)", counts)[1]), changes


def maven_jars(*coordinates):
    """Fetches from Maven Central, so only for tests/external."""
    return run(ROOT / "scripts/fetch-maven", *coordinates, timeout=600).stdout.strip().split(":")


def conda_prefix(specification):
    return Path(run(ROOT / "scripts/fetch-conda", specification, timeout=600).stdout.strip())


@contextlib.contextmanager
def server(*command, ready, **options):
    """Runs a server while the block does. Gives the first group of `ready`, a pattern for its output."""
    with tempfile.NamedTemporaryFile("w+") as log:
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log, **options)
        try:
            deadline = time.monotonic() + 240
            while not (found := re.search(ready, output := Path(log.name).read_text())):
                assert process.poll() is None and time.monotonic() < deadline, output[-3000:]
                time.sleep(0.1)
            yield found[1]
        finally:
            process.terminate()
            process.wait(60)


def http_get(port, path, **headers):
    """The status and body of a request to a server of the test's own."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(port), timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
