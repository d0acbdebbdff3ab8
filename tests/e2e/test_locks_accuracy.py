"""Programs that measure their own locks agree with the report."""

import json
import re

import pytest
from harness import prfinstrument, prftrace


@pytest.fixture(scope="session")
def traced(program, tmp_path_factory):
    out = tmp_path_factory.mktemp("locks") / "classes"
    prfinstrument(program("locks"), out, "--locks", "--strict")
    return out


def scenario_of(row):
    creator = re.search(r"^k\.\w+\.(\w+)\(", row["created_at"] or "")
    return f"{creator[1] if creator else row['class'].split('$')[-1]}/{row['kind']}"


@pytest.mark.parametrize("main", ["k.Explicit", "k.Monitors"])
def test_the_report_agrees_with_the_program(jdk, traced, tmp_path, main):
    measured = jdk.java("-cp", traced, main, cwd=tmp_path).stdout.splitlines()
    report = json.loads(prftrace("locks", "--format", "json", cwd=tmp_path).stdout)
    rows = {scenario_of(row): row for row in report["locks"]}
    assert len(measured) > 20
    for scenario, member, least, most in map(str.split, measured):
        slack = 0.1 if member.endswith("_ns") else 0
        assert int(least) * (1 - slack) <= rows[scenario][member] <= int(most) * (1 + slack), (
            scenario,
            member,
        )
