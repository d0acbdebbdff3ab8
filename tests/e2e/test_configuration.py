"""Finding and reading userprf.cfg, and the [UPR] messages."""

import re

import pytest
from harness import instrument, listed, prfinstrument

DATE = r"\[UPR\]<[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}>"
RULES = "com.sample.Test.method(java.lang.String[]),one,true,0xae02,B\ncom.sample.Twin,two,false\n"
SELECTED = {
    "com.sample.Test.method(java.lang.String[])": ("one", "0xae02", "B", 1),
    "com.sample.Twin.Twin()": ("two", "0xae00", "A", 2),
}


@pytest.fixture
def classes(program):
    return program("notes")


def upr_lines(result):
    return [re.sub(DATE, "", line) for line in result.stderr.splitlines() if re.match(DATE, line)]


def test_success_names_the_absolute_path(classes, tmp_path):
    (tmp_path / "userprf.cfg").write_text(RULES)
    result = prfinstrument("--list", classes, cwd=tmp_path)
    assert upr_lines(result) == [f"User Extended PRF started successfully.<file={tmp_path}/userprf.cfg>"]


def test_missing_file(classes, tmp_path):
    result = prfinstrument(classes, "out", "-c", "none.cfg", cwd=tmp_path, status=1)
    assert upr_lines(result) == [f"Setting file not found.<file={tmp_path}/none.cfg>"]
    assert len(result.stderr.splitlines()) == 1


def test_unreadable_file(classes, tmp_path):
    result = prfinstrument(classes, tmp_path / "out", "-c", tmp_path, status=1)
    assert upr_lines(result) == [f"Failed to open setting file.<file={tmp_path}>"]


def test_the_jdks_usrconf_is_the_second_default(classes, tmp_path):
    (tmp_path / "jdk/usrconf").mkdir(parents=True)
    (tmp_path / "jdk/usrconf/userprf.cfg").write_text("com.sample.Twin,jdk,false")
    home = {"JAVA_HOME": str(tmp_path / "jdk")}
    assert "\tjdk\t" in prfinstrument("--list", classes, cwd=tmp_path, env=home).stdout
    (tmp_path / "userprf.cfg").write_text("com.sample.Twin,here,false")
    assert "\there\t" in prfinstrument("--list", classes, cwd=tmp_path, env=home).stdout


@pytest.mark.parametrize("content", [b"", b"# only a comment\n\n"])
def test_no_valid_settings(classes, tmp_path, content):
    result = instrument(classes, tmp_path / "out", content, status=1)
    assert upr_lines(result) == [f"No valid settings in setting file.<file={tmp_path}/userprf.cfg>"]


def test_a_bad_line_is_shown_and_the_rest_apply(classes, tmp_path):
    result = instrument(classes, tmp_path / "out", RULES + "\tp.Ü.m(),ID,yes # note\np.C,ID,true,0xae7f")
    file = f"<file={tmp_path}/userprf.cfg>"
    assert upr_lines(result) == [
        f"Failed to parse setting file.{file}<line=3>",
        f"Event ID is invalid value.{file}<eventID=0xae7f>",
        f"User Extended PRF started successfully.{file}",
    ]
    assert result.stderr.splitlines()[1:3] == [
        "     p.Ü.m(),ID,yes # note",
        "                ^ the subclass flag must be true or false",
    ]
    assert "Traced 2 methods in 2 classes.\nLeft out, as said above: 2 bad lines." in result.stderr


def test_strict_refuses_a_bad_line(classes, tmp_path):
    instrument(classes, tmp_path / "out", RULES + "nonsense", "--strict", status=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "content",
    [
        RULES.replace("\n", "\r\n").encode(),
        RULES.replace("\n", "\r").encode(),
        RULES.encode("utf-8-sig"),
        RULES.rstrip().encode(),
        (RULES + "\n\n  \t\n,,,,\n").encode(),
        RULES.replace(",", " \t, ").replace(".", " . ").replace("[]", " [ ] ").encode(),
        RULES.replace(",", ",\u00a0").encode(),
        RULES.replace("true", "TRUE").replace("false", "False,,").replace("0xae02,B", "0XAE02,b").encode(),
        RULES.encode().replace(b"\n", b' # \x83R\x83\x81 \xff\x00 "a,b"\n'),
    ],
)
def test_files_as_people_save_them(classes, tmp_path, content):
    assert listed(classes, content, tmp_path, "--strict") == SELECTED


@pytest.mark.parametrize(
    "content, cause",
    [
        (RULES.encode("utf-16"), "UTF-16"),
        (RULES.encode("utf-16-be"), "UTF-16"),
        (RULES.encode("utf-16-le"), "UTF-16"),
        (RULES.replace(",", ";").encode(), "not semicolons"),
        (RULES.replace(",", "\t").encode(), "not tabs"),
        (b"target,ID,subclass_flag\n" + RULES.encode(), "heading"),
        (b'"com.sample.Twin",two,false', "quotation marks"),
        ("com.sample.Twin.run（）,two,false".encode(), "full-width sign"),
        ("com.sample.Größe,two,false".encode("latin-1"), "not UTF-8"),
        (b"com.sample.Twin#Twin(),two,false", "# starts a comment"),
        (b"com.sample.Twin,two,false #" + b"x" * 2022, "2,048"),
    ],
)
def test_other_files_get_the_cause(classes, tmp_path, content, cause):
    assert cause in instrument(classes, tmp_path / "out", content, "--strict", status=1).stderr


def test_a_line_cannot_steer_the_terminal(classes, tmp_path):
    result = instrument(classes, tmp_path / "out", "p.\x1b[2JC,ID,true", status=1)
    assert "\x1b" not in result.stderr and "\\u001b" in result.stderr
