"""The page of prftrace html, in Chromium."""

import itertools
import re

import harness
import locks
import pytest
from browser import chromium, complaints, find, find_all, press
from layers import build_store, visit_store
from recordings import CHECK, COMPUTE, DESCEND, FETCH, GUARD, LINE, RELAY, REQUEST
from recordings import Recording, hostile, muting, overflowing, record, requests, saved
from selenium.webdriver import Keys
from written_trace import MS, PATH, WrittenTrace


@pytest.fixture(scope="module")
def driver():
    with chromium() as opened:
        yield opened


@pytest.fixture
def show(driver, tmp_path):
    def opened(run, *arguments, scheme="light"):
        run.prftrace("html", "-o", tmp_path / "page.html", *arguments)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        driver.get((tmp_path / "page.html").as_uri())
        return driver

    yield opened
    assert complaints(driver) == []


def frames(page, chart, label):
    return find_all(page, f'#{chart} .frame[aria-label="{label}"]')


def share(page, chart, label):
    """How much of the chart's width the widest frame of that label takes."""
    width = "return arguments[0].getBoundingClientRect().width / arguments[0].parentNode.clientWidth"
    return max((page.execute_script(width, frame) for frame in frames(page, chart, label)), default=0)


def details(page, chart):
    return find(page, f"#{chart} .details").text.splitlines()


def rows(page, table):
    script = """return Array.from(document.querySelectorAll(arguments[0]),
        row => Array.from(row.cells, cell => cell.textContent))"""
    titles, *cells = page.execute_script(script, f"#{table} tr")
    return [dict(zip(titles, row)) for row in cells]


def title_button(page, table, title):
    return next(button for button in find_all(page, f"#{table} th button") if button.text == title)


def test_tables_say_what_the_terminal_says_and_nothing_is_fetched(show):
    page = show(requests())
    for table, command in (("methods", "report"), ("errors", "errors")):
        titles, *lines = (
            re.split(r"  +", line.strip()) for line in requests().prftrace(command).stdout.splitlines()
        )
        shown = [
            [row[title].replace("µ", "u").replace("–", "-") for title in titles] for row in rows(page, table)
        ]
        assert shown == lines
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_flame_widths_follow_the_chosen_clock(show, tmp_path):
    (tmp_path / "list").write_text("* fetch *")
    page = show(requests(), "--method", "request", "--walltime", tmp_path / "list")
    methods = requests().methods("--walltime", tmp_path / "list")
    for clock in ("total", "cpu", "waiting", "charged"):
        find(page, f"#flame option[value={clock}]").click()
        for method, label in ((FETCH, "Store.fetch"), (COMPUTE, "Work.compute")):
            expected = methods[method][f"{clock}_ns"] / methods[REQUEST][f"{clock}_ns"]
            assert share(page, "flame", label) == pytest.approx(expected, abs=0.003)


def test_a_click_zooms_and_reset_returns(show):
    page = show(requests())
    before = share(page, "flame", "Work.compute")
    frames(page, "flame", "Work.compute")[0].click()
    assert share(page, "flame", "Work.compute") == pytest.approx(1, abs=0.002)
    assert not frames(page, "flame", "Store.fetch")
    find_all(page, "#flame .heading button")[1].click()
    assert share(page, "flame", "Work.compute") == before


def test_the_flame_graph_by_keyboard_alone(show):
    page = show(requests(), "--method", "request", "--no-samples")
    nodes = requests().json("tree", "-m", "request", "--no-samples")["nodes"]
    callees = [row["method"] for row in nodes if row["depth"] == 1]
    for _ in range(12):
        if page.switch_to.active_element != find(page, "#flame .chart"):
            press(page, Keys.TAB)
    press(page, Keys.DOWN)
    assert details(page, "flame")[0] == REQUEST and "15 calls · 2 errors" in details(page, "flame")[1]
    press(page, Keys.DOWN)
    for method in callees:
        assert details(page, "flame")[0] == method
        assert find(page, "#flame .chart").get_attribute("aria-activedescendant") == "flame-selected"
        press(page, Keys.RIGHT)
    press(page, *[Keys.LEFT] * (len(callees) - 1 - callees.index(GUARD)), Keys.ENTER, Keys.DOWN)
    assert details(page, "flame")[0] == RELAY and share(page, "flame", "Work.guard") > 0.99
    press(page, "-")
    assert share(page, "flame", "Work.guard") == pytest.approx(0.5, abs=0.01)
    press(page, Keys.ESCAPE)
    assert details(page, "flame")[0] == "All threads" and frames(page, "flame", "Store.fetch")


