"""Shared by the tests of lock profiling."""

import functools
import json
import tempfile
from pathlib import Path

from harness import PROGRAMS, compile_java, instrument, prfinstrument, prftrace

WORK = tempfile.TemporaryDirectory(prefix="prf-locks-")
SHOP_RULES = "k.Shop.order(*),order,false\nk.Shop.close(*),close,false"


@functools.lru_cache(maxsize=None)
def plain():
    return compile_java(PROGRAMS / "locks", Path(WORK.name) / "plain")


@functools.lru_cache(maxsize=None)
def traced():
    """tests/programs/locks with --locks, and two methods of its shop traced."""
    out = Path(WORK.name) / "traced"
    instrument(plain(), out, SHOP_RULES, "--locks", "--strict")
    return out


@functools.lru_cache(maxsize=None)
def patch_flag(jdk):
    jar = Path(WORK.name) / f"patch{jdk.version}.jar"
    return prfinstrument("--jdk-patch", jar, "--jdk", jdk.home).stdout.strip()


def document(folder, *arguments):
    return json.loads(prftrace("locks", "--format", "json", *arguments, cwd=folder).stdout)


def rows(folder, *arguments):
    return document(folder, *arguments)["locks"]
