"""All of a ZIP file but the rewritten classes survives, and the output depends only on the input."""

import io
import os
import struct
import warnings
import zipfile

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    assert_hello_runs_traced,
    compile_sources,
    default_jdk,
    instrument,
    jar_bytes,
    jar_entries,
    make_jar,
    run,
)

MANIFEST = b"Manifest-Version: 1.0\r\nMain-Class: app.Main\r\n\r\n"
SCRIPT = b'#!/bin/sh\nexec java -jar "$0" "$@"\n'
# The second falls into Berlin's daylight-saving gap; the last two are no dates at all.
TIMES = [(2001, 2, 3, 4, 5, 6), (2021, 3, 28, 2, 30, 0), (1980, 0, 0, 0, 0, 0), (2107, 15, 31, 31, 63, 62)]


def write_varied(stream, hello, method=zipfile.ZIP_DEFLATED):
    entries = {"z.txt": b"last" * 99, "META-INF/MANIFEST.MF": MANIFEST, "app/": b"", **hello, "é/空": b""}
    with zipfile.ZipFile(stream, "w") as jar:
        jar.comment = b"archive comment"
        for number, (name, content) in enumerate(entries.items()):
            entry = zipfile.ZipInfo(name, TIMES[number % len(TIMES)])
            entry.compress_type = method if number % 2 else zipfile.ZIP_STORED
            entry.external_attr = (0o100640 + number) << 16
            entry.comment = f"comment {number}".encode()
            entry.extra = struct.pack("<HH", 0xCAFE, 0) + struct.pack("<HHB", 0x7777, 1, number)
            jar.writestr(entry, content)


def descriptions(path):
    content = path.read_bytes()

    def local_extra(entry):
        name_size, extra_size = struct.unpack_from("<HH", content, entry.header_offset + 26)
        return content[entry.header_offset + 30 + name_size :][:extra_size]

    with zipfile.ZipFile(path) as jar:
        assert jar.testzip() is None
        return [jar.comment] + [
            (
                e.filename,
                e.compress_type,
                e.date_time,
                e.external_attr,
                e.create_system,
                e.comment,
                e.extra,
                local_extra(e),
            )
            for e in jar.infolist()
            if "prfruntime" not in e.filename
        ]


def test_order_methods_times_attributes_extra_fields_and_comments(hello, tmp_path):
    write_varied(tmp_path / "in.jar", hello)
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING, env={"TZ": "Europe/Berlin"})
    assert descriptions(tmp_path / "out.jar") == descriptions(tmp_path / "in.jar")
    run("unzip", "-tq", tmp_path / "out.jar")
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")


def test_a_streamed_archive_with_data_descriptors(hello, tmp_path):
    class Pipe(io.BytesIO):
        def seek(self, *_):
            raise OSError

    make_jar(pipe := Pipe(), hello, {"Main-Class": "app.Main"})
    (tmp_path / "in.jar").write_bytes(pipe.getvalue())
    assert all(entry.flag_bits & 8 for entry in zipfile.ZipFile(tmp_path / "in.jar").infolist())
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")
    # The jar tool reads standard input by the local headers alone.
    with open(tmp_path / "out.jar", "rb") as stream:
        assert run("jar", "t", stdin=stream).stdout.split() == list(jar_entries(tmp_path / "out.jar"))


def test_the_same_bytes_in_any_zone_locale_and_thread_count(hello, tmp_path):
    write_varied(nested := io.BytesIO(), hello)
    entries = {"varied.jar": nested.getvalue(), **jar_entries(DEBIAN_JARS / "commons-lang3.jar")}
    source = make_jar(tmp_path / "in.jar", entries)
    outcomes = set()
    for jobs, zone, locale in (
        (1, "UTC0", "C"),
        (2, "Europe/Berlin", "tr_TR.UTF-8"),
        (7, "XXX-13:45", "C.UTF-8"),
    ):
        result = instrument(
            source, tmp_path / "out.jar", "*,ALL,true", "-q", "-j", jobs, env={"TZ": zone, "LC_ALL": locale}
        )
        outcomes.add(((tmp_path / "out.jar").read_bytes(), result.stderr))
    assert len(outcomes) == 1


def write_with_script(path, entries, adjusted):
    """Offsets count from the start of the file if `adjusted`, otherwise from the end of the script."""
    path.write_bytes(SCRIPT + (b"" if adjusted else jar_bytes(entries)))
    if adjusted:
        with zipfile.ZipFile(path, "a") as jar:
            for name, content in entries.items():
                jar.writestr(name, content)
    path.chmod(0o755)


@pytest.mark.parametrize("adjusted", [True, False])
def test_a_launch_script_is_kept(hello, tmp_path, adjusted):
    write_with_script(tmp_path / "in.jar", {"META-INF/MANIFEST.MF": MANIFEST, **hello}, adjusted)
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING)
    content = (tmp_path / "out.jar").read_bytes()
    assert content.startswith(SCRIPT + b"PK\3\4")
    first_record = content.index(b"PK\1\2")
    assert struct.unpack_from("<I", content, first_record + 42) == (len(SCRIPT) if adjusted else 0,)
    assert run(tmp_path / "out.jar", cwd=tmp_path).stdout == "hello world\n"
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")