def test_search_marks_frames_filters_tables_and_counts_a_recursion_once(show):
    page = show(requests())
    press(page, "/", "DESCEND")
    percent = next(row["percent"] for row in requests().json("tree")["nodes"] if row["method"] == DESCEND)
    found = re.fullmatch(r"1 path, (.*)% of the time", find(page, "#flame .found").text)
    assert float(found[1]) == pytest.approx(percent, abs=0.06)
    assert {frame.get_attribute("aria-label") for frame in find_all(page, ".match")} == {"Work.descend"}
    assert find(page, "#timeline .found").text == "75 calls"
    assert [row["METHOD"] for row in rows(page, "methods")] == [DESCEND]
    find(page, "#search").clear()
    find(page, "#search").send_keys("check", Keys.ENTER)
    assert details(page, "flame")[0] == CHECK and share(page, "flame", "Work.check") > 0.99


def test_a_table_sorts_by_keyboard_and_opens_a_histogram(show):
    page = show(requests(), "--no-samples")
    title_button(page, "methods", "CALLS").send_keys(Keys.ENTER)
    assert [int(row["CALLS"]) for row in rows(page, "methods")] == [315, 75, *[15] * 7, 1]
    assert rows(page, "methods")[0]["METHOD"] == LINE
    find(page, "#methods td.histogram button").send_keys(Keys.SPACE)
    bars = [title.get_attribute("textContent") for title in find_all(page, "#methods .bar title")]
    assert sum(int(bar.split()[0]) for bar in bars) == 315
    title_button(page, "methods", "CALLS").click()
    assert rows(page, "methods")[0]["CALLS"] == "1"
    title_button(page, "methods", "METHOD").click()
    assert [row["METHOD"] for row in rows(page, "methods")] == sorted(requests().methods())


def test_the_timeline_has_each_threads_calls_in_order(show):
    page = show(requests(), "--method", "request")
    threads = [root.text.split()[0] for root in find_all(page, "#timeline .root")]
    assert sorted(threads) == ["main", "worker-1"] and len(frames(page, "timeline", "Work.request")) == 15
    find(page, "#timeline .chart").send_keys(*[Keys.RIGHT] * threads.index("main"), Keys.DOWN)
    threw = []
    for _ in range(10):
        assert details(page, "timeline")[0] == REQUEST and "on main (thread" in details(page, "timeline")[1]
        threw.append("threw java.lang.UnsupportedOperationException" in details(page, "timeline")[1])
        press(page, Keys.RIGHT)
    assert threw == [number % 5 == 0 for number in range(1, 11)]
    press(page, Keys.ENTER, Keys.DOWN)
    assert details(page, "timeline")[0] == FETCH and share(page, "timeline", "Work.request") > 0.99


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_follows_the_colour_scheme_with_readable_text(show, scheme):
    page = show(requests(), scheme=scheme)
    press(page, "/", "fetch")

    def paper():
        return luminance(find(page, "body").value_of_css_property("background-color"))

    assert (paper() > 0.5) == (scheme == "light")
    for node in [find(page, "body"), *find_all(page, "#flame .frame")]:
        darker, lighter = sorted(
            luminance(node.value_of_css_property(name)) for name in ("color", "background-color")
        )
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5  # WCAG AA
    find(page, "#theme").send_keys(Keys.ENTER)
    assert (paper() > 0.5) == (scheme == "dark")


def test_locks_and_their_contention(show, tmp_path):
    harness.default_jdk().java("-cp", locks.traced(), "k.Shop", "anna", cwd=tmp_path)
    page = show(Recording(tmp_path, {}))
    stock, till = sorted(rows(page, "locks"), key=lambda row: row["KIND"])
    assert (stock["CONTD-COUNT"], stock["HOLD-COUNT"], till["WAIT-COUNT"]) == ("1", "2", "1")
    held_in = {row["LOCK"]: row["HELD IN"] for row in rows(page, "contention")}
    assert held_in[stock["LOCK"]].startswith("k.Shop.restock(")
    assert find_all(page, '#timeline .frame[aria-label*="blocked on"]')


