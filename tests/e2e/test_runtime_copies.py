"""What an output carries of the runtime, where it lies, and what each further copy costs a JVM."""

import re
import shutil

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    HELLO_CALLS,
    assert_hello_runs_traced,
    calls,
    class_path,
    compile_sources,
    default_jdk,
    files_under,
    instrument,
    jar_entries,
    make_jar,
    prfinstrument,
    prftrace,
    write_rules,
)

APP_CALLS = {name: counts for name, counts in HELLO_CALLS.items() if name.startswith("app.")}
LOCKS = "package locks; public interface Use { static void run() { synchronized (Use.class) {} } }"
LAYERS = 'package layers; public interface Use { static void run() { System.out.print(""); } }'
PLAIN = "package plain; public interface Use { static void run() {} }"


def under(entries, *prefixes):
    return {name: content for name, content in entries.items() if name.startswith(prefixes)}


def copy_in(entries):
    return {name: content for name, content in entries.items() if "prfruntime" in name}


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    sources = {"locks/Use": LOCKS, "layers/Use": LAYERS, "plain/Use": PLAIN}
    return files_under(compile_sources(tmp_path_factory.mktemp("uses"), sources))


def rewrite_apart(uses, folder):
    """Gives a class path of three JARs, each rewritten with the same options, but with other probes."""
    for name in "plain", "layers", "locks":
        jar = make_jar(folder / f"{name}.jar", under(uses, name))
        instrument(jar, jar, EVERYTHING, "--layers", "stdio", "--locks")
    return class_path(*sorted(folder.glob("*.jar")))


def test_rules_alone_add_at_most_64_kib_to_a_jar(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "out.jar", EVERYTHING)
    assert (tmp_path / "out.jar").stat().st_size - hello_jar.stat().st_size <= 64 << 10


def test_a_jar_gets_only_the_parts_that_its_probes_use(uses, tmp_path):
    rewrite_apart(uses, tmp_path)
    for name, parts in ("plain", []), ("layers", [b"layer"]), ("locks", [b"lock"]):
        packed = b"".join(copy_in(jar_entries(tmp_path / f"{name}.jar")).values())
        assert re.findall(rb"[^\0].(core|layer|lock):", packed, re.DOTALL) == [b"core", *parts]


def test_copies_share_one_runtime_though_they_bring_other_parts_and_properties_are_restored(
    jdk, uses, program, tmp_path
):
    path = class_path(program("callers"), rewrite_apart(uses, tmp_path))
    arguments = "-verbose:class", "-Dprf.level=B", "-cp", path, "InTurn", "plain", "layers", "locks"
    result = jdk.java(*arguments, cwd=tmp_path)

    assert result.stderr == "" and result.stdout.count("prfruntime.call.Recorder ") == 1
    found = calls(tmp_path)
    assert [found[f"{name}.Use.run()"] for name in ("plain", "layers", "locks")] == [(1, 0)] * 3
    assert any("PrintStream.print" in name for name in found)
    assert "locks.Use" in prftrace("locks", cwd=tmp_path).stdout


@pytest.mark.parametrize("between", ["restored", "unloaded"])
def test_copies_that_cannot_see_each_other_stay_in_one_run(jdk, uses, program, tmp_path, between):
    instrument(make_jar(tmp_path / "in.jar", under(uses, "plain")), tmp_path / "plain.jar", EVERYTHING)
    assert jdk.java("-cp", program("callers"), "Apart", between, cwd=tmp_path).stderr == ""
    assert calls(tmp_path) == {"plain.Use.run()": (3, 0)}


def test_a_further_copy_loads_only_its_first_classes(uses, program, tmp_path):
    names = [f"p{i:04}" for i in range(20)]
    (tmp_path / "in").mkdir()
    for name in names:
        content = uses["plain/Use.class"].replace(b"plain", name.encode())
        make_jar(tmp_path / f"in/{name}.jar", {f"{name}/Use.class": content})
    instrument(tmp_path / "in", tmp_path / "out", EVERYTHING)
    path = class_path(program("callers"), "out/*")
    loaded = default_jdk().java("-verbose:class", "-cp", path, "InTurn", *names, cwd=tmp_path).stdout

    for name in names[1:]:
        assert loaded.count(f" {name}.prfruntime") == 5
    assert calls(tmp_path) == {f"{name}.Use.run()": (1, 0) for name in names}


@pytest.mark.parametrize("package", ["lib", "bibliothèque", ""])
def test_a_class_path_with_an_index(jdk, tmp_path, package):
    header, prefix, folder = (f"package {package};", f"{package}.", f"{package}/") if package else ("",) * 3
    sources = {
        "Main": f"public class Main {{ public static void main(String[] a) {{ {prefix}Lib.run(); }} }}",
        f"{folder}Lib": header
        + ' public class Lib { public static void run() { System.out.print("ran"); } }',
    }
    classes = files_under(compile_sources(tmp_path, sources))
    (tmp_path / "in").mkdir()
    make_jar(tmp_path / "in/lib.jar", under(classes, f"{folder}Lib"))
    index = f"JarIndex-Version: 1.0\n\napp.jar\nMain.class\n\nlib.jar\n{package or 'Lib.class'}\n\n"
    entries = {"META-INF/INDEX.LIST": index, **under(classes, "Main")}
    make_jar(tmp_path / "in/app.jar", entries, {"Main-Class": "Main", "Class-Path": "lib.jar"})
    instrument(tmp_path / "in", tmp_path / "out", EVERYTHING)
    instrument(tmp_path / "out", tmp_path / "again", EVERYTHING, "--strict")

    assert jdk.java("-jar", "out/app.jar", cwd=tmp_path).stdout == "ran"
    assert calls(tmp_path)[f"{prefix}Lib.run()"] == (1, 0)
    assert (tmp_path / "again/app.jar").read_bytes() == (tmp_path / "out/app.jar").read_bytes()


