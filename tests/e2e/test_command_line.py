"""What prfinstrument prints, and the options that a pipeline relies on."""

import json
import os
import pty
import re
import subprocess

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    PRFINSTRUMENT,
    ROOT,
    assert_hello_runs_traced,
    instrument,
    listed,
    make_jar,
    prfinstrument,
    write_rules,
)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([], "IN and OUT are missing"),
        (["in.jar"], "OUT is missing"),
        (["in.jar", "out.jar", "more.jar"], "more.jar"),
        (["in.jar", "out.jar", "--list"], "no OUT"),
        (["in.jar", "out.jar", "--stritc"], "--stritc"),
        (["in.jar", "out.jar", "-c"], "-c"),
        (["in.jar", "out.jar", "--limit", "-1"], "--limit"),
        (["in.jar", "out.jar", "-j", "0"], "--jobs"),
        (["in.jar", ""], "empty"),
        (["in.jar", "-"], "standard input and output cannot"),
        (["in.jar", "out.jar", "--layers", "web", "--layers", "jdbc"], "--layers is given twice"),
        (["in.jar", "out.jar", "-cp", "a.jar", "--classpath", "b.jar"], "--classpath is given twice"),
        (["in.jar", "out.jar", "--layers", "web jdbc"], "'web jdbc' is no layer"),
        ([".", "out.jar"], "OUT must be a folder"),
    ],
)
def test_wrong_usage(tmp_path, arguments, cause):
    result = prfinstrument(*arguments, status=2, cwd=tmp_path)
    assert cause in result.stderr and "--help" in result.stderr and result.stdout == ""


def test_help_fits_a_screen_and_has_examples():
    lines = prfinstrument("--help").stdout.splitlines()
    assert len(lines) <= 30 and max(map(len, lines)) <= 80
    assert any(line.startswith("  prfinstrument app.jar") for line in lines)


@pytest.mark.parametrize(
    "file",
    [
        "docs/prfinstrument.md",
        "docs/man/prfinstrument.1",
        "completions/prfinstrument.bash",
        "completions/_prfinstrument",
    ],
)
def test_every_option_is_documented(file):
    text = (ROOT / file).read_text().replace("\\-", "-")
    options = set(re.findall(r"--[a-z][a-z-]+", prfinstrument("--help").stdout))
    assert options <= set(re.findall(r"--[a-z][a-z-]+", text))


def test_version():
    version = re.search(r"  version: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert prfinstrument("--version").stdout == f"prfinstrument {version}\n"


def test_the_summary_says_what_was_done_and_what_is_next(hello_jar, tmp_path):
    write_rules(tmp_path, "app.*,A,false\nnone.*,B,false\nbad")
    result = prfinstrument("in.jar", "my out.jar", cwd=tmp_path)
    assert result.stdout == "" and result.stderr.splitlines()[-3:] == [
        "Traced 2 methods in 1 class.",
        "Left out, as said above: 1 bad line, 1 rule that selects nothing.",
        "Next: java -jar 'my out.jar' && prftrace report",
    ]


def test_quiet_keeps_only_warnings(hello_jar, tmp_path):
    assert instrument(hello_jar, tmp_path / "out.jar", EVERYTHING, "--quiet").stderr == ""
    result = instrument(hello_jar, tmp_path / "out.jar", "app.*,A,false\nnone.*,B,false", "--quiet")
    assert "none.*" in result.stderr and result.stderr.count("\n") == 1


def test_the_summary_as_json(hello_jar, tmp_path):
    rules = 'app.*,A,false\nnone.*,B,false\n"\033'
    summary = json.loads(instrument(hello_jar, tmp_path / "out.jar", rules, "--summary", "-").stdout)
    assert (summary["status"], summary["traced_methods"], summary["traced_classes"]) == ("done", 2, 1)
    assert [finding["kind"] for finding in summary["findings"]] == ["bad_line", "unmatched_rule"]
    instrument(hello_jar, tmp_path / "out.jar", rules, "--strict", "--summary", tmp_path / "s.json", status=1)
    summary = json.loads((tmp_path / "s.json").read_text())
    assert summary["status"] == "failed" and "--strict" in summary["error"]


@pytest.mark.parametrize("option", ["--summary", "--runtime-jar"])
@pytest.mark.parametrize("file", ["in.jar", "userprf.cfg"])
def test_an_extra_output_never_replaces_an_input(hello_jar, tmp_path, option, file):
    write_rules(tmp_path, EVERYTHING)
    before = (tmp_path / file).read_bytes()
    prfinstrument("in.jar", "out.jar", option, f"./{file}", status=1, cwd=tmp_path)
    assert (tmp_path / file).read_bytes() == before


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_paths_with_spaces_and_letters_in_argument_files(hello, tmp_path, locale):
    folder = tmp_path / "mön dossier 日本"
    folder.mkdir()
    for name, prefix in ("app 1.jar", "app"), ("bibliothèque.jar", "lib"):
        make_jar(folder / name, {path: content for path, content in hello.items() if path.startswith(prefix)})
    write_rules(folder, "lib.Greeter.name(),N,true")
    (tmp_path / "path.txt").write_text(f"{folder}/bibliothèque.jar\r\n")
    words = f'\ufeff"{folder}/app 1.jar" out.jar # comment\r\n-c "{folder}/userprf.cfg"\r\n--strict'
    (tmp_path / "arguments").write_text(words)
    prfinstrument("@arguments", "--classpath", "@path.txt", cwd=tmp_path, env={"LC_ALL": locale})
    expected = {"app.Main.name()": (1, 0)}
    assert_hello_runs_traced(
        tmp_path, "-cp", f"out.jar:{folder}/bibliothèque.jar", "app.Main", expected=expected
    )


def test_the_starter_configuration_works_as_it_is(hello_jar, tmp_path):
    starter = prfinstrument("--init", hello_jar).stdout
    assert starter.startswith("#") and "app.*" in starter and "lib.*" in starter
    assert "app.Main.name()" in listed(hello_jar, starter, tmp_path, "--strict")


def on_a_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    environment = {**{k: v for k, v in os.environ.items() if k != "NO_COLOR"}, "TERM": "xterm", **environment}
    with subprocess.Popen([str(word) for word in arguments], stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # the program closed its end
            pass
    os.close(ours)
    return shown.decode()


def test_colour_only_on_a_terminal():
    assert "\033[" in on_a_terminal(PRFINSTRUMENT)
    assert "\033" not in on_a_terminal(PRFINSTRUMENT, NO_COLOR="1")
    assert "\033" not in prfinstrument(status=2).stderr


def test_a_long_run_shows_progress_on_a_terminal(tmp_path):
    # strace makes the run long: it delays the opening of each class file.
    classes = tmp_path / "classes"
    subprocess.run(["unzip", "-q", DEBIAN_JARS / "commons-lang3.jar", "-d", classes], check=True)
    slow = "strace", "-o", "/dev/null", "-e", "trace=openat", "-e", "inject=openat:delay_enter=4000"
    command = (
        *slow,
        PRFINSTRUMENT,
        "-j",
        1,
        classes,
        tmp_path / "out",
        "-c",
        write_rules(tmp_path, "*,A,false"),
    )
    assert re.search(r"Reading class \d+ of \d+", on_a_terminal(*command, ASAN_OPTIONS="detect_leaks=0"))
