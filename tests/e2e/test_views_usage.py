"""prftrace's command line: wrong usage, output files, and that help, manuals and completions agree."""

import re
import shutil

import harness
import pytest
from recordings import Recording, requests

MAN_PAGE = harness.ROOT / "docs/man/prftrace.1"
OPTION = r"(?<![\w-])--?[a-zA-Z][a-z-]*"


def commands():
    listing = harness.prftrace("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def help_options(command):
    """{option: the words it takes, if it has a fixed set} from the command's help."""
    listing = harness.prftrace(command, "--help").stdout.split("Options:\n")[1].split("\n\n")[0]
    options = {"--help": set()}
    for entry in re.split(r"\n(?! {26})", listing):
        first, _, choices = entry.partition("\n")
        for name in re.findall(OPTION, first[:26]):
            options[name] = set(re.findall(r"\w+", choices)) - {"or"}
    return options


def bash_completions(*words):
    script = (
        'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _prftrace; echo "${COMPREPLY[@]}"'
    )
    completions = harness.ROOT / "completions/prftrace.bash"
    return set(harness.run("bash", "-c", script, "bash", completions, "prftrace", *words).stdout.split())


def zsh_specifications(*words):
    """What the function hands to zsh's completion system, which exists only on a terminal."""
    script = """_arguments() { print -l -- "$@" }; _describe() { print -l -- "${(@P)2}" }
        file=$1; shift; words=("$@"); CURRENT=$#; complete() { source $file }; complete"""
    completions = harness.ROOT / "completions/_prftrace"
    return harness.run("zsh", "-fc", script, "zsh", completions, "prftrace", *words).stdout.splitlines()


def man_text():
    return re.sub(r"\\f[BIR]", "", MAN_PAGE.read_text()).replace("\\-", "-")


def man_options():
    """The options by command. A heading such as '.SS "report, tree"' says whose they are."""
    text = man_text().split(".SH OPTIONS")[1].split("\n.SH")[0]
    options = {}
    for part in text.split("\n.SS ")[1:]:
        tags = " ".join(re.findall(r"^\.TP\n(.*)", part, re.MULTILINE))
        for command in re.findall(r"\w+", part.splitlines()[0]):
            options.setdefault(command, {"--help"}).update(re.findall(OPTION, tags))
    return options


def test_all_list_the_same_commands():
    assert set(commands()) == bash_completions("") == set(man_options())
    assert commands() == [line.split(":")[0] for line in zsh_specifications("")]


@pytest.mark.parametrize("command", commands())
def test_help_manuals_and_completions_name_the_same_options(command):
    options = help_options(command)
    assert man_options()[command] == set(options)
    assert bash_completions(command, "-") == {name for name in options if name.startswith("--")}
    zsh = {}
    for line in zsh_specifications(command, "-"):
        if match := re.match(rf"({OPTION})[=+]?\[.*\](?::.*:\((.*)\))?", line):
            zsh[match[1]] = set((match[2] or "").split())
    assert zsh == options
    manual = (harness.ROOT / "docs/prftrace.md").read_text()
    assert set(options) <= set(re.findall(OPTION, manual))
    for name, choices in options.items():
        assert not choices or bash_completions(command, name, "") == choices
        assert choices <= set(re.findall(r"\w+", manual)) & set(re.findall(r"\w+", man_text()))


@pytest.mark.parametrize("command", ["", *commands()])
def test_help_fits_a_screen_and_has_examples(command):
    text = harness.prftrace(*command.split(), "--help").stdout
    assert max(map(len, text.splitlines())) <= 80 and len(text.splitlines()) <= 30
    assert f"\n  prftrace {command}" in text.partition("Examples:")[2]
    assert harness.prftrace("help", *command.split()).stdout == text


def test_the_man_page_is_well_formed():
    assert harness.run("mandoc", "-Tlint", "-Wwarning", MAN_PAGE).stdout == ""


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ("", 2, "a command is missing"),
        ("prf-trace", 2, "'prf-trace' is no command"),
        ("report --sort size", 2, "--sort takes total, self"),
        ("report --sort charged --no-samples", 2, "needs --walltime"),
        ("report -n many", 2, "a whole number"),
        ("report --from 5", 2, "--from takes a time"),
        ("report --from 2026-02-30T10:00", 2, "--from takes a time"),
        ("report --from 2s --to 1s", 2, "is before --from"),
        ("report a b", 2, "unexpected 'b'"),
        ("report missing", 1, "missing"),
        ("report --method etch", 1, "no method that was called matches --method etch"),
        ("tree --callers line --method fetch", 2, "not both"),
        ("diff prf-trace", 2, "needs two traces"),
        ("diff a b --walltime list", 2, "--walltime is for --by charged"),
        ("export --format folded --shortest 1ms", 2, "--shortest is for --format chrome"),
        ("html -o -", 2, "html writes a file"),
        ("html -o missing/page.html", 1, "cannot write missing/page.html"),
    ],
)
def test_wrong_input_gets_a_message_and_no_result(arguments, status, message):
    result = requests().prftrace(*arguments.split(), status=status)
    assert message in result.stderr and result.stdout == ""


def test_output_files(tmp_path):
    shutil.copytree(requests().folder / "prf-trace", tmp_path / "prf-trace")
    run = Recording(tmp_path, {})
    assert run.prftrace("tree", "-o", "out").stdout == ""
    assert (tmp_path / "out").read_text() == run.prftrace("tree").stdout
    run.prftrace("tree", "-o", "out", "--method", "missing", status=1)
    assert (tmp_path / "out").read_text() == run.prftrace("tree").stdout

    assert "Wrote prf-report.html" in run.prftrace("html").stderr
    assert (tmp_path / "prf-report.html").read_text().startswith("<!DOCTYPE html>")

    (trace,) = tmp_path.glob("prf-trace/*/trace.prf")
    assert "it is a trace" in run.prftrace("dump", "-o", trace, status=1).stderr
    assert trace.read_bytes().startswith(b"PRFTRACE")