def test_names_stay_text(show):
    page = show(hostile())
    assert find_all(page, "img") == []
    assert find(page, "h1").text == "@<b>x&amp;\\u001b.jar"
    assert rows(page, "errors")[0]["EXCEPTION"].startswith("=<img src=x onerror=alert(1)>\\u001b")
    assert "</script><!--<img src=x onerror=alert(1)>\\u202e\U0001f600" in find(page, "#timeline .root").text


def test_says_what_is_missing(show):
    assert "events were dropped" in find(show(overflowing()), ".warning").text
    assert "There are no calls to show." in find(show(requests(), "--thread", "nobody"), "main").text
    page = show(record("halt"), "--method", "leave")
    find(page, "#timeline .chart").send_keys(Keys.DOWN)
    assert details(page, "timeline")[1].endswith("unfinished")


def test_cpu_time_that_the_jvm_does_not_give_is_not_zero(show):
    jdk = harness.all_jdks()[-1]
    if jdk.version < 21:
        pytest.skip("needs virtual threads")
    page = show(record("virtual", cpu="true", jdk=jdk), "--method", "fetch")
    find(page, "#flame .chart").send_keys(Keys.DOWN)
    assert "CPU not recorded" in details(page, "flame")[1] and rows(page, "methods")[0]["CPU"] == "–"
    find(page, "#flame option[value=cpu]").click()
    assert details(page, "flame")[1] == "CPU time not recorded"


def test_very_many_calls_and_paths_and_a_very_deep_stack(show, tmp_path):
    assert "20,000 longest of 131,072 calls" in find(show(record("scatter")), "#timeline").text
    trace = WrittenTrace()
    for names in itertools.product(range(40), repeat=3):
        trace.calls(" ".join(map("".join, zip("abc", map(str, names)))), 1, 1000 + sum(names))
    for depth in range(2000):
        node = 1_000_000 + depth
        trace.record(
            PATH, trace.key(f"deep{depth}"), node | (node - 1 if depth else 1) << 32, 1, MS, *[0] * 7
        )
    run = saved(trace, tmp_path)
    page = show(run)
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    assert "are not drawn" in find(page, "#flame").text
    page = show(run, "--method", "deep0")
    page.execute_script("arguments[0].scrollTop = 20000", find(page, "#flame .chart"))
    page.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    assert find(page, "#flame .frame").get_attribute("aria-level") == "1001"


def test_sampled_frames_and_lower_bounds_are_marked(show):
    page = show(muting(), "--method", "Mix")
    (hot,) = [row for row in rows(page, "methods") if row["METHOD"] == "views.Mix.hot(int)"]
    assert (hot["TOTAL"][0], hot["CALLS"][0], hot["MEAN"], hot["LATENCY"]) == ("~", "≥", "–", "")
    assert frames(page, "flame", "Mix.outer")[0].text == "Mix.outer"
    frame = frames(page, "flame", "Mix.hot")[0]
    assert frame.text == "~Mix.hot" and "sampled" in frame.get_attribute("class")
    frame.click()
    assert re.search(r"total ~.* ≥[\d,]+ calls", details(page, "flame")[1])


def test_requests_and_their_sql(driver, tmp_path):
    visit_store(build_store(tmp_path), tmp_path, 3)
    harness.prftrace("html", cwd=tmp_path)
    driver.get((tmp_path / "prf-report.html").as_uri())
    assert {row["ENDPOINT"]: row["CALLS"] for row in rows(driver, "endpoints")} == {
        "GET /orders": "3",
        "GET /customers/{id}": "20",
    }
    flagged = [(row["SQL"], row["CALLS"]) for row in rows(driver, "sql") if row["FLAG"] == "N+1"]
    assert flagged == [("select name from customer where id = ?", "60")]
    assert "/customers/13" in find(driver, "#requests").text
    assert find_all(driver, '#flame .frame[aria-label^="select count(*) from purchase a join"]')
    assert complaints(driver) == []
