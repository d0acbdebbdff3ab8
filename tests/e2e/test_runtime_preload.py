"""A running runtime loads no class in a probe but its gate's holder, and keeps no application's loader."""

import re

import pytest
from harness import DEBIAN_JARS, EVERYTHING, calls, default_jdk, instrument

pytestmark = pytest.mark.jvm_bound

# The program, the rewriter's options, the main class with its arguments, and a part of some row's name.
SCENARIOS = {
    "calls": ("views", "", "views.Main requests", "views.store.Store.fetch"),
    "full trace": ("views", "", "views.Main scatter", "views.Work.left"),
    "constructors": ("traps", "--constructors", "t.Main Delegations", ".<init>"),
    "locks": ("locks", "--locks", "k.Measured classes", "blocked on"),
    "layers": ("layers", "--layers all", "l.Io", "PrintWriter.println"),
}
LIBRARIES = {
    "layers": tuple(DEBIAN_JARS / f"{name}.jar" for name in ("h2", "HikariCP", "tomcat10-embed-core"))
}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_probes_ask_no_class_loader_and_keep_none(program, tmp_path, scenario):
    name, options, main, row = SCENARIOS[scenario]
    classes = program(name, libraries=LIBRARIES[name], lint=False) if name in LIBRARIES else program(name)
    instrument(classes, tmp_path / "out", EVERYTHING, *options.split())
    flags = "-Dprf.cpu=true", "-Dprf.level=B", *["-Dprf.size=256k"] * (scenario == "full trace")
    flags += ("-Xlog:class+init=info:file=classes.log:tid",)
    result = default_jdk().java(
        *flags, "-cp", program("watchful"), "Watchful", "out", *main.split(), cwd=tmp_path
    )

    # The first probe cannot start a helper without asking, which also shows that the loader sees probes.
    asked = [line for line in result.stderr.splitlines() if line.startswith("asked for")]
    assert any("in start in" in line for line in asked)
    assert [line for line in asked if " start in" not in line and not line.endswith("<clinit>")] == []
    assert result.stderr.endswith("collected\n") and "prf: " not in result.stderr
    initialized = re.findall(r"\[(\d+) *\] \d+ Initializing '(.*?)'", (tmp_path / "classes.log").read_text())
    helpers = {thread for thread, name in initialized if "Operations$1" in name}
    by_probes = [name for thread, name in initialized if "prfruntime" in name and thread not in helpers]
    by_probes = [name for name in by_probes if not re.search(r"\$\d{11,}$|/sample/", name)]
    assert len(by_probes) == 6 and all("$$" in name for name in by_probes)
    assert any(row in method for method in calls(tmp_path))
