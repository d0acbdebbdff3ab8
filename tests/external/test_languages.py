"""Programs in other JVM languages run as before, with their own libraries traced as well."""

import shutil

import pytest
from harness import EVERYTHING, PROGRAMS, calls, class_path, default_jdk, instrument, maven_jars

SOURCES = PROGRAMS / "languages"


def compile_with(jars, *arguments):
    default_jdk().java("-XX:TieredStopAtLevel=1", "-cp", class_path(*jars, SOURCES), *arguments, timeout=600)


def kotlin(out):
    libraries = maven_jars(
        "org.jetbrains.kotlin:kotlin-stdlib:2.3.21",
        "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.10.2",
    )
    compiler = maven_jars("--with-dependencies", "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.3.21")
    options = "-no-stdlib", "-cp", class_path(*libraries), "-d", out
    compile_with(compiler, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", *options, SOURCES / "Work.kt")
    # A suspending function is entered again each time it resumes.
    resumed = {"demo.WorkKt.slowSquare(int,kotlin.coroutines.Continuation)": (10, 0)}
    expected = {"demo.WorkKt.square(int)": (5, 1), "demo.Child.<init>(java.lang.String)": (2, 1), **resumed}
    return libraries, "demo.WorkKt", expected


def scala(out):
    jars = maven_jars(
        *(f"org.scala-lang:scala-{part}:2.13.18" for part in ("library", "reflect", "compiler"))
    )
    compile_with(jars, "scala.tools.nsc.Main", "-usejavacp", "-d", out, SOURCES / "Work.scala")
    expected = {"demo.Squaring.square(int)": (5, 1), "demo.Child.<init>(java.lang.String)": (2, 1)}
    return jars[:1], "demo.Work", {**expected, "demo.Work$.sum(scala.collection.immutable.List,int)": (1, 0)}


def groovy(out):
    jars = maven_jars("org.apache.groovy:groovy:5.1.3")
    compile_with(jars, "org.codehaus.groovy.tools.FileSystemCompiler", "-d", out, SOURCES / "Work.groovy")
    expected = {"demo.Work.square(java.lang.Object)": (5, 1), "demo.Child.<init>(java.lang.Object)": (2, 1)}
    return jars, "demo.Work", expected


def clojure(out):
    jars = maven_jars("--with-dependencies", "org.clojure:clojure:1.12.3")
    compile_with([*jars, out], f"-Dclojure.compile.path={out}", "clojure.lang.Compile", "demo.work")
    return jars, "demo.work", {"demo.work$square.invokeStatic(java.lang.Object)": (5, 1)}


@pytest.mark.parametrize("language", [kotlin, scala, groovy, clojure])
def test_language(tmp_path, language):
    (tmp_path / "in/classes").mkdir(parents=True)
    libraries, main, expected = language(tmp_path / "in/classes")
    for jar in libraries:
        shutil.copy(jar, tmp_path / "in")
    instrument(tmp_path / "in", tmp_path / "out", EVERYTHING, "--constructors")
    before, after = (
        default_jdk().java("-cp", f"{side}/classes:{side}/*", main, cwd=tmp_path) for side in ("in", "out")
    )
    assert "25" in before.stdout or "45" in before.stdout
    assert (after.stdout, after.stderr) == (before.stdout, before.stderr)
    counts = calls(tmp_path)
    assert {method: counts.get(method) for method in expected} == expected
    assert len(counts) > 200
