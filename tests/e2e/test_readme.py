"""The README's commands work as they are written, and the docs' links lead somewhere."""

import re

import pytest
from harness import BUILD, PRFINSTRUMENT, ROOT, first_on_path, run

README = (ROOT / "README.md").read_text()
OWN_PROGRAM, DEMO, *_ = re.findall(r"```sh\n(.*?)```", README, re.S)
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def without_times(text):
    """The columns that rest on samples come and go with those."""
    return [
        re.sub(r"~?[\d.]+ [num]?s\b| -(?= )| (CPU|WAITING|CHARGED|IDLE) ", " ", line).split()
        for line in text.splitlines()
    ]


def test_the_demo_prints_what_the_readme_shows(tmp_path):
    output = run("sh", "-ec", DEMO, cwd=ROOT, env={"PRF_BUILD": str(BUILD), "PRF_DEMO": str(tmp_path)})
    printed = without_times(output.stdout + output.stderr)
    shown = without_times(re.search(r"```\n(\$ prfinstrument.*?)\.\.\.\n```", README, re.S)[1])
    assert len(shown) > 8 and [line for line in shown if line not in printed] == []


def test_tracing_ones_own_program(hello_jar, tmp_path):
    hello_jar.rename(tmp_path / "app.jar")
    output = run("sh", "-ec", OWN_PROGRAM, cwd=tmp_path, env=first_on_path(PRFINSTRUMENT.parent))
    assert output.stdout.startswith("hello world\n")
    # Both views list main(), but slow leaves out a callee whose share of the time happens to be small.
    assert output.stdout.count("app.Main.main(") == 2 and "app.Main.name()" in output.stdout
    assert "app.Main.name()" in next(tmp_path.glob("*.html")).read_text()


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
