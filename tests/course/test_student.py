"""A handout, unpacked and used with nothing of the project in reach."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from course.classroom import course, grade, solution_of

ENV = {"PATH": os.environ["PATH"], "PYTHON": f"{sys.executable} -S", "NVCC": "no-nvcc"}


def make(folder, *words, succeeds=True):
    done = subprocess.run(["make", *words], cwd=folder, env=ENV, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def handout(folder):
    with zipfile.ZipFile(folder / "total/handout.zip") as archive:
        archive.extractall(folder.parent / "my work")
    return folder.parent / "my work"


def test_from_start_to_grade(folder, handout):
    assert "begin with `make start" in make(handout, "check", succeeds=False)
    assert "not in this class" in make(handout, "start", "STUDENT=nobody", succeeds=False)
    assert not (handout / "total.c").exists()
    make(handout, "start", "STUDENT=Student.B@example.edu")
    assert "## Example" in (handout / "STATEMENT.md").read_text()
    report = make(handout, "check", succeeds=False)
    assert "Case: 3 values" in report and "got 0" in report
    assert "hint 2" not in make(handout, "hint")
    assert "hint 2 of 2" in make(handout, "hint")

    course("solve", folder, "total", "sb", handout)
    assert "kept  total.c" in make(handout, "start", "STUDENT=sb")
    assert "is stamped with variant" in make(handout, "start", "STUDENT=sa", succeeds=False)
    assert (handout / "total.c").read_text() == solution_of(folder, "sb")["total.c"]
    assert "10 of 10 marks" in make(handout, "submit")

    (folder / "in/sb").mkdir(parents=True)
    shutil.copy(handout / "submission.zip", folder / "in/sb")
    assert grade(folder, folder / "in")[1]["sb"] == ("graded", "10")


def test_sealed_variants_cannot_be_read(handout):
    texts = [path.read_bytes() for path in (handout / "tools/variants").iterdir()]
    assert len(texts) == 4
    assert not [text for text in texts if b"TODO" in text]


def test_watch_checks_again_on_a_save(folder, handout):
    make(handout, "start", "STUDENT=sa")
    command = [sys.executable, "-B", "-m", "threadlab.course.student", "watch"]
    env = {**ENV, "PYTHONPATH": "tools/scripts"}
    with subprocess.Popen(command, cwd=handout, env=env, stdout=subprocess.PIPE) as watcher:
        try:
            scores = (line for line in watcher.stdout if b"marks here" in line)
            assert next(scores).startswith(b"0 of 10")
            (handout / "new").write_text(solution_of(folder, "sa")["total.c"])
            (handout / "new").replace(handout / "total.c")
            assert next(scores).startswith(b"10 of 10")
        finally:
            watcher.terminate()


@pytest.mark.full
def test_practice_runs_cuda_on_the_simulator_inside(tmp_path):
    course("practice", "reduce", tmp_path / "alone", "--variant", "product-odd-max-last")
    report = make(tmp_path / "alone", "check", "BACKEND=cpu", succeeds=False)
    assert "Case: no values" in report
    assert "product: expected 1, got 0" in report
