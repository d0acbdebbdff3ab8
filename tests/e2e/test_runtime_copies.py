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
    prftrace,
)

LOCKS = "package locks; public interface Use { static void run() { synchronized (Use.class) {} } }"
LAYERS = 'package layers; public interface Use { static void run() { System.out.print(""); } }'
PLAIN = "package plain; public interface Use { static void run() {} }"
MAIN = """public class Main {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            java.util.Properties saved = (java.util.Properties)System.getProperties().clone();
            Class.forName(name + ".Use").getMethod("run").invoke(null);
            System.setProperties(saved);
            System.gc();
        }
    }
}"""


def under(entries, *prefixes):
    return {name: content for name, content in entries.items() if name.startswith(prefixes)}


def copy_in(entries):
    return {name: content for name, content in entries.items() if "prfruntime" in name}


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    sources = {"locks/Use": LOCKS, "layers/Use": LAYERS, "plain/Use": PLAIN, "Main": MAIN}
    return files_under(compile_sources(tmp_path_factory.mktemp("uses"), sources))


def rewrite_apart(uses, folder):
    """Gives a class path of three JARs, each rewritten with the same options, but with other probes."""
    for name in "plain", "layers", "locks":
        jar = make_jar(folder / f"{name}.jar", under(uses, name))
        instrument(jar, jar, EVERYTHING, "--layers", "stdio", "--locks")
    return class_path(make_jar(folder / "main.jar", under(uses, "Main")), *sorted(folder.glob("[pl]*.jar")))


def test_rules_alone_add_at_most_64_kb_to_a_jar(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "out.jar", EVERYTHING)
    assert (tmp_path / "out.jar").stat().st_size - hello_jar.stat().st_size <= 64_000


def test_a_jar_gets_only_the_parts_that_its_probes_use(uses, tmp_path):
    rewrite_apart(uses, tmp_path)
    for name, parts in ("plain", []), ("layers", [b"layer"]), ("locks", [b"lock"]):
        packed = b"".join(copy_in(jar_entries(tmp_path / f"{name}.jar")).values())
        assert re.findall(rb"[^\0].(core|layer|lock):", packed, re.DOTALL) == [b"core", *parts]


def test_copies_share_one_runtime_though_they_bring_other_parts_and_properties_are_restored(
    jdk, uses, tmp_path
):
    path = rewrite_apart(uses, tmp_path)
    arguments = "-verbose:class", "-Dprf.level=B", "-cp", path, "Main", "plain", "layers", "locks"
    result = jdk.java(*arguments, cwd=tmp_path)

    assert result.stderr == "" and result.stdout.count("prfruntime.call.Recorder ") == 1
    found = calls(tmp_path)
    assert [found[f"{name}.Use.run()"] for name in ("plain", "layers", "locks")] == [(1, 0)] * 3
    assert any("PrintStream.print" in name for name in found)
    assert "locks.Use" in prftrace("locks", cwd=tmp_path).stdout


APART = """import java.net.*;
public class Apart {
    public static void main(String[] arguments) throws Exception {
        java.util.List<Object> kept = new java.util.ArrayList<>();
        for (int i = 0; i < 3; i++) {
            java.util.Properties saved = (java.util.Properties)System.getProperties().clone();
            URLClassLoader loader = new URLClassLoader(new URL[] {new java.io.File("plain.jar").toURI().toURL()});
            loader.loadClass("plain.Use").getMethod("run").invoke(null);
            if (arguments[0].equals("restored")) {
                System.setProperties(saved);
                kept.add(loader);
            }
            java.lang.ref.Reference<Object> weak = new java.lang.ref.WeakReference<>(loader);
            loader = null;
            do {
                System.gc();
            } while (kept.isEmpty() && weak.get() != null);
        }
        System.out.print(kept.size());
    }
}"""


@pytest.mark.parametrize("between", ["restored", "unloaded"])
def test_copies_that_cannot_see_each_other_stay_in_one_run(jdk, uses, tmp_path, between):
    instrument(make_jar(tmp_path / "in.jar", under(uses, "plain")), tmp_path / "plain.jar", EVERYTHING)
    host = compile_sources(tmp_path, {"Apart": APART})
    assert jdk.java("-cp", host, "Apart", between, cwd=tmp_path).stderr == ""
    assert calls(tmp_path) == {"plain.Use.run()": (3, 0)}


