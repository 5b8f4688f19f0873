"""Every lesson against the cases in its data file, and against the command-line contract."""

import pytest

from runner import assert_contract, built, cases, own_lines, param, parse, run_case
from threadlab import lessons

LESSONS = lessons.every_lesson()
EACH = [param(lesson) for lesson in LESSONS]


def describe(case):
    env = [f"{name}={value}" for name, value in case.get("env", {}).items()]
    return " ".join([*env, case.get("wrapper", ""), case["args"]]).strip()


@pytest.mark.parametrize(
    ("lesson", "case"),
    [
        param(lesson, case, label=describe(case), full=case.get("tier") == "full")
        for lesson in LESSONS
        for case in cases(lesson)
    ],
)
def test_case(lesson, case):
    run_case(lesson, case)


@pytest.mark.parametrize("lesson", EACH)
def test_every_row_runs_here(lesson):
    """A case passes on the rows that ran, so the others are reported here."""
    result = run_case(lesson, next(cases(lesson)))
    skipped = {row["name"]: row["reason"] for row in result["rows"] if row["status"] == "skipped"}
    if skipped:
        pytest.skip(f"{lesson.id}: " + " ".join(f"[{n}] {why}" for n, why in skipped.items()))


@pytest.mark.parametrize("lesson", [param(lesson, full=True) for lesson in LESSONS])
def test_default_run(lesson):
    done = built(lesson).run(["--json"])
    result = parse(done)
    assert_contract(lesson, result)
    assert done.returncode == 0, done.stderr
    assert result["notice"].endswith((".", "?"))


@pytest.mark.parametrize("lesson", EACH)
def test_command_line(lesson):
    usage = built(lesson).run(["--help"])
    if usage.returncode == 77:
        pytest.skip(usage.stdout.strip())
    assert usage.returncode == 0
    assert all(option in usage.stdout for option in ("--json", "--only", "--reps"))
    for args in (["--no-such-option"], ["--reps", "0"], ["--reps"]):
        done = lesson.run(args)
        assert (done.returncode, done.stdout) == (2, "")
        assert args[0] in done.stderr and len(own_lines(done.stderr)) == 1


@pytest.mark.parametrize("lesson", EACH)
def test_lesson_is_complete(lesson):
    header = lesson.source.read_text().split("#include")[0]
    for part in ("// Expect:", "// Try:", "// Build:"):
        assert part in header
    assert any("expect" in case for case in cases(lesson)), "no literal value"
    assert lesson.data.get("mutant"), "no mutant"
    assert f"`{lesson.name}`" in (lesson.directory / "README.md").read_text()
