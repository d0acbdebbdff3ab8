"""A class's marker says which plan gave it its probes. With it or without, it never gets a second one."""

import shutil

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    ROOT,
    RUNTIME_JAR,
    assert_hello_runs_traced,
    class_path,
    default_jdk,
    files_under,
    instrument,
    jar_entries,
    make_jar,
)

RELEASED = ROOT / "tests/fixtures/rewritten-0.1.0"
ASM = DEBIAN_JARS / "asm.jar", DEBIAN_JARS / "asm-commons.jar"
MARKER = b"\x01\x00\x0aprfruntime"  # the constant that names the attribute
NO_MARKER = "calls the runtime but has no marker); start from the original"


def refusal(source, rules, *options):
    out = source.parent / "refused"
    message = instrument(source, out, rules, *options, status=1).stderr
    assert not out.exists()
    return message


@pytest.fixture
def shade(program, tmp_path):
    def through_asm(jar, prefix, attributes):
        path = class_path(program("relocator", release=11, libraries=ASM), *ASM)
        default_jdk().java("-cp", path, "Relocator", jar, tmp_path / "shaded.jar", prefix, attributes)
        return tmp_path / "shaded.jar"

    return through_asm


@pytest.fixture
def once(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "once.jar", EVERYTHING)
    return tmp_path / "once.jar"


@pytest.mark.parametrize(
    "folder, rules, options",
    [
        ("embedded", EVERYTHING, ()),
        ("standalone", EVERYTHING, ("--no-runtime",)),
        ("layer", EVERYTHING, ()),
        ("layer", "lib.*,A,false", ()),
        ("layer", "lib.*,A,false", ("--layers", "stdio")),
    ],
)
def test_the_released_versions_output_is_refused(tmp_path, folder, rules, options):
    message = refusal(shutil.copytree(RELEASED / folder, tmp_path / "in"), rules, *options)
    assert f"already instrumented by an earlier version, or changed since (app.Main {NO_MARKER}" in message


def test_it_is_refused_as_a_library_too(hello, tmp_path):
    library = make_jar(tmp_path / "old.jar", RELEASED / "embedded").read_bytes()
    entries = {f"WEB-INF/classes/{name}": content for name, content in hello.items()}
    war = make_jar(tmp_path / "in.war", {**entries, "WEB-INF/lib/old.jar": library})
    assert "in.war!/WEB-INF/lib/old.jar: already instrumented" in refusal(war, EVERYTHING)


def test_the_marker_outlasts_a_new_constant_pool(once, shade, tmp_path):
    shaded = shade(once, "nothing/", "keep")
    assert jar_entries(shaded)["app/Main.class"] != jar_entries(once)["app/Main.class"]
    assert "(3 already had probes)" in instrument(shaded, tmp_path / "out.jar", EVERYTHING, "--strict").stderr
    assert (tmp_path / "out.jar").read_bytes() == shaded.read_bytes()
    assert_hello_runs_traced(tmp_path, "-cp", "out.jar", "app.Main")
    assert "with a different plan" in refusal(shaded, "*,OTHER,false")


@pytest.mark.parametrize("prefix", ["lib/", "prfruntime/"])
def test_and_a_relocation(hello_jar, shade, tmp_path, prefix):
    instrument(hello_jar, tmp_path / "once.jar", EVERYTHING, "--no-runtime")
    shaded = shade(tmp_path / "once.jar", prefix, "keep")
    instrument(shaded, tmp_path / "out.jar", EVERYTHING, "--no-runtime", "--strict")
    assert (tmp_path / "out.jar").read_bytes() == shaded.read_bytes()


@pytest.mark.parametrize("prefix", ["nothing/", ""])
def test_a_class_that_lost_its_marker_is_refused(once, shade, prefix):
    shaded = shade(once, prefix, "strip")
    assert not any(MARKER in content for content in jar_entries(shaded).values())
    assert NO_MARKER in refusal(shaded, EVERYTHING)


def test_a_marker_of_another_version_is_refused(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "once.jar", EVERYTHING, "--no-runtime")
    entries = jar_entries(tmp_path / "once.jar")
    main = bytearray(entries["app/Main.class"])
    # The marker ends the class: its version, two numbers and two sizes.
    main[-13] += 1
    jar = make_jar(tmp_path / "later.jar", {**entries, "app/Main.class": bytes(main)})
    assert "by another version (app.Main has a marker" in refusal(jar, EVERYTHING, "--no-runtime")


def test_the_same_probes_from_other_lines_are_the_same_plan(once, tmp_path):
    instrument(once, tmp_path / "out.jar", "# moved\nlib.*,ALL,false\napp.Main,ALL,false,,A", "--strict")
    assert (tmp_path / "out.jar").read_bytes() == once.read_bytes()


def test_another_runtime_is_another_plan(once):
    assert "calls a runtime of its own" in refusal(once, EVERYTHING, "--no-runtime")


def test_a_caller_written_by_hand_is_refused_only_if_it_would_get_probes(program, tmp_path):
    classes = shutil.copytree(program("hello"), tmp_path / "classes")
    shutil.copy(program("by_hand", libraries=(RUNTIME_JAR,)) / "ByHand.class", classes)
    assert "if it calls the runtime by hand" in refusal(classes, EVERYTHING)
    instrument(classes, tmp_path / "out", "app.*,A,false\nlib.*,A,false", "--strict")
    assert files_under(tmp_path / "out")["ByHand.class"] == files_under(classes)["ByHand.class"]
    assert_hello_runs_traced(tmp_path, "-cp", "out", "app.Main")
