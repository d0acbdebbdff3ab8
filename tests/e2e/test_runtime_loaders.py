"""Several copies of the runtime in one JVM, at once and one after another."""

import pytest
from harness import calls, class_path, files_under, instrument, make_jar, report
from layers import TOMCAT
from runtime_harness import QUICK_START, counts, paths, read

LEFT, RIGHT = (f"{side}.Side.call(java.lang.Runnable)" for side in ("left", "right"))


def run_copies(jdk, classes, folder, *arguments):
    for side in "left", "right":
        own = {name: content for name, content in files_under(classes).items() if name.startswith(side)}
        instrument(make_jar(folder / "plain.jar", own), folder / f"{side}.jar", f"{side}.*,{side},false")
    host = {name: content for name, content in files_under(classes).items() if name.startswith("host")}
    host_jar = make_jar(folder / "host.jar", host)
    assert jdk.java(*QUICK_START, "-cp", host_jar, *arguments, cwd=folder).stderr == ""


@pytest.mark.parametrize("loaders", ["shared", "child", "apart"])
@pytest.mark.jvm_bound
def test_several_copies_give_one_tree(jdk, program, tmp_path, loaders):
    run_copies(jdk, program("copies"), tmp_path, "host.Main", loaders, 20_000)

    assert len(list((tmp_path / "prf-trace").iterdir())) == 1
    tree = paths(tmp_path, "--no-samples", name=lambda method: method.split(".")[0])
    assert counts(tree) == {"left": (2, 0), "left/right": (40_000, 0), "left/right/left": (40_000, 0)}
    rows = report(tmp_path, "--no-samples")
    assert (
        rows[LEFT]["self_ns"] + rows[RIGHT]["self_ns"] == rows[LEFT]["total_ns"] == tree["left"]["total_ns"]
    )


def test_copies_that_cannot_see_each_other_share_the_size_and_say_what_self_time_holds(
    jdk, program, tmp_path
):
    run_copies(jdk, program("copies"), tmp_path, "-Dprf.size=256k", "host.Main", "apart", 100_000)

    assert calls(tmp_path) == {LEFT: (200_002, 0), RIGHT: (200_000, 0)}
    assert sum(map(len, files_under(tmp_path / "prf-trace").values())) == 256 << 10
    assert any("another copy" in note for note in read(tmp_path, "report")["notes"])


@pytest.mark.jvm_bound
def test_a_web_application_redeployed_20_times_leaves_no_class_loader(jdk, program, tmp_path):
    if jdk.version < 11:
        pytest.skip("Tomcat 10 needs Java 11")
    classes = files_under(program("redeploy/webapp", release=11, libraries=TOMCAT))
    war = make_jar(
        tmp_path / "plain.war", {f"WEB-INF/classes/{name}": body for name, body in classes.items()}
    )
    instrument(war, tmp_path / "app.war", "web.Greeting,web,false")
    server = class_path(program("redeploy/server", release=11, libraries=TOMCAT), *TOMCAT)

    result = jdk.java(*QUICK_START, "-cp", server, "Server", "app.war", cwd=tmp_path)

    assert (
        result.stdout == "0\n" and "The web application" not in result.stderr and "prf:" not in result.stderr
    )
    assert sorted(calls(tmp_path).values()) == [(100, 0), (100, 100)]


@pytest.mark.jvm_bound
def test_class_loaders_that_are_dropped_are_collected(app):
    assert app.run("Reloads", app.classes, 20).stdout == "0\n"
    assert app.counts()["fail"] == (20, 20)
