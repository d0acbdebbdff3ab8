"""Names from the program stay text in a terminal, CSV, JSON and the page."""

import csv
import io
import json
import re
from html.parser import HTMLParser

import pytest
from recordings import HOSTILE_EXCEPTION, HOSTILE_JAR, HOSTILE_METHOD, HOSTILE_THREAD, hostile, requests

TABLES = ["report", "report --group id", "tree", "slow", "errors"]
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.mark.parametrize("command", [*TABLES, "dump", "export", "export --format folded"])
def test_nothing_steers_the_terminal(command):
    result = hostile().prftrace(*command.split())
    assert result.stdout and not STEERING.search(result.stdout + result.stderr)
    assert "\\u001b" in result.stderr


def test_a_name_cannot_break_a_line():
    assert len(hostile().prftrace("slow", "--min", "0", "--no-samples").stdout.splitlines()) == 4
    assert len(hostile().prftrace("export", "--format", "folded").stdout.splitlines()) == 2


@pytest.mark.parametrize("command", [*(f"{table} --format csv" for table in TABLES), "dump --cut none"])
def test_no_cell_is_a_formula(command):
    text = hostile().prftrace(*command.split()).stdout
    title, *rows = csv.reader(io.StringIO(text), strict=True)
    assert rows and all(len(row) == len(title) for row in rows) and not STEERING.search(text)
    cells = [cell for row in rows for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert any(cell.startswith(("'=", "'-")) for cell in cells)


def test_json_has_the_names_themselves():
    document = hostile().json("slow", "--id", "-1")
    assert document["calls"][1]["method"].startswith(f"views.Names.{HOSTILE_METHOD}_")
    assert document["runs"][0]["program"] == HOSTILE_JAR
    assert hostile().json("errors")["errors"][0]["exception"].rstrip("_") == HOSTILE_EXCEPTION
    assert document["calls"][0]["thread"] == HOSTILE_THREAD


class Page(HTMLParser):
    def __init__(self, run, path, *arguments):
        super().__init__()
        self.tags, self.data, self.in_data = [], [], False
        run.prftrace("html", "-o", path, *arguments)
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))
        self.in_data = ("type", "application/json") in attributes

    def handle_endtag(self, tag):
        self.in_data = False

    def handle_data(self, data):
        if self.in_data:
            self.data.append(data)


def test_names_add_nothing_to_the_markup_of_the_page(tmp_path):
    page = Page(hostile(), tmp_path / "page.html", "--thread", HOSTILE_THREAD)
    assert page.tags == Page(requests(), tmp_path / "plain.html").tags
    assert not any("<" in data for data in page.data)
    (timeline,) = [data for data in map(json.loads, page.data) if data.get("kind") == "timeline"]
    assert timeline["threads"][0]["name"] == HOSTILE_THREAD