SHOP = {
    "com/sun/shop/Main": "package com.sun.shop; public class Main { "
    'public static void main(String[] a) { System.out.print("open"); } }',
    "com/sun/net/httpserver/A": "package com.sun.net.httpserver; "
    "class A { void a() {} } class B { void b() {} }",
}


def test_the_copy_avoids_a_bundled_package_of_the_jdk(jdk, tmp_path):
    instrument(
        make_jar(tmp_path / "in.jar", compile_sources(tmp_path, SHOP)),
        tmp_path / "out.jar",
        "com.sun.*,a,false",
    )
    assert jdk.java("-cp", "out.jar", "com.sun.shop.Main", cwd=tmp_path).stdout == "open"
    assert calls(tmp_path) == {"com.sun.shop.Main.main(java.lang.String[])": (1, 0)}


@pytest.fixture
def library(hello, tmp_path):
    """It has more classes with probes than the application."""
    source = "package lib; class Extra { void run() {} }"
    return {**under(hello, "lib"), **files_under(compile_sources(tmp_path, {"lib/Extra": source}))}


def test_the_copy_avoids_a_bundled_library_that_a_sealed_jar_hides(hello, library, tmp_path):
    make_jar(tmp_path / "lib.jar", library, {"Sealed": "true"})
    instrument(make_jar(tmp_path / "in.jar", {**hello, **library}), tmp_path / "app.jar", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "lib.jar:app.jar", "app.Main", expected=APP_CALLS)


@pytest.mark.parametrize(
    "index", [{}, {"META-INF/INDEX.LIST": "JarIndex-Version: 1.0\n\n"}], ids=["", "indexed"]
)
def test_the_copy_avoids_a_package_that_osgi_takes_from_another_bundle(
    program, hello, library, tmp_path, index
):
    felix = [DEBIAN_JARS / "org.apache.felix.framework.jar"]
    headers = {"Bundle-ManifestVersion": "2", "Bundle-SymbolicName": "lib", "Export-Package": "lib"}
    make_jar(tmp_path / "lib.jar", library, headers)
    headers = {
        "Bundle-ManifestVersion": "2",
        "Bundle-SymbolicName": "app",
        "Import-Package": 'lib;version="[0,1)"',
    }
    make_jar(tmp_path / "in.jar", {**hello, **library, **index}, headers)
    instrument(tmp_path / "in.jar", tmp_path / "app.jar", EVERYTHING)

    launcher = class_path(program("osgi", libraries=tuple(felix)), *felix)
    result = default_jdk().java("-cp", launcher, "RunBundles", "lib.jar", "app.jar", cwd=tmp_path)
    assert (result.stdout, calls(tmp_path)) == ("hello world\n", APP_CALLS)


def test_a_library_gains_no_package_and_no_folder_entry(library, tmp_path):
    instrument(make_jar(tmp_path / "in.jar", library), tmp_path / "out.jar", EVERYTHING)
    added = jar_entries(tmp_path / "out.jar").keys() - library.keys()
    assert added and all(re.fullmatch(r"lib/prfruntime\$\$\w{8}(\$\d+)?\.class", name) for name in added)


@pytest.mark.parametrize("given", ["app", "app/lib", "app/lib/main/two.jar"])
def test_inside_a_quarkus_application_even_a_jar_of_two_vendors_gains_no_package(hello, tmp_path, given):
    for folder in "quarkus", "lib/main":
        (tmp_path / "app" / folder).mkdir(parents=True)
    (tmp_path / "app/quarkus/quarkus-application.dat").touch()
    jar = make_jar(tmp_path / "app/lib/main/two.jar", hello)
    prfinstrument(given, given, "-c", write_rules(tmp_path, EVERYTHING), cwd=tmp_path)
    assert {name.rpartition("/")[0] for name in copy_in(jar_entries(jar))} == {"app"}


def test_the_copy_is_anonymous_on_every_jdk(jdk, library, program, tmp_path):
    instrument(make_jar(tmp_path / "in.jar", library), tmp_path / "out.jar", EVERYTHING)
    names = sorted(
        name.removesuffix(".class").replace("/", ".") for name in copy_in(jar_entries(tmp_path / "out.jar"))
    )
    path = class_path(program("callers"), "out.jar")
    assert jdk.java("-cp", path, "Kinds", *names, cwd=tmp_path).stdout.split() == ["false"] + ["true"] * 11


def test_an_agent_may_put_calls_of_its_own_into_the_runtime(hello_jar, program, tmp_path):
    asm = DEBIAN_JARS / "asm.jar"
    classes = program("agent", libraries=(asm,))
    make_jar(tmp_path / "agent.jar", classes, {"Premain-Class": "Agent"})
    instrument(hello_jar, tmp_path / "out.jar", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-javaagent:agent.jar", "-cp", class_path("out.jar", asm), "app.Main")


def test_a_copy_that_was_removed_from_a_folder_comes_back(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    instrument(classes, classes, EVERYTHING)
    shutil.rmtree(classes / "prfruntime")
    # A new copy would be named after this package.
    compile_sources(tmp_path, {"a/A": "package a; class A { void run() {} }"})
    instrument(classes, classes, EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "classes", "app.Main")
