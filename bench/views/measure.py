"""The measurements of bench/views/run. Usage: measure.py BUILD [PART]..."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from bench.harness import Cost, cost_once, median_of, run

BUILD = Path(sys.argv[1]).resolve()
SOURCE = Path(__file__).resolve().parent
PRFTRACE = BUILD / "src/cli/prftrace"
JFR_CALLS = 6_000_000
EVERY_CALL = "-Dprf.adaptive=false"
# A period makes a view read the events, and not the paths.
OF_EVENTS = "--from", "0"
H2_SCRIPT = """
create table t(id int primary key, name varchar(40), v int);
insert into t select x, 'name' || x, mod(x * 7919, 1000) from system_range(1, 10000);
create index by_v on t(v);
select v, count(*) from t group by v order by 2 desc limit 3;
select count(*) from t a join t b on a.id = b.v;
"""


def cost(*command: object, rounds: int = 3) -> Cost:
    """Medians for the whole process."""
    return median_of([cost_once(*command) for _ in range(rounds)])


def instrument(source: object, out: str, rule: str) -> None:
    Path("userprf.cfg").write_text(f"{rule},bench,false\n")
    run(BUILD / "src/cli/prfinstrument", source, out)


def record_walk(name: str, calls: int, depth: int, size: str = "128m", java: object = "java") -> str:
    run(java, f"-Dprf.dir={name}", f"-Dprf.size={size}", EVERY_CALL, "-cp", "traced", "Walk", calls, depth)
    return name


def record_h2() -> str:
    instrument("/usr/share/java/h2.jar", "h2.jar", "org.h2.*")
    Path("script.sql").write_text(H2_SCRIPT)
    arguments = "-Dprf.dir=h2 -cp h2.jar org.h2.tools.RunScript -url jdbc:h2:mem: -script script.sql"
    run("java", EVERY_CALL, *arguments.split())
    return "h2"


def events_and_paths(trace: str) -> tuple[int, int]:
    """What remains in the trace. A call is two events."""
    rows = run(PRFTRACE, "tree", trace, *OF_EVENTS, "--no-samples", "--format", "csv").stdout.splitlines()
    column = rows[0].split(",").index("calls")
    return 2 * sum(int(row.split(",")[column]) for row in rows[1:]), len(rows) - 1


def require_full(trace: str) -> None:
    if not json.loads(run(PRFTRACE, "report", trace, "--format", "json").stdout)["events_dropped"]:
        sys.exit(f"the trace {trace} is not full")


def open_in_browser(page: Path) -> float:
    """From starting the browser to a picture of the page."""
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --window-size=1400,1800 --screenshot=page.png"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    return cost("chromium", *flags.split(), "--user-data-dir=browser", page.resolve().as_uri()).seconds


def speed() -> None:
    empty = Path("empty.html")
    empty.write_text("")
    print(f"\nFull traces of the default size. An empty page opens in {open_in_browser(empty):.2f} s.")
    traces = record_h2(), record_walk("few-paths", 15_000_000, 3), record_walk("many-paths", 15_000_000, 6)
    for trace in traces:
        require_full(trace)
        events, paths = events_and_paths(trace)
        print(f"{trace}: {events:,} events, {paths:,} paths")
        for command in ("report", "tree", "tree --from 0", "slow", "html"):
            seconds, megabytes = cost(PRFTRACE, *command.split(), trace)
            rate = f"{events / seconds / 1e6:5.1f} million events a second" if "--from" in command else ""
            print(f"  {command:14}{seconds:6.3f} s {megabytes:5.1f} MB  {rate}".rstrip())
        page = Path("prf-report.html")
        print(f"  the page has {page.stat().st_size / 1e6:.1f} MB and opens in {open_in_browser(page):.2f} s")


def find_jdk_25() -> Path:
    for home in [os.environ.get("JAVA_HOME", ""), *os.environ.get("PRF_TEST_JDKS", "").split(":")]:
        release = Path(home, "release")
        version = re.search(r'JAVA_VERSION="(\d+)', release.read_text()) if release.is_file() else None
        if version and int(version[1]) >= 25:
            return Path(home)
    sys.exit("jfr view method-calls needs JDK 25: set JAVA_HOME, or add its home to PRF_TEST_JDKS")


def jfr() -> None:
    tools = find_jdk_25() / "bin"
    recording = "-XX:StartFlightRecording:method-trace=Walk$Steps,filename=walk.jfr,maxsize=4g"
    run(tools / "java", recording, "-cp", "plain", "Walk", JFR_CALLS, 3)
    trace = record_walk("same-calls", JFR_CALLS, 3, java=tools / "java")
    summary = re.search(r"jdk\.MethodTrace +(\d+)", run(tools / "jfr", "summary", "walk.jfr").stdout)
    counts = int(summary[1]) if summary else 0, events_and_paths(trace)[0] // 2
    if counts != (JFR_CALLS, JFR_CALLS):
        sys.exit(f"the recordings hold {counts} calls, not {JFR_CALLS} each")
    ours = cost(PRFTRACE, "tree", trace, *OF_EVENTS)
    theirs = cost(tools / "jfr", "view", "method-calls", "walk.jfr")
    print(f"\nThe same {JFR_CALLS:,} calls")
    print(f"  prftrace tree --from 0 {ours.seconds:6.2f} s {ours.megabytes:7.1f} MB")
    print(f"  jfr view method-calls  {theirs.seconds:6.2f} s {theirs.megabytes:7.1f} MB")
    print(f"  prftrace is {theirs.seconds / ours.seconds:.0f} times as fast")


def memory() -> None:
    print("\nprftrace tree --from 0 on the same paths, by prf.size")
    for times in (1, 10):
        trace = record_walk(f"size-{times}", 12_000_000 * times, 3, f"{128 * times}m")
        require_full(trace)
        events, paths = events_and_paths(trace)
        seconds, megabytes = cost(PRFTRACE, "tree", trace, *OF_EVENTS, rounds=1)
        print(f"  {128 * times:4}m {events:12,} events {paths:4} paths {seconds:5.2f} s {megabytes:4.1f} MB")


def main() -> None:
    parts = {"speed": speed, "jfr": jfr, "memory": memory}
    if not set(sys.argv[2:]) <= set(parts):
        sys.exit(f"the parts are: {' '.join(parts)}")
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        run("javac", "-Xlint:all", "-Werror", "-d", "plain", SOURCE / "Walk.java")
        instrument("plain", "traced", "Walk$Steps")
        for name in sys.argv[2:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
