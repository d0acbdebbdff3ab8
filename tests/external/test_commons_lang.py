"""commons-lang3's own tests give the same results when all of the library is traced."""

import collections
import xml.etree.ElementTree as ElementTree

import pytest
from harness import EVERYTHING, calls, class_path, default_jdk, instrument, maven_jars

LANG = "org.apache.commons:commons-lang3:3.17.0"
OPENS = [
    f"--add-opens=java.base/java.{name}=ALL-UNNAMED"
    for name in ("lang", "lang.reflect", "util", "time", "time.chrono")
]


def outcomes(folder, library, tests, others):
    launcher = (
        "org.junit.platform.console.ConsoleLauncher",
        "execute",
        "--details=none",
        "--reports-dir=reports",
    )
    command = *OPENS, "-cp", class_path(library, tests, *others), *launcher, f"--scan-classpath={tests}"
    folder.mkdir()
    default_jdk().java(*command, cwd=folder, status=None, timeout=3000)
    cases = ElementTree.parse(folder / "reports/TEST-junit-jupiter.xml").iter("testcase")
    kinds = "failure", "error", "skipped"
    return {
        (case.get("classname"), case.get("name")): next(
            (k for k in kinds if case.find(k) is not None), "passed"
        )
        for case in cases
    }


@pytest.mark.long
def test_the_same_results(tmp_path):
    library, tests, *others = maven_jars(
        LANG,
        f"{LANG}:tests",
        "org.junit.platform:junit-platform-console-standalone:1.11.4",
        "org.junit-pioneer:junit-pioneer:1.9.1",
        "org.easymock:easymock:5.4.0",
        "org.objenesis:objenesis:3.4",
        "org.hamcrest:hamcrest:3.0",
        "org.apache.commons:commons-text:1.12.0",
        "org.openjdk.jmh:jmh-core:1.37",
    )
    instrument(library, tmp_path / "traced.jar", EVERYTHING, "--constructors", "--strict")
    before = outcomes(tmp_path / "before", library, tests, others)
    after = outcomes(tmp_path / "after", tmp_path / "traced.jar", tests, others)
    print(collections.Counter(before.values()), len(calls(tmp_path / "after")), "methods ran")
    assert {case: (before[case], after.get(case)) for case in before if before[case] != after.get(case)} == {}
    assert list(before.values()).count("passed") > 9000 and len(calls(tmp_path / "after")) > 3000
