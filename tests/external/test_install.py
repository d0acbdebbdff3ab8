"""The installed programs do the main job with the checkout gone. This tests the last commit."""

import os
import shutil
from pathlib import Path

import pytest
from harness import EVERYTHING, ROOT, default_jdk, run, write_rules

AS_ROOT = () if os.geteuid() == 0 else ("sudo",)


@pytest.fixture(scope="module")
def products(tmp_path_factory):
    """A prefix that meson installed into and the Debian package, both from a clone that is then deleted."""
    folder = tmp_path_factory.mktemp("install")
    clone = folder / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    run("meson", "setup", "b", "--prefix", folder / "prefix", cwd=clone)
    run("meson", "install", "-C", "b", cwd=clone, timeout=600)
    package = run("scripts/build-deb", cwd=clone, env={"PRF_BUILD": "b"}, timeout=600).stdout.strip()
    package = shutil.copy(package, folder)
    shutil.rmtree(clone)
    return folder / "prefix", package


def do_the_main_job(prefix, folder):
    write_rules(folder, EVERYTHING)
    no_java = {"cwd": folder, "env": {"PATH": "/nonexistent", "JAVA_HOME": ""}}
    standalone = "-cp", f"out.jar:{prefix}/share/java/prf-runtime.jar", "app.Main"
    for options, launch in ((), ("-jar", "out.jar")), (("--no-runtime",), standalone):
        run(prefix / "bin/prfinstrument", "in.jar", "out.jar", *options, **no_java)
        assert default_jdk().java(*launch, cwd=folder).stdout == "hello world\n"
        assert "lib.Greeter.greet()" in run(prefix / "bin/prftrace", "report", **no_java).stdout
        shutil.rmtree(folder / "prf-trace")


def test_meson_install(products, hello_jar, tmp_path):
    do_the_main_job(products[0], tmp_path)


@pytest.mark.parametrize("program", ["prfinstrument", "prftrace"])
def test_man_pages_and_completions(products, program):
    share = products[0] / "share"
    page = run("man", "--warnings", "-M", share / "man", program)
    assert page.stderr == "" and "SYNOPSIS" in page.stdout
    words = "prfinstrument --str" if program == "prfinstrument" else "prftrace rep"
    script = f"""source {share}/bash-completion/completions/{program}; COMP_WORDS=({words}); COMP_CWORD=1
        $(complete -p {program} | sed 's/.*-F //') "${{COMP_WORDS[1]}}" {program}
        echo "${{COMPREPLY[@]}}" """
    assert run("bash", "-c", script).stdout.strip() in ("--strict", "report")
    run("zsh", "-n", share / f"zsh/site-functions/_{program}")


def test_the_debian_package(products, hello_jar, tmp_path):
    if Path("/usr/bin/prfinstrument").exists():
        pytest.skip("it would replace the installed one")
    assert "libzip" in run("dpkg-deb", "--field", products[1], "Depends").stdout
    run(*AS_ROOT, "dpkg", "--install", products[1])
    try:
        do_the_main_job(Path("/usr"), tmp_path)
    finally:
        run(*AS_ROOT, "dpkg", "--purge", "prfinstrument")
