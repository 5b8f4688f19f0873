"""Under a race and memory checker, sound rows are clean and racy `bug` rows are reported."""

import re
import shlex
import shutil

import pytest

from runner import built, param, parse, run_once
from threadlab import lessons

CHECKED = [lesson for lesson in lessons.every_lesson("CHECK=1") if lesson.kind != "thrust"]
ON_GPU = [lesson for lesson in lessons.every_lesson() if lesson.source.suffix == ".cu"]


def sound_rows(lesson, args, env):
    """The lesson's `step` rows, but for those that the data file excuses."""
    rows = parse(run_once(lesson, (*args, "--json"), tuple((env or {}).items()), ()))["rows"]
    excused = lesson.data["checker"].get("excused", {})
    names = [row["name"] for row in rows if row["role"] == "step" and row["name"] not in excused]
    return ",".join(dict.fromkeys(names))


@pytest.mark.parametrize("lesson", [param(lesson, full=True) for lesson in CHECKED])
def test_step_rows_are_clean(lesson):
    settings = lesson.data["checker"]
    args, env = shlex.split(settings["args"]), settings.get("env")
    done = built(lesson).run([*args, "--only", sound_rows(lesson, args, env), "--json"], env)
    assert done.returncode == 0, done.stderr
    assert parse(done)["status"] == "ok"


@pytest.mark.parametrize(
    ("lesson", "row"),
    [
        param(lesson, row, label=row, full=True)
        for lesson in CHECKED
        for row in lesson.data.get("checker", {}).get("reported", [])
    ],
)
def test_bug_row_is_reported(lesson, row):
    settings = lesson.data["checker"]
    args = [*shlex.split(settings["args"]), "--only", row, "--json"]
    done = built(lesson).run(args, settings.get("env"))
    if done.returncode == 77:
        parse(done)
    assert done.returncode == 66, done.stdout + done.stderr
    assert re.search(r"\.(c|cu|h|cuh):\d+", done.stderr), "the report names no line"


@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
@pytest.mark.parametrize("lesson", [param(lesson, full=True) for lesson in ON_GPU])
def test_compute_sanitizer_is_clean(lesson, tool):
    if lesson.kind != "gpu" or not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer needs a real GPU")
    settings = lesson.data["checker"]
    args = [*shlex.split(settings.get("gpu_args", settings["args"])), "--reps", "1"]
    wrapper = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "66"]
    done = lesson.run([*args, "--only", sound_rows(lesson, args, None)], wrapper=wrapper)
    if "not supported by the selected tool" in done.stdout and "(0 errors" in done.stdout:
        pytest.skip(f"{lesson.id}: {tool} does not support a feature that it uses")
    assert done.returncode == 0, done.stdout + done.stderr
