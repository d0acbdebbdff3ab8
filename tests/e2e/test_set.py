"""prftrace set: the three values of adaptive, and the wait for the JVM's watcher."""

from harness import compile_sources, default_jdk, instrument
from runtime_harness import Application, wait_until

CONTROL, GATES, WATCHERS = 16, 88, 96


def test_adaptive_has_three_values_which_hold_when_set_returns(app):
    with app.start() as jvm:
        jvm.do("call", "await-watcher")  # The watcher stays while a call is open.
        assert app.trace("set").stdout.endswith(" adaptive=auto\n")
        for value, bits in ("true", 1), ("auto", 2), ("false", 0), ("AUTO", 2):
            result = app.trace("set", f"adaptive={value}")
            control, gates = app.word(CONTROL), app.word(GATES)
            assert (control >> 9 & 3, gates) == (bits, control)
            assert result.stdout.endswith(f" adaptive={value.lower()}\n") and "warning" not in result.stderr
        assert app.word(WATCHERS) == 1
    assert "adaptive=auto|true|false" in app.trace("set", "adaptive=yes", status=2).stderr


COPIES = """
import java.net.*;
public class Copies {
    public static void main(String[] arguments) throws Exception {
        URL[] path = {new java.io.File("traced").toURI().toURL()};
        Runnable[] copies = new Runnable[3];
        for (int i = 0; i < copies.length; i++) {
            Class<?> type = new URLClassLoader(path, null).loadClass("p.Hot");
            copies[i] = (Runnable)type.getConstructor().newInstance();
            new Thread(copies[i]).start();
            Thread.sleep(17);
        }
        for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); in.nextLine()) {
            for (Runnable copy : copies) {
                for (int i = 0; i < 10000; i++) copy.hashCode();
            }
            System.out.println("done");
        }
    }
}
"""
HOT = """
package p;
public class Hot implements Runnable {
    public void run() { while (true) java.util.concurrent.locks.LockSupport.park(); }
    public int hashCode() { return inner(); }
    int inner() { return 1; }
}
"""


def test_set_waits_for_each_copy_that_records_apart(tmp_path):
    instrument(compile_sources(tmp_path / "hot", {"p/Hot": HOT}), tmp_path / "traced", "p.*,P,false")
    app = Application(default_jdk(), compile_sources(tmp_path, {"Copies": COPIES}), tmp_path)
    with app.start(main="Copies", adaptive="false") as jvm:
        jvm.do("")
        # A watcher stays while its copy has an open call.
        wait_until(lambda: app.counts().get("run") == (3, 0) and app.word(WATCHERS) == 0b111)
        for round in 2, 3, 4:
            app.trace("set", "level=off")
            jvm.do("")
            app.trace("set", "level=A")
            jvm.do("")
            assert app.counts()["inner"] == (round * 30_000, 0)
        assert app.word(WATCHERS) == 0b111


def test_a_jvm_that_stands_still_gets_a_warning_and_the_change_later(traced_runtime_programs, tmp_path):
    app = Application(default_jdk(), traced_runtime_programs, tmp_path)
    with app.start() as jvm:
        jvm.do("call", "await-watcher")
        with jvm.stopped():
            result = app.trace("set", "level=B")
        assert result.stdout.startswith("level=B ") and "has not taken the change up" in result.stderr
        assert "warning" not in app.trace("set", "level=B").stderr
        jvm.do("levels")
        assert app.counts()["advanced"] == (1, 0)


def test_a_run_in_format_1_has_no_auto(app):
    with app.start(adaptive="false") as jvm:
        jvm.do("levels")
        with app.file.open("r+b", buffering=0) as file:
            file.seek(8)
            file.write(b"\1")
        before = app.word(CONTROL)
        assert "has no adaptive=auto" in app.trace("set", "level=B", "adaptive=auto", status=1).stderr
        assert app.word(CONTROL) == before
        assert app.trace("set", "adaptive=true").stdout.endswith(" adaptive=true\n")
