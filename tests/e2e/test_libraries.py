"""Real libraries with every method and constructor traced."""

import pytest
from harness import DEBIAN_JARS, EVERYTHING, calls, default_jdk, instrument, make_jar, verify

ROWS = 500
SCRIPT = f"""
CREATE TABLE item(id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(8, 2));
INSERT INTO item SELECT x, 'item ' || x, MOD(x * 37, 101) FROM SYSTEM_RANGE(1, {ROWS});
CREATE INDEX by_price ON item(price);
UPDATE item SET price = price * 2 WHERE MOD(id, 3) = 0;
SELECT MOD(id, 5) AS shelf, COUNT(*), SUM(price), MAX(name) FROM item GROUP BY shelf ORDER BY shelf;
SELECT a.name FROM item a JOIN item b ON a.id = b.price WHERE b.id < 20 ORDER BY b.id;
INSERT INTO item VALUES (1, 'twice', 0);
"""


def test_h2_runs_a_script_as_before(tmp_path):
    (tmp_path / "script.sql").write_text(SCRIPT)
    instrument(DEBIAN_JARS / "h2.jar", tmp_path / "h2.jar", "org.h2.*,H2,false", "--constructors")
    command = "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-script", "script.sql"
    # The counts are then exact, whichever methods get muted.
    options = "-Dprf.adaptive=true", "-cp"
    before, after = (
        default_jdk().java(*options, jar, *command, "-showResults", "-continueOnError", cwd=tmp_path)
        for jar in (DEBIAN_JARS / "h2.jar", "h2.jar")
    )
    assert "Unique index or primary key violation" in before.stdout + before.stderr
    assert (after.stdout, after.stderr) == (before.stdout, before.stderr)
    counts = calls(tmp_path)
    assert counts["org.h2.jdbc.JdbcStatement.execute(java.lang.String)"] == (SCRIPT.count(";"), 1)
    assert counts["org.h2.command.dml.Insert.addRow(org.h2.value.Value[])"] == (ROWS, 0)


@pytest.mark.parametrize(
    "name, least", [("guava", 1900), ("h2", 900), ("commons-lang3", 300), ("org.apache.felix.framework", 250)]
)
def test_every_class_still_verifies(program, tmp_path, jdk, name, least):
    if name == "h2" and jdk.version == 8:
        pytest.skip("Debian compiles H2 for a newer JDK")
    instrument(
        DEBIAN_JARS / f"{name}.jar", tmp_path / "out.jar", EVERYTHING, "--constructors", "--layers", "all"
    )
    linked, changes = verify(jdk, program("verifier"), [(DEBIAN_JARS / f"{name}.jar", tmp_path / "out.jar")])
    assert changes == []
    assert linked >= least


def test_the_verifier_notices_a_broken_class(program, hello, hello_jar, tmp_path):
    broken = {**hello, "app/Main.class": hello["app/Main.class"].replace(b"\xb0\x00\x00", b"\xac\x00\x00")}
    _, changes = verify(
        default_jdk(), program("verifier"), [(hello_jar, make_jar(tmp_path / "out.jar", broken))]
    )
    assert "app.Main: linked -> java.lang.VerifyError" in changes[0]
