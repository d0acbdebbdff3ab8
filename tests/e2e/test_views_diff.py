"""prftrace diff."""

import shutil

from recordings import FETCH, LINE, PAUSE, REQUEST, overflowing, record, requests


def few():
    return record("pause", 1, 100)


def many():
    return record("pause", 400, 120)


def diff(before, after, *arguments, status=0):
    return after.prftrace("diff", before.folder / "prf-trace", "prf-trace", *arguments, status=status)


def changes(before, after, *arguments, status=0):
    document = after.json("diff", before.folder / "prf-trace", "prf-trace", *arguments, status=status)
    return {row["method"]: row for row in document["methods"]}


def test_the_largest_change_comes_first_with_its_sign():
    old, new = few().methods()[FETCH]["total_ns"], many().methods()[FETCH]["total_ns"]
    rows = changes(few(), many())
    assert set(list(rows)[:2]) == {PAUSE, FETCH}
    assert (rows[FETCH]["before_ns"], rows[FETCH]["after_ns"], rows[FETCH]["change_ns"]) == (
        old,
        new,
        new - old,
    )
    assert changes(many(), few())[FETCH]["change_ns"] == old - new
    assert diff(many(), few(), "--by", "calls", "-n", "1").stdout.split()[-7:] == [
        "120",
        "100",
        "-20",
        "-16.7%",
        "120",
        "100",
        LINE,
    ]


def test_a_limit_fails_on_a_regression_only():
    limit = ("--method", "fetch", "--fail-over", "50%")
    assert "grew by more than 50% in 1 of 1 methods" in diff(few(), many(), *limit, status=1).stderr
    assert changes(few(), many(), *limit, status=1)[FETCH]["status"] == "regression"
    assert "is within 50%" in diff(many(), few(), *limit).stderr
    assert "is within 50%" in diff(few(), many(), *limit, "--noise", "1min").stderr


def test_both_sides_of_the_limit():
    assert "within" in diff(few(), many(), "--by", "calls", "--fail-over", "20").stderr
    rows = changes(few(), many(), "--by", "calls", "--fail-over", "19.9", status=1)
    assert [method for method, row in rows.items() if row["status"]] == [LINE]


def test_a_failed_limit_still_writes_its_file(tmp_path):
    diff(few(), many(), "--by", "calls", "--fail-over", "0", "-o", tmp_path / "out", status=1)
    assert "regression" in (tmp_path / "out").read_text()


def test_methods_that_came_and_went():
    rows = changes(few(), requests())
    assert (rows[REQUEST]["status"], rows[REQUEST]["before_ns"]) == ("new", None)
    assert (rows[PAUSE]["status"], rows[PAUSE]["after_ns"]) == ("gone", None)


def test_a_limit_that_cannot_be_checked_does_not_pass(tmp_path):
    generous = ("--by", "calls", "--fail-over", "1000000")
    assert "cannot check the limit" in diff(few(), many(), *generous, "--thread", "nobody", status=1).stderr
    assert (
        "were dropped; raise prf.size"
        in diff(few(), overflowing(), *generous, "--thread", "main", status=1).stderr
    )
    assert "within" in diff(few(), overflowing(), *generous).stderr
    assert "-Dprf.cpu=true" in diff(few(), requests(), "--by", "cpu", status=1).stderr
    assert "same run" in diff(few(), few(), *generous, status=2).stderr

    (original,) = overflowing().folder.glob("prf-trace/*/trace.prf")
    cut = shutil.copy(original, tmp_path)
    with open(cut, "r+b") as file:
        file.truncate(original.stat().st_size - 8192)
    assert (
        "a trace is damaged" in overflowing().prftrace("diff", cut, "prf-trace", *generous, status=1).stderr
    )
