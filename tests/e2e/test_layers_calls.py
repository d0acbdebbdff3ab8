"""The layers that the JDK and Debian's libraries implement, and what prfinstrument says about layers."""

import shutil

import pytest
from harness import (
    DEBIAN_JARS,
    EVERYTHING,
    class_path,
    compile_sources,
    default_jdk,
    dump,
    files_under,
    instrument,
    listed,
    make_jar,
    prfinstrument,
    prftrace,
    report,
)
from layers import DATABASE, TOMCAT, assert_no_secret, event_ids, layer_calls, pairs, read


@pytest.fixture
def classes(program):
    return program("layers", libraries=DATABASE + TOMCAT)


def run_both(classes, folder, layers, main, jdk=None, level="B"):
    prfinstrument(classes, "out", "--layers", layers, "--strict", cwd=folder)
    before, after = (
        (jdk or default_jdk()).java(
            f"-Dprf.level={level}", "-cp", class_path(own, *DATABASE, *TOMCAT), main, cwd=folder
        )
        for own in (classes, "out")
    )
    assert before.stdout and (after.stdout, after.stderr) == (before.stdout, before.stderr)
    assert_no_secret(folder)
    return after.stdout


STATEMENTS = {
    "create table t(? varchar, ? varchar)": (1, 0),
    "insert into t values (?, ?)": (8, 0),
    "update t set b = ?; delete from t where a = ?; delete from t": (1, 0),
    "call abs(?)": (1, 0),
    "select nothing from t where a = ?": (1, 1),
}


def statements(folder):
    return {row["sql"]: (row["calls"], row["errors"]) for row in read(folder, "sql")["statements"]}


def test_jdbc_with_the_pool_and_the_driver_outside_the_input(classes, tmp_path):
    run_both(classes, tmp_path, "jdbc", "l.Jdbc")
    assert statements(tmp_path) == STATEMENTS
    counts = layer_calls(tmp_path, "jdbc")
    assert {name: count for name, count in counts.items() if " " not in name} == {
        **dict.fromkeys(["DriverManager.getConnection", "DataSource.getConnection"], (1, 0)),
        **dict.fromkeys(["Connection.commit", "Connection.rollback", "Connection.prepareCall"], (1, 0)),
        "Connection.close": (2, 0),
        "Connection.prepareStatement": (2, 1),
    }
    assert event_ids(tmp_path, "jdbc") == pairs("8c00 8c20 8c22 8c24 8c26 8c28 8c80 8c82 8c86 8cc4 8cc6 8d02")


def test_jdbc_counts_once_through_a_rewritten_pool_and_driver(classes, tmp_path):
    shutil.copytree(classes, tmp_path / "in/classes")
    for jar in DATABASE:
        shutil.copy(jar, tmp_path / "in")
    prfinstrument("in", "out", "--layers", "all", cwd=tmp_path)
    default_jdk().java("-cp", "out/classes:out/*", "l.Jdbc", cwd=tmp_path)
    assert statements(tmp_path) == STATEMENTS
    assert layer_calls(tmp_path, "jdbc")["Connection.commit"] == (1, 0)


def test_a_statement_keeps_its_sql_on_any_thread_and_is_not_kept_alive(classes, tmp_path):
    assert run_both(classes, tmp_path, "jdbc", "l.Statements") == "collected\n"
    lasting = {f"select ? as {name}": (2, 0) for name in "abcdefghijklmnopqrst"}
    assert statements(tmp_path) == {**lasting, "select ? as brief": (20, 0), "(unknown)": (2, 0)}


def test_a_drivers_reads_and_writes_are_its_calls_own_time(classes, tmp_path):
    shutil.copytree(classes, tmp_path / "in/classes")
    shutil.copy(DEBIAN_JARS / "h2.jar", tmp_path / "in")
    prfinstrument("in", "out", "--layers", "jdbc,io", cwd=tmp_path)
    default_jdk().java("-cp", "out/classes:out/*", "l.RemoteJdbc", cwd=tmp_path)
    assert layer_calls(tmp_path, "io")["DataInputStream.readInt socket"][0] > 0
    (statement,) = (row for name, row in report(tmp_path, "--no-samples").items() if "create table t" in name)
    assert statement["self_ns"] == statement["total_ns"]


