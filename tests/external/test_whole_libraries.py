"""Libraries that are rewritten whole, with every kind of probe, do real work as they did before."""

import shutil
from dataclasses import dataclass

import locks
import pytest
from harness import (
    EVERYTHING,
    PROGRAMS,
    class_path,
    compile_java,
    default_jdk,
    instrument,
    maven_jars,
    prfinstrument,
    report,
)

pytestmark = pytest.mark.starts_first

MOCKITO = "org.mockito:mockito-core:5.18.0"


@dataclass(frozen=True)
class Workload:
    coordinates: tuple
    output: str  # a part of it, which shows that the work was done
    calls: dict  # (calls, errors) of some of the library's methods
    layers: tuple = ()
    flags: tuple = ()


WORKLOADS = {
    "mockito": Workload(
        (MOCKITO,),
        "mocked real\n[spied] value false\n",
        {"org.mockito.Mockito.when(java.lang.Object)": (3, 0)},
    ),
    "hibernate": Workload(
        ("org.hibernate.orm:hibernate-core:6.6.29.Final", "com.h2database:h2:2.3.232"),
        "shelved 20\nfalse About 3\ndirty [title]\n[Volume 1, Volume 2, Renamed]\n",
        {"org.hibernate.internal.SessionImpl.persist(java.lang.Object)": (21, 0)},
        ("jdbc", "jpa"),
    ),
    "groovy": Workload(
        ("org.apache.groovy:groovy:5.1.3",),
        "12586269025\n400 no reset\n[A, B]\n",
        {
            "org.codehaus.groovy.runtime.DefaultGroovyMethods.times(java.lang.Number,groovy.lang.Closure)": (
                4,
                0,
            )
        },
    ),
    "jackson": Workload(
        tuple(
            f"com.fasterxml.jackson.module:jackson-module-{name}:2.19.2"
            for name in ("afterburner", "blackbird")
        ),
        '100 {"@class":"w.Main$Cash","cents":42}\n',
        {"com.fasterxml.jackson.databind.ObjectMapper.readValue(java.lang.String,java.lang.Class)": (303, 3)},
        ("io",),
        ("-Dprf.adaptive=true",),  # So many calls may get the method muted.
    ),
    "netty": Workload(
        ("io.netty:netty-codec-http:4.1.124.Final",),
        "200 OK 1500 ",
        {"w.Main$Server.answer(io.netty.channel.ChannelHandlerContext,java.lang.String)": (50, 0)},
        ("io",),
    ),
    "blockhound": Workload(
        ("io.projectreactor.tools:blockhound:1.0.13.RELEASE",),
        "slept\nBlocking call! java.lang.Thread.sleep",
        {"reactor.blockhound.BlockHound$Builder.install()": (1, 0)},
        flags=("-XX:+AllowRedefinitionToAddDeleteMethods",),
    ),
    "mockk": Workload(
        ("io.mockk:mockk-agent-jvm:1.14.5",),
        "mocked real\nmocked real\n",
        {"io.mockk.proxy.jvm.JvmMockKAgentFactory.getProxyMaker()": (2, 0)},
    ),
}


def prepare(folder, name):
    """Puts the workload's classes and all of its JARs into folder/in."""
    jars = maven_jars("--with-dependencies", *WORKLOADS[name].coordinates)
    compile_java(PROGRAMS / "whole" / name, folder / "in/classes", release=17, libraries=jars)
    for jar in jars:
        shutil.copy(jar, folder / "in")


def run_side(folder, side, name):
    flags = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", *WORKLOADS[name].flags
    result = default_jdk().java(
        *flags,
        "-cp",
        class_path(f"{side}/classes", f"{side}/*"),
        "w.Main",
        PROGRAMS / "whole" / name,
        cwd=folder,
    )
    return result.stdout, result.stderr


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_library_works_as_before(tmp_path, name):
    workload = WORKLOADS[name]
    prepare(tmp_path, name)
    instrument(tmp_path / "in", tmp_path / "out", EVERYTHING, "--constructors", "--layers", "all", "--locks")
    before = run_side(tmp_path, "in", name)
    assert workload.output in before[0]
    assert run_side(tmp_path, "out", name) == before
    rows = report(tmp_path)
    assert {
        method: (rows[method]["calls"], rows[method]["errors"]) for method in workload.calls
    } == workload.calls
    assert len(rows) > 1000
    assert {row["id"] for row in rows.values()} >= set(workload.layers)
    assert sum(row["hold_count"] for row in locks.rows(tmp_path)) > 0


def test_layers_alone_leave_mockito_working_and_pass_strict(tmp_path):
    prepare(tmp_path, "mockito")
    prfinstrument("in", "out", "--layers", "all", "--strict", cwd=tmp_path)
    assert WORKLOADS["mockito"].output in run_side(tmp_path, "out", "mockito")[0]
    assert report(tmp_path, "--id", "io")
