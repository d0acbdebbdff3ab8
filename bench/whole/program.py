"""Lays a program out in a folder, untouched and rewritten, and starts it in each of the cases."""

import hashlib
import re
import shutil
import zipfile
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bench.harness import JAVA, java_version, run
from bench.whole.workloads import FETCH_MAVEN, SOURCES, Workload, artifacts, compile_java

SIGNATURE = re.compile(r"META-INF/[^/]+\.(SF|RSA|DSA|EC)")


JFR_FLAGS = (
    "-XX:StartFlightRecording=settings=profile,filename=run.jfr",
    # At the default of 64 frames, deep stacks would lose their outer methods.
    "-XX:FlightRecorderOptions=stackdepth=2048,repository=.",
)


class Case(NamedTuple):
    title: str
    # This is the folder of JARs: plain, traced or tuned.
    jars: str
    flags: tuple[str, ...] = ()
    oldest_java: int = 8
    on_request: bool = False


UNTOUCHED = Case("Untouched", "plain")
DEFAULT = Case("Default", "traced")
JFR_SAMPLER = Case("JFR's sampler", "plain", JFR_FLAGS)


class Workshop:
    """Holds what the programs share. Only fetched inputs are kept from one benchmark run to the next."""

    def __init__(self, build: Path) -> None:
        self.tools = build / "src/cli"
        self.folder = build / "bench-whole"
        self.folder.mkdir(exist_ok=True)
        self.java = int(re.findall(r'version "(?:1\.)?(\d+)', java_version())[0])
        self.sources = self.unpack(SOURCES)
        self.classes = self.folder / "classes"
        shutil.rmtree(self.classes, ignore_errors=True)
        compile_java(":".join(self.fetch(*artifacts())), self.classes)

    def fetch(self, *arguments: str) -> list[str]:
        """Remembers the paths, because Maven takes seconds to start."""
        note = self.folder / f"{hashlib.sha256(repr(arguments).encode()).hexdigest()[:16]}.path"
        if not note.exists() or not all(Path(jar).exists() for jar in note.read_text().split(":")):
            note.write_text(run(FETCH_MAVEN, *arguments).stdout.strip())
        return note.read_text().split(":")

    def unpack(self, artifact: str) -> Path:
        folder = self.folder / artifact.split(":")[1]
        shutil.unpack_archive(self.fetch(artifact)[0], folder, "zip")
        return folder


def copy_unsigned(source: str, target: Path) -> None:
    """A rewritten JAR loses its signature, so the untouched one must not pay for checking it."""
    with zipfile.ZipFile(source) as signed, zipfile.ZipFile(target, "w") as unsigned:
        for entry in signed.infolist():
            if not SIGNATURE.fullmatch(entry.filename):
                unsigned.writestr(entry, signed.read(entry))


class Program:
    def __init__(self, workshop: Workshop, name: str, workload: Workload) -> None:
        self.workshop = workshop
        self.workload = workload
        self.folder = workshop.folder / name
        self.checksum: str | None = None
        artifact = (workshop.java == 8 and workload.artifact_for_java_8) or workload.artifact
        fetch_options = ["--with-dependencies"] if workload.has_libraries else []
        own, *self.libraries = workshop.fetch(*fetch_options, artifact)
        shutil.rmtree(self.folder, ignore_errors=True)
        plain = self.folder / "plain"
        plain.mkdir(parents=True)
        copy_unsigned(own, plain / "program.jar")
        Path(shutil.make_archive(f"{plain}/driver", "zip", workshop.classes / "drivers")).rename(
            plain / "driver.jar"
        )
        self.rules = self.tool("prfinstrument", "--init", "plain")
        self.rewrite("traced", self.rules)

    def tool(self, name: str, *arguments: object) -> str:
        return run(self.workshop.tools / name, *arguments, cwd=self.folder).stdout

    def rewrite(self, jars: str, rules: str) -> None:
        (self.folder / f"{jars}.cfg").write_text(rules)
        self.tool("prfinstrument", "plain", jars, "--config", f"{jars}.cfg")

    def classes_in(self, jar: str) -> set[str]:
        with zipfile.ZipFile(self.folder / "plain" / jar) as archive:
            files = [name for name in archive.namelist() if name.endswith(".class") and "-" not in name]
        return {name.removesuffix(".class").replace("/", ".") for name in files}

    @cached_property
    def own_classes(self) -> set[str]:
        return self.classes_in("program.jar")

    @cached_property
    def rewritten_classes(self) -> set[str]:
        return self.own_classes | self.classes_in("driver.jar")

    def place(self, name: str) -> Path:
        """Returns an empty working folder for a JVM, which leaves its trace or recording there."""
        folder = self.folder / "runs" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def command(self, case: Case, rounds: int | str) -> list[str]:
        jars = [f"{self.folder / case.jars / name}.jar" for name in ("driver", "program")]
        # JFR would announce itself among the checksums.
        quiet = ["-Xlog:jfr+startup=off"] if self.workshop.java >= 17 else []
        flags = ["-Xms512m", "-Xmx512m", *quiet, *case.flags, "-cp", ":".join(jars + self.libraries)]
        sources = self.workshop.sources / self.workload.folder
        return [JAVA, *flags, f"driver.{self.workload.driver}", str(rounds), str(sources)]

    def check(self, case: Case, checksum: str) -> None:
        self.checksum = self.checksum or checksum
        if checksum != self.checksum:
            raise SystemExit(f"{self.workload.title}, {case.title}: got {checksum}, not {self.checksum}")

    def run(self, case: Case, rounds: int, place: Path) -> None:
        output = run(*self.command(case, rounds), cwd=place).stdout
        # JDK 8 cannot be kept from announcing JFR.
        checksums = re.findall(r"^-?\d+$", output, re.MULTILINE)
        if len(checksums) != rounds:
            raise SystemExit(f"{self.workload.title}, {case.title}: not {rounds} checksums:\n{output}")
        for checksum in checksums:
            self.check(case, checksum)