@pytest.mark.parametrize("count, script", [(66000, None), (66000, True), (65530, False)])
def test_zip64_also_when_the_runtime_tips_an_archive_into_it(hello, tmp_path, count, script):
    entries = {"META-INF/MANIFEST.MF": MANIFEST, **{f"r/{n}": b"" for n in range(count)}, **hello}
    if script is None:
        make_jar(tmp_path / "in.jar", entries)
    else:
        write_with_script(tmp_path / "in.jar", entries, script)
    assert default_jdk().java("-jar", tmp_path / "in.jar").stdout == "hello world\n"
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING)
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")


def test_of_duplicate_entries_the_last_counts(hello, tmp_path):
    stale = compile_sources(
        tmp_path, {"lib/Greeter": "package lib; public class Greeter { void stale() {} }"}
    )
    first = (stale / "lib/Greeter.class").read_bytes()
    with zipfile.ZipFile(tmp_path / "in.jar", "w") as jar, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, content in [
            ("lib/Greeter.class", first),
            ("META-INF/MANIFEST.MF", MANIFEST),
            *hello.items(),
        ]:
            jar.writestr(name, content)
    assert "Traced 3 methods" in instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING).stderr
    assert descriptions(tmp_path / "out.jar") == descriptions(tmp_path / "in.jar")
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")


def test_entries_that_are_no_classes_are_copied_and_named(hello, tmp_path):
    odd = {"empty.class": b"", "app/Text.class": b"text", "app/Cut.class": hello["app/Main.class"][:99]}
    source = make_jar(tmp_path / "in.jar", {**hello, **odd, "notes.jar": b"text"}, {"Main-Class": "app.Main"})
    messages = instrument(source, tmp_path / "out.jar", EVERYTHING).stderr
    for name in [*odd, "notes.jar"]:
        assert f"in.jar!/{name}: " in messages
        assert jar_entries(tmp_path / "out.jar")[name] == jar_entries(source)[name]
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")
    instrument(source, tmp_path / "strict.jar", "app.*,A,false", "--strict", status=1)
    instrument(source, tmp_path / "strict.jar", "lib.*,A,false", "--strict")


def test_names_come_from_the_class_file(hello, tmp_path):
    source = make_jar(tmp_path / "in.jar", {"elsewhere/Renamed.class": hello["app/Main.class"]})
    assert "Traced 1 method" in instrument(source, tmp_path / "out.jar", "app.Main.name(),A,false").stderr


@pytest.fixture
def signed(hello_jar, tmp_path):
    store = "-keystore", tmp_path / "keys", "-storepass", "secret"
    run("keytool", "-genkeypair", "-keyalg", "EC", "-alias", "a", "-dname", "CN=test", *store)
    run("jarsigner", *store, hello_jar, "a")
    return hello_jar


def test_a_signed_jar_loses_its_signature_only_if_it_changes(signed, tmp_path):
    result = instrument(signed, tmp_path / "out.jar", "app.*,A,false\nlib.*,B,false")
    assert "in.jar loses its signature" in result.stderr
    assert "jar is unsigned" in run("jarsigner", "-verify", tmp_path / "out.jar").stdout
    assert b"Digest" not in jar_entries(tmp_path / "out.jar")["META-INF/MANIFEST.MF"]
    assert_hello_runs_traced(tmp_path, "-jar", "out.jar")

    other = compile_sources(tmp_path, {"other/A": "package other; class A { void run() {} }"})
    entries = {"BOOT-INF/lib/signed.jar": signed.read_bytes()}
    entries["BOOT-INF/classes/other/A.class"] = (other / "other/A.class").read_bytes()
    result = instrument(make_jar(tmp_path / "boot.jar", entries), tmp_path / "out.jar", "other.*,A,false")
    assert "signature" not in result.stderr
    assert jar_entries(tmp_path / "out.jar")["BOOT-INF/lib/signed.jar"] == signed.read_bytes()


def test_the_same_plan_again_changes_nothing(hello_jar, tmp_path):
    instrument(hello_jar, tmp_path / "once.jar", EVERYTHING)
    result = instrument(tmp_path / "once.jar", tmp_path / "twice.jar", EVERYTHING, "--strict")
    assert "(3 already had probes)" in result.stderr
    assert (tmp_path / "twice.jar").read_bytes() == (tmp_path / "once.jar").read_bytes()
    before = os.stat(tmp_path / "once.jar")
    instrument(tmp_path / "once.jar", tmp_path / "once.jar", EVERYTHING, "--strict")
    assert os.stat(tmp_path / "once.jar").st_mtime_ns == before.st_mtime_ns


@pytest.mark.parametrize("rules", ["app.*,OTHER,false", "app.*,A,false,,B", "lib.*,A,false", "*,A,false"])
def test_another_plan_is_refused(hello_jar, tmp_path, rules):
    instrument(hello_jar, tmp_path / "once.jar", "app.*,A,false")
    result = instrument(tmp_path / "once.jar", tmp_path / "twice.jar", rules, status=1)
    assert "already instrumented with a different plan" in result.stderr
    assert not (tmp_path / "twice.jar").exists()
