"""The runtime is found, and the program runs, however its classes are packaged."""

import io
import shutil
import zipfile

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    HELLO_CALLS,
    RUNTIME_JAR,
    all_jdks,
    assert_hello_runs_traced,
    calls,
    class_path,
    compile_sources,
    default_jdk,
    files_under,
    instrument,
    jar_bytes,
    jar_entries,
    make_jar,
    prfinstrument,
    run,
)

MODULAR_JDKS = [jdk for jdk in all_jdks() if jdk.version > 8]


def part(hello, package):
    return {name: content for name, content in hello.items() if name.startswith(package)}


def test_a_folder_of_classes(program, tmp_path, jdk):
    instrument(program("hello"), tmp_path / "out", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "out", "app.Main", jdk=jdk)


def test_a_folder_inside_a_package_is_refused(program, hello, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    result = instrument(classes / "app", classes / "app", EVERYTHING, status=1)
    assert "the folder is inside a package" in result.stderr
    assert files_under(classes / "app") == {"Main.class": hello["app/Main.class"]}


def test_a_folder_in_place_after_part_of_it_was_compiled_again(program, hello, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    instrument(classes, classes, EVERYTHING)
    first = files_under(classes)
    (classes / "app/Main.class").write_bytes(hello["app/Main.class"])
    assert "(1 already had probes)" in instrument(classes, classes, EVERYTHING, "--strict").stderr
    assert files_under(classes) == first
    assert_hello_runs_traced(tmp_path, "-cp", "classes", "app.Main")


def test_a_folder_gets_back_the_holders_of_gates_that_a_build_removed(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    instrument(classes, classes, EVERYTHING)
    shutil.rmtree(classes / "prfruntime")
    instrument(classes, classes, EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "classes", "app.Main")


def test_an_output_inside_the_input_folder_is_not_read(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    outputs = []
    for _ in range(2):
        prfinstrument(classes, classes / "traced", "-c", "/dev/stdin", input=EVERYTHING)
        outputs.append(files_under(classes))
    assert outputs[0] == outputs[1]


def test_a_folder_of_jars_shares_one_hierarchy(hello, tmp_path):
    (tmp_path / "in").mkdir()
    for package in "app", "lib":
        make_jar(tmp_path / f"in/{package}.jar", part(hello, package))
    (tmp_path / "in/notes.txt").write_text("kept")
    result = instrument(tmp_path / "in", tmp_path / "out", "lib.Greeter.name(),N,true", "--strict")
    assert "not found" not in result.stderr
    for name in "lib.jar", "notes.txt":
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "in" / name).read_bytes()
    assert_hello_runs_traced(tmp_path, "-cp", "out/*", "app.Main", expected={"app.Main.name()": (1, 0)})


def test_one_class_file_needs_the_standalone_runtime(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    file = classes / "lib/Greeter.class"
    result = instrument(file, file, EVERYTHING, "--runtime-jar", tmp_path / "runtime.jar")
    assert "runtime.jar on its class path" in result.stderr
    assert_hello_runs_traced(
        tmp_path, "-cp", "classes:runtime.jar", "app.Main", expected={"lib.Greeter.greet()": (1, 0)}
    )


def test_no_runtime(hello_jar, tmp_path, jdk):
    instrument(hello_jar, tmp_path / "out.jar", EVERYTHING, "--no-runtime")
    assert (tmp_path / "out.jar").stat().st_size - hello_jar.stat().st_size < 3000
    assert_hello_runs_traced(tmp_path, "-cp", class_path("out.jar", RUNTIME_JAR), "app.Main", jdk=jdk)


def test_sealed_jars_that_were_instrumented_apart(hello, tmp_path, jdk):
    for package in "app", "lib":
        jar = make_jar(tmp_path / f"{package}.jar", part(hello, package), {"Sealed": "true"})
        instrument(jar, jar, EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-cp", "app.jar:lib.jar", "app.Main", jdk=jdk)


def test_a_multi_release_jar_is_traced_in_each_version(hello, tmp_path, jdk):
    newer = "package lib; public abstract class Greeter { protected abstract String name(); "
    newer += 'public String greet() { return hello() + name(); } String hello() { return "hello "; } }'
    versioned = files_under(compile_sources(tmp_path, {"lib/Greeter": newer}, release=11))
    entries = {**hello, **{f"META-INF/versions/11/{name}": content for name, content in versioned.items()}}
    jar = make_jar(tmp_path / "in.jar", entries, {"Main-Class": "app.Main", "Multi-Release": "true"})
    instrument(jar, tmp_path / "out.jar", EVERYTHING, "--strict")
    expected = {**HELLO_CALLS, **({"lib.Greeter.hello()": (1, 0)} if jdk.version > 8 else {})}
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar", jdk=jdk, expected=expected)


@pytest.fixture(params=["explicit", "automatic", "multi-release"])
def modules(request, hello, tmp_path):
    (tmp_path / "mods").mkdir()
    for name, body in ("lib", "exports lib;"), ("app", "requires lib;"):
        jar = tmp_path / f"mods/{name}.jar"
        classes = tmp_path / name
        for path, content in part(hello, name).items():
            (classes / path).parent.mkdir(parents=True)
            (classes / path).write_bytes(content)
        if request.param != "automatic":
            (tmp_path / "module-info.java").write_text(f"module {name} {{ {body} }}")
            default_jdk().javac("--release", 11, "-p", "mods", "-d", name, "module-info.java", cwd=tmp_path)
        # The jar tool lists the module's packages in its descriptor, and then no other is found.
        run(
            "jar",
            "--create",
            "--file",
            jar,
            *(["--main-class", "app.Main"] * (name == "app")),
            "-C",
            classes,
            ".",
        )
        if request.param == "multi-release":
            entries = jar_entries(jar)
            del entries["META-INF/MANIFEST.MF"]
            entries["META-INF/versions/9/module-info.class"] = entries.pop("module-info.class")
            make_jar(jar, entries, {"Multi-Release": "true"})
    return tmp_path / "mods"


def test_two_instrumented_modules_on_one_module_path(modules, tmp_path):
    for jar in modules.iterdir():
        prfinstrument(jar, jar, "-c", "/dev/stdin", "--strict", input=EVERYTHING)
    for jdk in MODULAR_JDKS:
        flags = "-Xlog:class+load:file=classes.log", "-p", "mods"
        assert_hello_runs_traced(tmp_path, *flags, "-m", "app/app.Main", jdk=jdk)
        # They share one runtime, though the first exports nothing.
        assert (tmp_path / "classes.log").read_text().count("prfruntime.call.Recorder ") == 1


@pytest.mark.parametrize("modules", ["explicit"], indirect=True)
def test_modules_with_the_standalone_runtime(modules, tmp_path):
    assert "--add-reads" in instrument(modules, modules, EVERYTHING, "--no-runtime").stderr
    reads = [f"--add-reads={name}=ALL-UNNAMED" for name in ("app", "lib")]
    assert_hello_runs_traced(tmp_path, *reads, "-cp", RUNTIME_JAR, "-p", "mods", "-m", "app/app.Main")


def test_an_osgi_bundle_in_felix(program, hello, tmp_path):
    felix = [DEBIAN_JARS / "org.apache.felix.framework.jar"]
    launcher = program("osgi", libraries=tuple(felix))
    headers = {"Bundle-ManifestVersion": "2"}
    make_jar(
        tmp_path / "lib.jar",
        part(hello, "lib"),
        {**headers, "Bundle-SymbolicName": "lib", "Export-Package": "lib"},
    )
    app = {"inner/app.jar": jar_bytes(part(hello, "app"))}
    headers |= {"Bundle-SymbolicName": "app", "Import-Package": "lib", "Bundle-ClassPath": "inner/app.jar"}
    make_jar(tmp_path / "app.jar", app, headers)
    for name in "lib.jar", "app.jar":
        instrument(tmp_path / name, tmp_path / name, EVERYTHING, "--strict")
    result = default_jdk().java(
        "-cp", class_path(launcher, *felix), "RunBundles", "lib.jar", "app.jar", cwd=tmp_path
    )
    assert result.stdout == "hello world\n"
    assert calls(tmp_path) == HELLO_CALLS


def test_an_ear_with_a_library_a_module_and_a_war(hello, tmp_path):
    war = {f"WEB-INF/classes/{name}": content for name, content in part(hello, "app").items()}
    war["WEB-INF/lib/untouched.jar"] = untouched = jar_bytes({"a.txt": b"a"})
    entries = {"lib/lib.jar": jar_bytes(part(hello, "lib")), "web.war": jar_bytes(war)}
    entries["ejb.jar"] = jar_bytes(part(hello, "app"))
    instrument(make_jar(tmp_path / "in.ear", entries), tmp_path / "out.ear", "lib.Greeter,G,true", "--strict")
    zipfile.ZipFile(tmp_path / "out.ear").extractall(tmp_path / "ear")
    zipfile.ZipFile(tmp_path / "ear/web.war").extractall(tmp_path / "war")
    assert (tmp_path / "war/WEB-INF/lib/untouched.jar").read_bytes() == untouched
    expected = {"lib.Greeter.greet()": (1, 0), "app.Main.name()": (1, 0)}
    for module in "war/WEB-INF/classes", "ear/ejb.jar":
        assert_hello_runs_traced(tmp_path, "-cp", f"ear/lib/lib.jar:{module}", "app.Main", expected=expected)


def test_a_stored_nested_jar_stays_stored(hello, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.jar", "w", zipfile.ZIP_STORED) as jar:
        jar.writestr("BOOT-INF/lib/hello.jar", jar_bytes(hello))
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING)
    with zipfile.ZipFile(tmp_path / "out.jar") as jar:
        assert jar.getinfo("BOOT-INF/lib/hello.jar").compress_type == zipfile.ZIP_STORED
        assert list(jar_entries(io.BytesIO(jar.read("BOOT-INF/lib/hello.jar")))) == list(hello)
        jar.extractall(tmp_path / "boot")
    assert_hello_runs_traced(tmp_path, "-cp", "boot/BOOT-INF/classes:boot/BOOT-INF/lib/*", "app.Main")
