"""Both exports, loaded in speedscope."""

import re
import tarfile

import harness
import pytest
from browser import chromium, complaints, find, find_all, press
from recordings import overflowing, record, requests
from selenium.webdriver.support.wait import WebDriverWait

NANOSECONDS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9, "": 1}


@pytest.fixture(scope="module")
def speedscope(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speedscope")
    node = harness.conda_prefix("nodejs=22") / "bin"
    harness.run(
        node / "npm", "pack", "--silent", "speedscope@1.25.0", cwd=folder, env=harness.first_on_path(node)
    )
    with tarfile.open(folder / "speedscope-1.25.0.tgz") as package:
        package.extractall(folder)
    with chromium("--enable-unsafe-swiftshader") as driver:
        yield driver, (folder / "package/dist/release/index.html").as_uri()


def nanoseconds(cell):
    number, unit = re.match(r"([\d,.]+)(\w*)", cell).groups()
    return float(number.replace(",", "")) * NANOSECONDS[unit]


def sandwich_view(speedscope, path):
    """(total, self) by method, as speedscope works them out."""
    driver, address = speedscope
    driver.get(address)
    wait = WebDriverWait(driver, 60, 0.05)
    wait.until(lambda _: find(driver, "input[type=file]")).send_keys(str(path))
    wait.until(lambda _: "speedscope" != driver.title)
    press(driver, "3")
    wait.until(lambda _: find_all(driver, "tr td"))
    cells = [[cell.text for cell in find_all(row, "td")] for row in find_all(driver, "tr")]
    return {row[2].strip(): (nanoseconds(row[0]), nanoseconds(row[1])) for row in cells if row}


@pytest.mark.parametrize("kind", ["chrome", "folded"])
@pytest.mark.parametrize(
    "run, arguments",
    [
        (requests, ("--thread", "main", "--method", "request")),
        (overflowing, ("--method", "pause")),
        (lambda: record("halt"), ("--method", "leave")),
    ],
    ids=["whole", "dropped", "unfinished"],
)
def test_speedscope_arrives_at_our_times(speedscope, tmp_path, kind, run, arguments):
    arguments = (*arguments, "--no-samples", "--from", "0")
    path = tmp_path / ("trace.json" if kind == "chrome" else "trace.folded")
    run().prftrace("export", "--format", kind, "-o", path, *arguments)
    shown = {}
    # speedscope adds a call's arguments, such as its exception, to its name.
    for name, times in sandwich_view(speedscope, path).items():
        shown[name.split(" {")[0]] = [
            sum(pair) for pair in zip(times, shown.get(name.split(" {")[0], (0, 0)))
        ]
    nodes = run().json("tree", *arguments)["nodes"]
    # The timeline has the probes' cost in it.
    slack = 10 + (kind == "chrome") * run().json("report")["overhead"]["probes_ns"]
    assert set(shown) == {row["method"] for row in nodes}
    for method, (total, self) in shown.items():
        rows = [row for row in nodes if row["method"] == method]
        assert self == pytest.approx(sum(row["self_ns"] for row in rows), rel=0.01, abs=slack)
        if len(rows) == 1:
            assert total == pytest.approx(rows[0]["total_ns"], rel=0.01, abs=slack)
    assert [line for line in complaints(speedscope[0]) if "ts=" in line or "Tried to end" in line] == []