def test_io_stdio_and_process(classes, tmp_path, jdk):
    run_both(classes, tmp_path, "io,stdio,process", "l.Io", jdk)
    assert layer_calls(tmp_path, "io") == {
        "BufferedReader.readLine file": (2, 0),
        **dict.fromkeys(
            [
                "PrintWriter.println file",
                "PrintWriter.close file",
                "Files.readAllBytes file",
                "FileChannel.read file",
            ],
            (1, 0),
        ),
        **dict.fromkeys(["PrintStream.println socket", "BufferedReader.readLine socket"], (1, 0)),
    }
    records = [(record["Event"], record["INT"]) for record in dump(tmp_path)]
    assert records[0] == ("0x8ffe", "process")
    assert records[-5:] == [
        ("0x9c00", "out"),
        ("0x9c01", "out"),
        ("0x9c00", "err"),
        ("0x9c01", "err"),
        ("0x8fff", "process"),
    ]


def test_io_through_scanners_data_interfaces_and_urls(classes, tmp_path, jdk):
    run_both(classes, tmp_path, "io", "l.Fetch", jdk)
    assert layer_calls(tmp_path, "io") == {
        "Scanner.nextInt file": (4, 0),
        "Scanner.nextInt socket": (2, 0),
        "URL.openStream file": (2, 1),
        "URL.openStream socket": (3, 1),
        "InputStream.read socket": (2, 0),
        **dict.fromkeys(
            [
                "DataOutput.writeBytes file",
                "DataInput.readLine file",
                "URLConnection.getContentLength socket",
                "URLConnection.getInputStream socket",
                "OutputStream.write socket",
                "HttpURLConnection.getResponseCode socket",
                "HttpURLConnection.getInputStream socket",
            ],
            (1, 0),
        ),
    }
    rows = report(tmp_path)
    for call in "URL.openStream", "HttpURLConnection.getResponseCode", "URLConnection.getContentLength":
        assert rows[f"java.net.{call}() socket"]["total_ns"] >= 50e6


def test_io_times_the_jdks_http_client(classes, tmp_path):
    source = """import java.net.http.*; public class Client {
      public static void main(String[] arguments) throws Exception {
        l.SlowServer server = new l.SlowServer();
        HttpRequest request = HttpRequest.newBuilder(server.address()).build();
        var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofInputStream());
        System.out.print((char)response.body().read());
        server.close();
      } }"""
    client = compile_sources(tmp_path, {"Client": source}, libraries=(classes,), release=11)
    prfinstrument(client, "out", "--layers", "io", "--strict", cwd=tmp_path)
    assert default_jdk().java("-cp", class_path("out", classes), "Client", cwd=tmp_path).stdout == "7"
    assert layer_calls(tmp_path, "io") == {
        "HttpClient.send socket": (1, 0),
        "InputStream.read socket": (1, 0),
    }
    assert sum(row["total_ns"] for row in report(tmp_path).values()) >= 50e6
    assert_no_secret(tmp_path)


def test_io_stands_for_the_default_wall_time_list(classes, tmp_path):
    instrument(classes, tmp_path / "out", "l.Io,IO,false", "--layers", "io,stdio")
    default_jdk().java("-Dprf.cpu=true", "-cp", "out", "l.Io", cwd=tmp_path)
    rows = report(tmp_path, "--id", "io")
    assert rows and all(row["charged_ns"] == row["total_ns"] for row in rows.values())
    (tmp_path / "list").write_text("java.io.RandomAccessFile read ()I")
    assert report(tmp_path, "--id", "io", "--walltime", "list") == rows
    prftrace("report", "--id", "stdio", status=1, cwd=tmp_path)  # level B


