"""What the OpenMP lessons need of their builds: the race checker, each vector path, offloading."""

import json
import platform
import shlex
import shutil
import subprocess

import pytest

from runner import built, parse
from threadlab import lessons

OPENMP = lessons.ROOT / "openmp"


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def script(name, *args, env=None):
    command = ["sh", lessons.ROOT / "scripts" / name, *args]
    return shlex.split(subprocess.check_output(command, env=env, text=True))


def run(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def test_without_archer_a_checked_lesson_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("ARCHER_DIR", str(tmp_path))
    flags = script("archer-flags", "cc")
    subprocess.check_call(["cc", OPENMP / "race.c", *flags, "-lm", "-o", tmp_path / "race"])
    done = run([tmp_path / "race", "--json"])
    assert done.returncode == 77
    assert "libomp-dev" in json.loads(done.stdout)["reason"]


@pytest.mark.full
def test_a_race_needs_no_environment_and_keeps_its_json():
    program = built(lessons.find("openmp/race", "CHECK=1")).program
    done = run([program, "--threads", "4", "--json"], env={})
    assert [row["status"] for row in parse(done)["rows"][1:]] == ["ok"] * 3
    assert done.returncode == 66
    assert "race.c:" in done.stderr


@pytest.mark.full
def test_clang_tells_sound_tasks_from_racy_ones():
    need("clang")
    lesson = built(lessons.find("openmp/tasks", "CHECK=1", "CC=clang"))
    for rows, status in (("tasks,depend", 0), ("no_depend", 66)):
        done = lesson.run(["--n", "500", "--threads", "4", "--only", rows, "--json"])
        parse(done)
        assert done.returncode == status, done.stderr


@pytest.mark.full
@pytest.mark.parametrize(
    ("path", "compiler", "runner"),
    [
        ("portable", "cc", ""),
        ("AVX2", "cc -mavx2 -mfma", ""),
        ("AVX-512", "cc -mavx512f", ""),
        ("portable", "aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    ],
)
def test_matmul_on_each_vector_path(path, compiler, runner, tmp_path):
    need(*compiler.split()[:1], *runner.split()[:1])
    if path != "portable" and platform.machine() != "x86_64":
        pytest.skip(f"{path} needs an x86 processor")
    program = tmp_path / "matmul"
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-fopenmp", "-lm", "-o", program]
    subprocess.check_call([*compiler.split(), OPENMP / "matmul/main.c", *flags])
    args = ["--m", "29", "--k", "1031", "--n", "277", "--threads", "3", "--reps", "1"]
    done = run([*runner.split(), program, *args, "--only", "micro_kernel,threads"])
    if done.returncode == -4:
        pytest.skip(f"the {path} path builds, but this processor cannot run it")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Vectors: {path}," in done.stdout
    assert done.stdout.count("wrong = 0 ") == 2


@pytest.mark.full
@pytest.mark.parametrize(("model", "row"), [("openmp", "target"), ("openacc", "openacc")])
def test_offload_runs_on_the_gpu_if_there_is_one(model, row, tmp_path):
    need("gcc")
    flags = script("offload-flags", "gcc", model)
    if "-foffload=nvptx-none" not in flags:
        pytest.skip("gcc has no compiler for the GPU: apt install gcc-offload-nvptx")
    program = tmp_path / "offload"
    subprocess.check_call(["gcc", "-O2", OPENMP / "offload.c", *flags, "-lm", "-o", program])
    done = run([program, "--n", "1025", "--reps", "1", "--only", f"{row},{row}_resident", "--json"])
    rows = parse(done)["rows"]
    assert [r["checks"][1]["value"] for r in rows] == [4195329] * 2
    assert done.returncode == 0
    if script("probe", "arch"):
        assert [r["counts"]["on_device"] for r in rows] == [1, 1]
