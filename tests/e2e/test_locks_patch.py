"""prfinstrument --jdk-patch: its command line, and the JVMs that it starts and refuses."""

import re

import locks
import pytest
from harness import all_jdks, calls, default_jdk, files_under, jar_entries, make_jar, prfinstrument


def test_it_prints_the_flag_and_always_writes_the_same(jdk, tmp_path):
    result = prfinstrument("--jdk-patch", "a patch.jar", env={"JAVA_HOME": str(jdk.home)}, cwd=tmp_path)
    flag = "-Xbootclasspath/p:" if jdk.version == 8 else "--patch-module=java.base="
    assert result.stdout == f"{flag}{tmp_path}/a patch.jar\n"
    assert f"java '{flag}{tmp_path}/a patch.jar' -jar" in result.stderr
    assert "-Xbootclasspath/p:" in result.stderr and "--patch-module=java.base=" in result.stderr
    with open(locks.patch_flag(jdk)[len(flag) :], "rb") as earlier:
        assert (tmp_path / "a patch.jar").read_bytes() == earlier.read()


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ("--jdk-patch p.jar in.jar out.jar", 2, "a command of its own"),
        ("--jdk-patch p.jar --layers web", 2, "a command of its own"),
        ("--jdk-patch p.jar --jdk .", 1, "is not a JDK"),
        ("--jdk-patch a:b.jar", 1, "has a colon"),
        ("--jdk-patch missing/p.jar", 1, "cannot write missing/p.jar"),
    ],
)
def test_wrong_input_gets_a_message_and_no_patch(tmp_path, arguments, status, message):
    result = prfinstrument(*arguments.split(), status=status, cwd=tmp_path)
    assert message in result.stderr and result.stdout == "" and files_under(tmp_path) == {}


def assert_refused(jdk, flag, folder, message):
    result = jdk.java(flag, "-cp", locks.plain(), "k.Behaviour", status=1, cwd=folder)
    assert (
        message in result.stdout + result.stderr
        and "prfinstrument --jdk-patch" in result.stdout + result.stderr
    )
    assert "kept alive" not in result.stdout and not (folder / "prf-trace").exists()


def test_another_release_is_refused(jdk, tmp_path):
    others = [other for other in all_jdks() if other != jdk and 8 not in (other.version, jdk.version)]
    if not others:
        pytest.skip("needs another JDK that takes the same flag")
    for other in others:
        age = "an older" if jdk.version < other.version else "a newer"
        assert_refused(jdk, locks.patch_flag(other), tmp_path, f"but this JDK is {age} release")


def test_another_build_is_refused(jdk, tmp_path):
    """The patch of a build whose version differs in one character."""
    flag = locks.patch_flag(jdk)
    path = flag[flag.index("/", len("-Xbootclasspath/p")) :]
    version = (
        jdk.java("-XshowSettings:properties", "-version")
        .stderr.split("java.runtime.version = ")[1]
        .split()[0]
    )
    entries = jar_entries(path)
    name = "prfruntime/v1/jdk/JdkBuild.class"
    entries[name] = entries[name].replace(version.encode(), version[:-1].encode() + b"x")
    other = make_jar(tmp_path / "other.jar", entries)
    assert_refused(jdk, flag.replace(path, str(other)), tmp_path, f"but this JDK is {version}")


@pytest.mark.parametrize("is_agent", [False, True], ids=["main", "agent"])
def test_a_rewritten_program_shares_the_run_and_counts_once(jdk, tmp_path, is_agent):
    """An agent's probes fire before the launcher starts the patch."""
    jar = make_jar(tmp_path / "shop.jar", locks.traced(), {"Main-Class": "k.Shop", "Premain-Class": "k.Shop"})
    flags = locks.patch_flag(jdk), *[f"-javaagent:{jar}"] * is_agent
    assert jdk.java(*flags, "-jar", jar, "customer", cwd=tmp_path).stderr == ""
    assert len(list((tmp_path / "prf-trace").iterdir())) == 1
    (stock,) = locks.rows(tmp_path, "--lock", "ReentrantLock", "--limit", 1)
    assert (stock["created_at"][:7], stock["hold_count"], stock["contention_count"]) == (
        "k.Shop.",
        2 + is_agent,
        1,
    )
    blocked = [count for method, count in calls(tmp_path).items() if method.startswith("blocked on AQS")]
    assert blocked == [(1, 0)] and calls(tmp_path)["k.Shop.order(k.Ledger$Work)"] == (1, 0)


def test_a_folder_that_cannot_be_written_costs_one_line(tmp_path):
    (tmp_path / "file").touch()
    flags = locks.patch_flag(default_jdk()), "-Dprf.dir=file"
    result = default_jdk().java(*flags, "-cp", locks.plain(), "k.Shop", cwd=tmp_path)
    assert result.stderr.startswith("prf: tracing is off") and result.stderr.count("\n") == 1


def test_a_patch_from_another_build_of_the_tool_records_apart_and_says_so(tmp_path):
    flag = locks.patch_flag(default_jdk())
    path = flag[flag.index("/") :]
    entries = jar_entries(path)
    (build,) = re.findall(rb"\x01\x00\x08[0-9a-f]{8}", entries["prfruntime/v1/jdk/Prf.class"])
    other = {name: content.replace(build, build[:3] + b"another!") for name, content in entries.items()}
    flag = flag.replace(path, str(make_jar(tmp_path / "other.jar", other)))

    (line,) = default_jdk().java(flag, "-cp", locks.traced(), "k.Shop", cwd=tmp_path).stderr.splitlines()
    assert line.startswith("prf: another build of prfinstrument made the JDK patch")
    assert len(list((tmp_path / "prf-trace").iterdir())) == 1


def test_the_patch_takes_the_layers_from_a_program_and_sees_it_stop(hello_jar, tmp_path):
    prfinstrument(hello_jar, "out.jar", "--layers", "process", cwd=tmp_path)
    assert default_jdk().java(locks.patch_flag(default_jdk()), "-jar", "out.jar", cwd=tmp_path).stderr == ""
    assert {"process started", "process stopping"} <= calls(tmp_path).keys()
