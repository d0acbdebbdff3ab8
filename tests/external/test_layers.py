"""Each layer against a real implementation, with the application alone as input and no class path."""

import shutil

import pytest
from harness import PROGRAMS, class_path, compile_java, default_jdk, maven_jars, prfinstrument
from layers import (
    assert_no_secret,
    check_site_counts,
    check_traits,
    event_ids,
    layer_calls,
    pairs,
    read,
    slow_requests,
    visit_site,
)


def with_javax(sources, folder):
    shutil.copytree(sources, folder)
    for path in folder.rglob("*.java"):
        path.write_text(path.read_text().replace("jakarta.", "javax."))
    return folder


def trace(folder, layer, *coordinates, javax=False, whole=False):
    jars = maven_jars("--with-dependencies", *coordinates)
    sources = PROGRAMS / "enterprise" / layer
    compile_java(
        with_javax(sources, folder / "src") if javax else sources,
        folder / "in/classes",
        release=17,
        libraries=jars,
        lint=not javax,
    )
    for jar in jars if whole else ():
        shutil.copy(jar, folder / "in")
    prfinstrument("in", "out", "--layers", "all", "--strict", cwd=folder)
    result = default_jdk().java(
        "-XX:TieredStopAtLevel=1", "-cp", class_path("out/classes", "out/*", *jars), "e.Main", cwd=folder
    )
    assert_no_secret(folder)
    return result.stdout


def once(names, text=""):
    return {f"{name} {text}".strip(): (1, 0) for name in names.split()}


def test_jpa_in_hibernate(tmp_path):
    output = trace(
        tmp_path,
        "jpa",
        "org.hibernate.orm:hibernate-core:6.6.29.Final",
        "com.h2database:h2:2.3.232",
        whole=True,
    )
    assert output == "false true\n0\n1\n"
    entity = "persist lock refresh contains find remove merge getReference"
    assert layer_calls(tmp_path, "jpa") == {
        **once(" ".join(f"EntityManager.{name}" for name in entity.split()), "e.Main$Book"),
        **once("EntityManager.flush EntityTransaction.commit EntityTransaction.rollback"),
        **once("Query.executeUpdate Query.getResultList"),
    }
    assert event_ids(tmp_path, "jpa") == pairs(
        "a508 a50a a50c a50e a510 a512 a514 a516 a518 a520 a522 a530 a532"
    )
    statements = {row["sql"]: row["calls"] for row in read(tmp_path, "sql")["statements"]}
    assert statements["insert into Book (title,id) values (?,?)"] == 1


def test_jta_in_narayana(tmp_path):
    narayana = (
        "org.jboss.narayana.jta:narayana-jta:7.0.2.Final",
        "org.jboss.logging:jboss-logging:3.5.3.Final",
    )
    api = "jakarta.transaction:jakarta.transaction-api:2.0.1", "org.jboss:jboss-transaction-spi:8.0.0.Final"
    assert "RollbackException" in trace(tmp_path, "jta", *narayana, *api)
    assert layer_calls(tmp_path, "jta") == {
        "UserTransaction.begin": (2, 0),
        "UserTransaction.commit": (2, 1),
        **once("TransactionManager.begin TransactionManager.rollback"),
    }
    assert event_ids(tmp_path, "jta") == pairs("8811 8813 8815 8817")


@pytest.mark.parametrize("version", ["5.18.7", "6.1.7"], ids=["javax", "jakarta"])
def test_jms_in_activemq(tmp_path, version):
    output = trace(tmp_path, "jms", f"org.apache.activemq:activemq-broker:{version}", javax=version < "6")
    assert output == "null\ntrue\n"
    counts = layer_calls(tmp_path, "jms")
    assert (counts["MessageProducer.send"], counts["MessageConsumer.receive"]) == ((4, 0), (2, 0))
    assert event_ids(tmp_path, "jms") == pairs("a600 a60e a65c a65e a660 a662 a666 a61a a668 a6aa")
    # Each message is a request, with its work on another thread.
    assert [[row["id"] for row in rows] for rows in slow_requests(tmp_path)] == [["jms", "task", "task"]] * 2


def test_the_views_learn_each_points_traits(tmp_path):
    jars = maven_jars(
        "--with-dependencies",
        "org.hibernate.orm:hibernate-core:6.6.29.Final",
        "com.h2database:h2:2.3.232",
        "org.apache.activemq:activemq-broker:6.1.7",
    )
    classes = compile_java(PROGRAMS / "enterprise/traits", tmp_path / "classes", release=17, libraries=jars)
    (hibernate,) = (jar for jar in jars if "hibernate-core" in str(jar))
    prfinstrument(classes, "out", "--layers", "all", "--locks", cwd=tmp_path)
    prfinstrument(hibernate, "hibernate.jar", "--layers", "jdbc", cwd=tmp_path)
    flags = "-XX:TieredStopAtLevel=1", "-Dprf.level=B", "-Dprf.cpu=true"
    default_jdk().java(*flags, "-cp", class_path("out", "hibernate.jar", *jars), "e.Main", cwd=tmp_path)
    check_traits(tmp_path)


def test_mail_against_greenmail(tmp_path):
    assert trace(tmp_path, "mail", "com.icegreen:greenmail:2.1.3") == "2\n"
    assert layer_calls(tmp_path, "mail") == once(
        "Transport.send Transport.connect Transport.sendMessage Store.connect Folder.open"
    )
    assert event_ids(tmp_path, "mail") == pairs("ad00 ad02 ad0e ad80 ad84")


def test_javax_servlets_in_tomcat_9(tmp_path):
    tomcat = maven_jars("--with-dependencies", "org.apache.tomcat.embed:tomcat-embed-core:9.0.108")
    visit_site(tmp_path, with_javax(PROGRAMS / "webapp", tmp_path / "src"), tomcat)
    check_site_counts(tmp_path)
