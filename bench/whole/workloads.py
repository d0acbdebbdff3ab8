"""The programs and their drivers. Run as a module, it compiles the drivers into the folder that is named."""

import sys
from pathlib import Path
from typing import NamedTuple

from bench.harness import run

HERE = Path(__file__).resolve().parent
FETCH_MAVEN = HERE.parents[1] / "scripts/fetch-maven"
SOURCES = "org.apache.commons:commons-lang3:3.12.0:sources"


class Workload(NamedTuple):
    title: str
    artifact: str
    driver: str
    # A cold run has this many rounds, which take about three seconds.
    rounds: int
    # The driver's input is this folder of SOURCES.
    folder: str = "."
    has_libraries: bool = False
    has_many_threads: bool = False
    artifact_for_java_8: str | None = None


WORKLOADS = {
    "h2": Workload("H2", "com.h2database:h2:2.2.224", "Orders", 30),
    "ecj": Workload("ecj", "org.eclipse.jdt:ecj:3.26.0", "Compile", 2),
    "checkstyle": Workload(
        "Checkstyle",
        "com.puppycrawl.tools:checkstyle:10.21.4",
        "Audit",
        12,
        folder="org/apache/commons/lang3/concurrent",
        has_libraries=True,
        artifact_for_java_8="com.puppycrawl.tools:checkstyle:9.3",
    ),
    "rhino": Workload("Rhino", "org.mozilla:rhino:1.7.15", "Scripting", 100),
    "lucene": Workload(
        "Lucene, 64 threads", "org.apache.lucene:lucene-core:8.11.4", "Search", 2, has_many_threads=True
    ),
    "freemarker": Workload(
        "FreeMarker, 32 threads", "org.freemarker:freemarker:2.3.34", "Render", 6, has_many_threads=True
    ),
    "javaparser": Workload(
        "JavaParser",
        "com.github.javaparser:javaparser-core:3.26.4",
        "Reprint",
        10,
        folder="org/apache/commons/lang3/time",
    ),
    "jsoup": Workload("jsoup, 32 threads", "org.jsoup:jsoup:1.18.3", "Scrape", 4, has_many_threads=True),
}


def compile_java(class_path: str, out: Path) -> None:
    lint = ["-Xlint:all,-options,-path", "-Werror"]
    drivers = sorted(HERE.glob("programs/driver/*.java"))
    run("javac", *lint, "--release", "8", "-cp", class_path, "-d", out / "drivers", *drivers)
    run("javac", *lint, "-d", out / "tools", HERE / "FoldRecording.java")


def artifacts() -> list[str]:
    """The drivers are compiled once, against the versions that every JDK can run."""
    return [workload.artifact_for_java_8 or workload.artifact for workload in WORKLOADS.values()]


if __name__ == "__main__":
    compile_java(run(FETCH_MAVEN, *artifacts()).stdout.strip(), Path(sys.argv[1]))
