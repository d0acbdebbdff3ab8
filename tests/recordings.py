"""Traces of tests/programs/views, for the tests of prftrace's views."""

import collections
import functools
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import harness

RULES = """\
views.Work.request(*),entry,false
views.Work,work,false
views.store.Store,store,false
views.Mix,mix,false
"""

REQUEST = "views.Work.request(int)"
COMPUTE = "views.Work.compute()"
DESCEND = "views.Work.descend(int)"
LINE = "views.Work.line()"
GUARD = "views.Work.guard(int)"
RELAY = "views.Work.relay(int)"
CHECK = "views.Work.check(int)"
REPEAT = "views.Work.repeat(int)"
PAUSE = "views.Work.pause(long,int)"
DIVE = "views.Work.dive(int)"
LEFT = "views.Work.left(int)"
RIGHT = "views.Work.right(int)"
FETCH = "views.store.Store.fetch(long)"
NAP = "views.store.Store.nap()"

HOSTILE_THREAD = '=1+1,"a";\x1b[31m\n</script><!--<img src=x onerror=alert(1)>\u202e\U0001f600'
HOSTILE_METHOD = '\x1b]0\x07",=A1&amp\r\n\u009b31m'
HOSTILE_EXCEPTION = "=<img src=x onerror=alert(1)>\x1b"
HOSTILE_JAR = "@<b>x&amp;\x1b.jar"

WALL, CPU = 0, 1


@dataclass(frozen=True)
class Recording:
    folder: Path
    readings: dict  # the program's own: [(wall, CPU)] by name

    def prftrace(self, *arguments, **options):
        """HOME is the folder, so that the user's own .walltime file plays no part."""
        return harness.prftrace(
            *arguments, cwd=self.folder, env={"HOME": str(self.folder), "TZ": "JST-9"}, **options
        )

    def json(self, *arguments, **options):
        return json.loads(self.prftrace(*arguments, "--format", "json", **options).stdout)

    def methods(self, *arguments):
        return self.rows("method", *arguments)

    def rows(self, grouping, *arguments):
        """A report's rows by name, without the pause that any run may have."""
        document = self.json("report", "--group", grouping, *arguments)
        rows = document["methods" if grouping == "method" else "groups"]
        return {row[grouping]: row for row in rows if row["evidence"] != "pause"}

    def bounds(self, name, clock):
        """A probe reads its clock between the program's readings inside and outside the method. The inner
        ones have the cost of its callees' probes in them, which the views take out."""
        inside, outside = (
            sum(reading[clock] for reading in self.readings[f"{name}-{side}"])
            for side in ("inside", "outside")
        )
        has_callees = name in ("request", "compute", "descend")
        return [inside - (self.json("report")["overhead"]["probes_ns"] if has_callees else 0), outside]


def folded(run, *arguments):
    lines = run.prftrace("export", "--format", "folded", *arguments).stdout.splitlines()
    return {tuple(path.split(";")): int(time) for path, time in (line.rsplit(" ", 1) for line in lines)}


def within(value, bounds, tolerance=0.05):
    return bounds[0] * (1 - tolerance) <= value <= bounds[1] * (1 + tolerance)


@functools.lru_cache(maxsize=None)
def scratch():
    return tempfile.TemporaryDirectory(prefix="prf-views-")


def new_folder():
    return Path(tempfile.mkdtemp(dir=scratch().name))


@functools.lru_cache(maxsize=None)
def classes():
    return harness.compile_java(harness.PROGRAMS / "views", new_folder())


@functools.lru_cache(maxsize=None)
def traced_jar():
    folder = new_folder()
    plain = harness.make_jar(folder / "plain.jar", classes(), {"Main-Class": "views.Main"})
    harness.instrument(plain, folder / "views.jar", RULES)
    return folder / "views.jar"


def record_in(folder, *scenario, jdk=None, **properties):
    """Samples are off unless asked for: they and the pauses add rows wherever they happen to land."""
    flags = [f"-Dprf.{name}={value}" for name, value in {"sample": "off", **properties}.items()]
    output = (jdk or harness.default_jdk()).java(*flags, "-jar", traced_jar(), *scenario, cwd=folder).stdout
    readings = collections.defaultdict(list)
    for name, wall, cpu in map(str.split, output.splitlines()):
        readings[name].append((int(wall), int(cpu)))
    return Recording(folder, dict(readings))


@functools.lru_cache(maxsize=None)
def record(*scenario, **options):
    """One run of a scenario of Main.java, which tests share and so must not change. Options are prf.*."""
    return record_in(new_folder(), *scenario, **options)


def saved(trace, folder, run="1"):
    """Puts a WrittenTrace where a run would be."""
    (folder / "prf-trace" / run).mkdir(parents=True)
    (folder / "prf-trace" / run / "trace.prf").write_bytes(trace.content())
    return Recording(folder, {})


def requests():
    """Ten requests on main, then five on worker-1, with both clocks."""
    return record("requests", cpu="true")


def sampled_requests():
    return record("requests", cpu="true", sample="10ms")


def overflowing():
    """Far more calls than the trace has room for, then a sleep."""
    return record("pause", 5, 100_000, size="256k", cpu="true")


def muting(**options):
    """Mix.outer() calls a method that gets muted, which calls one that stays timed."""
    return record("muting", sample="2ms", **options)


def waits(jdk=None):
    """A sleep, a loop and a read from a socket; then a worker waits for a job."""
    return record("waits", sample="10ms", jdk=jdk or harness.default_jdk())


@functools.lru_cache(maxsize=None)
def hostile():
    """The HOSTILE names; the method's and the exception's are padded with underscores."""

    def renamed(content):
        for old, new in (
            (b"methodWhoseNameIsReplaced", HOSTILE_METHOD),
            (b"views/ExceptionWhoseNameIsReplaced", HOSTILE_EXCEPTION),
        ):
            content = content.replace(old, new.encode().ljust(len(old), b"_"))
        return content

    folder = new_folder()
    files = harness.files_under(classes())
    entries = {renamed(name.encode()).decode(): renamed(content) for name, content in files.items()}
    plain = harness.make_jar(folder / "plain.jar", entries, {"Main-Class": "views.Main"})
    harness.instrument(plain, folder / HOSTILE_JAR, "views.Names,-1,false")
    harness.default_jdk().java(
        "-Dprf.sample=off", "-jar", folder / HOSTILE_JAR, "names", HOSTILE_THREAD, cwd=folder
    )
    return Recording(folder, {})