def test_a_further_copy_loads_only_its_first_classes(uses, tmp_path):
    names = [f"p{i:04}" for i in range(20)]
    (tmp_path / "in").mkdir()
    for name in names:
        content = uses["plain/Use.class"].replace(b"plain", name.encode())
        make_jar(tmp_path / f"in/{name}.jar", {f"{name}/Use.class": content})
    instrument(tmp_path / "in", tmp_path / "out", EVERYTHING)
    path = class_path(make_jar(tmp_path / "main.jar", under(uses, "Main")), "out/*")
    loaded = default_jdk().java("-verbose:class", "-cp", path, "Main", *names, cwd=tmp_path).stdout

    for name in names[1:]:
        assert set(re.findall(rf"{name}\.prfruntime\S*\$(\w+) ", loaded)) == {"Prf", "Notices"}
    assert calls(tmp_path) == {f"{name}.Use.run()": (1, 0) for name in names}


@pytest.mark.parametrize("package", ["lib", "bibliothèque", ""])
def test_a_class_path_with_an_index(jdk, tmp_path, package):
    header, prefix, folder = (f"package {package};", f"{package}.", f"{package}/") if package else ("",) * 3
    sources = {
        "Main": f"public class Main {{ public static void main(String[] a) {{ {prefix}Lib.run(); }} }}",
        f"{folder}Lib": f'{header} public class Lib {{ public static void run() {{ System.out.print("ran"); }} }}',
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


def test_the_copy_avoids_a_bundled_package_of_the_jdk(jdk, hello, tmp_path):
    source = "package org.w3c.dom; class A { void a() {} } class B { void b() {} }"
    bundled = files_under(compile_sources(tmp_path, {"org/w3c/dom/A": source}))
    instrument(make_jar(tmp_path / "in.jar", {**bundled, **hello}), tmp_path / "out.jar", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "out.jar", "app.Main", jdk=jdk)


def test_the_copy_avoids_a_package_that_osgi_takes_from_another_bundle(program, hello, tmp_path):
    felix = [DEBIAN_JARS / "org.apache.felix.framework.jar"]
    source = "package lib; class Extra { void run() {} }"
    library = {**under(hello, "lib"), **files_under(compile_sources(tmp_path, {"lib/Extra": source}))}
    headers = {"Bundle-ManifestVersion": "2", "Bundle-SymbolicName": "lib", "Export-Package": "lib"}
    make_jar(tmp_path / "lib.jar", library, headers)
    headers = {"Bundle-ManifestVersion": "2", "Bundle-SymbolicName": "app"}
    make_jar(tmp_path / "in.jar", {**hello, **library}, {**headers, "Import-Package": 'lib;version="[0,1)"'})
    instrument(tmp_path / "in.jar", tmp_path / "app.jar", EVERYTHING)

    launcher = class_path(program("osgi", libraries=tuple(felix)), *felix)
    expected = {name: counts for name, counts in HELLO_CALLS.items() if name.startswith("app.")}
    result = default_jdk().java("-cp", launcher, "RunBundles", "lib.jar", "app.jar", cwd=tmp_path)
    assert (result.stdout, calls(tmp_path)) == ("hello world\n", expected)


def test_a_jar_gains_no_package_and_no_folder_entry(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "out.jar", EVERYTHING)
    added = jar_entries(tmp_path / "out.jar").keys() - jar_entries(hello_jar).keys()
    assert added and all(re.fullmatch(r"app/prfruntime\$\$\w{8}(\$\w+)?\.class", name) for name in added)


def test_a_copy_that_was_removed_from_a_folder_comes_back(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    instrument(classes, classes, EVERYTHING)
    shutil.rmtree(classes / "prfruntime")
    # A new copy would be named after this package.
    compile_sources(tmp_path, {"a/A": "package a; class A { void run() {} }"})
    instrument(classes, classes, EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "classes", "app.Main")