def test_queries_get_wall_time_under_any_list_but_an_empty_one(classes, tmp_path):
    prfinstrument(classes, "out", "--layers", "jdbc", cwd=tmp_path)
    default_jdk().java("-Dprf.cpu=true", "-cp", class_path("out", *DATABASE, *TOMCAT), "l.Jdbc", cwd=tmp_path)
    for content, same_as in ("a.B c *", "total_ns"), ("", "cpu_ns"):
        (tmp_path / "list").write_text(content)
        rows = report(tmp_path, "--id", "jdbc", "--walltime", "list").values()
        assert any(row["waiting_ns"] for row in rows)
        assert all(row["charged_ns"] == row[same_as] for row in rows)


def test_jndi(classes, tmp_path):
    run_both(classes, tmp_path, "jndi", "l.Jndi")
    assert layer_calls(tmp_path, "jndi") == {
        **dict.fromkeys(
            [
                "InitialContext.lookup env/greeting",
                "InitialContext.list env",
                "InitialContext.listBindings env",
            ],
            (1, 0),
        ),
        "InitialContext.lookup {id}://...": (1, 1),
        "InitialContext.lookup env/{id}": (1, 1),
    }
    assert event_ids(tmp_path, "jndi") == pairs("8603 8605 8607")


def test_a_call_on_an_unknown_type_is_judged_when_it_runs(tmp_path):
    sources = {
        "vendor/Door": "package vendor; public class Door { public void close() {} }",
        "p/Main": """package p; public class Main {
          public static void main(String[] arguments) throws Exception {
            new vendor.Door().close();
            ((org.h2.jdbc.JdbcConnection)java.sql.DriverManager.getConnection("jdbc:h2:mem:")).close();
          } }""",
    }
    classes = compile_sources(tmp_path, sources, libraries=DATABASE)
    make_jar(tmp_path / "in.jar", {"p/Main.class": files_under(classes)["p/Main.class"]})
    prfinstrument("in.jar", "out.jar", "--layers", "all", cwd=tmp_path)
    default_jdk().java("-cp", class_path("out.jar", classes, *DATABASE), "p.Main", cwd=tmp_path)
    assert layer_calls(tmp_path, "jdbc") == {
        "DriverManager.getConnection": (1, 0),
        "Connection.close": (1, 0),
    }


def test_what_cannot_be_seen_is_said(tmp_path):
    source = """package p; class A {
        AutoCloseable f(java.sql.Connection c) throws Exception { c.close(); return c::commit; } }"""
    result = prfinstrument(
        compile_sources(tmp_path, {"p/A": source}), "out", "--layers", "JDBC, jms", cwd=tmp_path
    )
    assert "p.A has a method reference to java.sql.Connection.commit()" in result.stderr
    assert (
        "the layer jms has no trace point" in result.stderr
        and "Traced 1 built-in point in 1 class" in result.stderr
    )
    assert (
        "'ejb' is no layer"
        in prfinstrument("classes", "out", "--layers", "web,ejb", status=2, cwd=tmp_path).stderr
    )


def test_list_shows_the_points(classes, tmp_path):
    points = listed(classes, "l.Io.main(*),IO,false", tmp_path, "--layers", "jdbc")
    assert points["java.sql.Connection.commit()"] == ("jdbc", "0x8c22", "A", 0)
    assert points["l.Io.main(java.lang.String[])"] == ("IO", "0xae00", "A", 1)


def test_layers_are_never_added_twice(classes, tmp_path):
    jar = make_jar(tmp_path / "in.jar", classes)
    first = instrument(jar, tmp_path / "once.jar", EVERYTHING, "--layers", "all").stderr
    second = instrument(
        tmp_path / "once.jar", tmp_path / "twice.jar", EVERYTHING, "--layers", "all", "--strict"
    ).stderr
    assert (tmp_path / "twice.jar").read_bytes() == (tmp_path / "once.jar").read_bytes()
    assert first.splitlines()[1][:-1] in second
    instrument(jar, tmp_path / "plain.jar", EVERYTHING)
    for source, options in (
        ("once.jar", ()),
        ("once.jar", ("--layers", "jdbc")),
        ("plain.jar", ("--layers", "all")),
    ):
        assert (
            "different plan"
            in instrument(tmp_path / source, tmp_path / "x.jar", EVERYTHING, *options, status=1).stderr
        )
