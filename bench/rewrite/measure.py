"""The measurements of bench/rewrite/run. Usage: measure.py BUILD ASM_CLASS_PATH JACOCO JAR..."""

import sys
import tempfile
import zipfile
from pathlib import Path

from bench.harness import Cost, cost_once, median_of

ROUNDS = 9
Command = list[object]


def measure(commands: dict[str, Command]) -> dict[str, Cost]:
    """Medians over rounds in which the commands take turns, after one round to fill the file cache."""
    rounds = [{name: cost_once(*command) for name, command in commands.items()} for _ in range(1 + ROUNDS)]
    return {name: median_of([costs[name] for costs in rounds[1:]]) for name in commands}


def ours(build: Path, jar: Path, work: Path) -> Command:
    return [build / "src/cli/prfinstrument", jar, work / "ours.jar", "-c", work / "all.cfg", "--constructors"]


def compare(build: Path, asm: str, jacoco: str, jar: Path, work: Path) -> None:
    runtime = build / "runtime-java/prf-runtime.jar"
    rewriter = "-cp", f"{build}/asm:{asm}", "AsmRewriter", jar
    outputs = {
        "prfinstrument": work / "ours.jar",
        "ASM": work / "asm.jar",
        "ASM with guards": work / "guarded.jar",
        "JaCoCo": work / "jacoco" / jar.name,
    }
    costs = measure(
        {
            "prfinstrument": ours(build, jar, work),
            "prfinstrument -j 1": [*ours(build, jar, work), "-j", 1],
            "ASM": ["java", *rewriter, outputs["ASM"], runtime],
            "ASM with guards": ["java", "-Dguards=true", *rewriter, outputs["ASM with guards"], runtime],
            "JaCoCo": ["java", "-jar", jacoco, "instrument", jar, "--dest", work / "jacoco"],
            "floor": [build / "bench/floor", jar],
        }
    )
    baseline = costs["ASM"]
    print(f"\n{jar.name:28} seconds  ASM/this  peak MB  of ASM's  output MB")
    for name, cost in costs.items():
        size = f"{outputs[name].stat().st_size / 1e6:.3f}" if name in outputs else ""
        speed = f"{cost.seconds:7.3f} {baseline.seconds / cost.seconds:8.1f}x"
        print(
            f"{name:28} {speed} {cost.megabytes:8.0f} {cost.megabytes / baseline.megabytes:9.2f} {size:>10}"
        )


def multiply(jar: Path, copies: int, resources: int, out: Path) -> Path:
    """Guava several times over, each in a package of its own, and some small resources."""
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        for copy in range(copies):
            package = f"com/goog{copy:02}"
            for name in (name for name in source.namelist() if name.startswith("com/google")):
                content = source.read(name).replace(b"com/google", package.encode())
                target.writestr(name.replace("com/google", package), content)
        for number in range(resources):
            target.writestr(f"r/{number}.txt", str(number))
    return out


def scale(build: Path, guava: Path, work: Path) -> None:
    print()
    for what, small, large in ("classes", (2, 0), (20, 0)), ("entries", (1, 20_000), (1, 220_000)):
        for rule in "*,ALL,false", "java.util.Map,ALL,true":
            (work / "all.cfg").write_text(rule)
            jars = multiply(guava, *small, work / "small.jar"), multiply(guava, *large, work / "large.jar")
            before, after = measure({jar.name: ours(build, jar, work) for jar in jars}).values()
            times = f"{before.seconds:.2f} s to {after.seconds:.2f} s, {after.seconds / before.seconds:.1f}x"
            print(
                f"Ten times the {what}, {rule}: {times}; {before.megabytes:.0f} to {after.megabytes:.0f} MB"
            )


def main(build: str, asm: str, jacoco: str, *jars: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "all.cfg").write_text("*,ALL,false")
        for jar in jars:
            compare(Path(build), asm, jacoco, Path(jar), work)
        scale(Path(build), Path(jars[0]), work)


if __name__ == "__main__":
    main(*sys.argv[1:])
