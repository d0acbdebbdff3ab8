"""The Maven and Gradle examples, built by the real tools."""

import shutil
import zipfile

import pytest
from harness import (
    EVERYTHING,
    PRFINSTRUMENT,
    ROOT,
    calls,
    conda_prefix,
    default_jdk,
    first_on_path,
    http_get,
    instrument,
    run,
    server,
)

ENVIRONMENT = {
    **first_on_path(PRFINSTRUMENT.parent),
    "MAVEN_OPTS": "-XX:TieredStopAtLevel=1",
}
MAIN = {"example.Main.main(java.lang.String[])": (1, 0)}


def copy_of(example, folder):
    products = shutil.ignore_patterns("target", "build", ".gradle", "prf-trace")
    return shutil.copytree(ROOT / "examples" / example, folder / "my project é", ignore=products)


def maven(project, *arguments, **options):
    return run(
        "mvn", "--batch-mode", "package", *arguments, cwd=project, env=ENVIRONMENT, timeout=600, **options
    )


def test_maven(tmp_path):
    project = copy_of("maven", tmp_path)
    maven(project)
    assert not (project / "target/words-traced.jar").exists()
    for _ in range(2):
        maven(project, "-Ptrace")
        assert (
            default_jdk().java("-jar", "target/words-traced.jar", cwd=project).stdout
            == "[pets, no, on, step]\n"
        )
        assert calls(project) == {**MAIN, "example.Reverse.transform(java.lang.String)": (4, 0)}
    (project / "userprf.cfg").write_text("example.Gone,app,false\nexample.*,app,false")
    assert "--strict" in str(maven(project, "-Ptrace", status=1))


def test_gradle(tmp_path):
    project = copy_of("gradle", tmp_path)
    gradle = (
        conda_prefix("gradle=9") / "bin/gradle",
        "--console=plain",
        "--configuration-cache",
        "--warning-mode=fail",
    )
    # A home of its own, so that the daemon to stop is this test's.
    environment = {
        **ENVIRONMENT,
        "GRADLE_USER_HOME": str(tmp_path / "home"),
        "JAVA_HOME": str(default_jdk().home),
    }

    def build(task):
        return run(*gradle, task, cwd=project, env=environment, timeout=600).stdout

    try:
        assert "[one!, two!, three!]" in build("runTraced")
        assert calls(project) == {**MAIN, "example.Main.lambda$main$0(java.lang.String)": (3, 0)}
        assert ":tracedJar UP-TO-DATE" in build("tracedJar")
        (project / "userprf.cfg").write_text("example.Main.main(*),main,false")
        assert ":tracedJar UP-TO-DATE" not in build("runTraced")
        assert calls(project) == MAIN
    finally:
        run(gradle[0], "--stop", env=environment)


@pytest.fixture(scope="module")
def boot(tmp_path_factory):
    project = copy_of("maven/spring-boot", tmp_path_factory.mktemp("boot"))
    for _ in range(2):
        maven(project, "-Ptrace")
    return project


def greet_three_times(jar, folder):
    command = default_jdk().home / "bin/java", "-jar", jar, "--server.address=127.0.0.1", "--server.port=0"
    with server(*command, ready=r"Tomcat started on port (\d+)", cwd=folder) as port:
        assert [http_get(port, f"/greet/{n}") for n in range(3)] == [(200, f"Hello, {n}") for n in range(3)]
    counts = calls(folder)
    assert counts["example.Application.greet(java.lang.String)"] == (3, 0)
    return counts


def test_spring_boot(boot):
    counts = greet_three_times("target/greeter-traced.jar", boot)
    assert [count for name, count in counts.items() if "WsFilter.doFilter(" in name] == [(3, 0)]
    with zipfile.ZipFile(boot / "target/greeter-traced.jar") as jar:
        assert {e.compress_type for e in jar.infolist() if e.filename.endswith(".jar")} == {
            zipfile.ZIP_STORED
        }


def test_spring_boot_with_all_layers(boot, tmp_path):
    rule = "example.Application.greet(*),greet,false"
    instrument(boot / "target/greeter.jar", tmp_path / "out.jar", rule, "--layers", "all")
    counts = greet_three_times("out.jar", tmp_path)
    assert counts["GET /greet/{id}"] == (3, 0)
    assert counts["servlet org.springframework.web.servlet.DispatcherServlet"] == (3, 0)


def test_spring_boot_with_every_library_traced_behind_a_launch_script(boot, tmp_path):
    (tmp_path / "in.jar").write_bytes(b"#!/bin/sh\nexit 0\n" + (boot / "target/greeter.jar").read_bytes())
    instrument(tmp_path / "in.jar", tmp_path / "out.jar", EVERYTHING, "--constructors")
    assert len(greet_three_times("out.jar", tmp_path)) > 10_000


def test_a_quarkus_fast_jar_whose_loader_knows_only_the_packages_of_its_build(tmp_path):
    project = shutil.copytree(ROOT / "tests/programs/quarkus", tmp_path / "project")
    maven(project)
    for rules in "shop.*,app,false", EVERYTHING:
        instrument(project / "target/quarkus-app", tmp_path / "out", rules, "--layers", "all", "--locks")
        result = default_jdk().java("-XX:TieredStopAtLevel=1", "-jar", "out/quarkus-run.jar", cwd=tmp_path)
        assert "open" in result.stdout.splitlines() and "prf:" not in result.stderr
        assert calls(tmp_path)["shop.Till.run(java.lang.String[])"] == (1, 0)
