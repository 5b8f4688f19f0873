"""Measures grading: `scripts/deps -- python3 tests/course/benchmark.py 30 300 gradescope`.

A number grades a made-up class of that size on `reduce`, from a Canvas zip. Nearly all of its
answers are right, as those take longest. `gradescope` runs each assignment's autograder once.
Every run starts cold. It needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from threadlab.course import ROOT, process, tables
from threadlab.course.folder import Course
from threadlab.course.source import built_in

COURSE = [sys.executable, ROOT / "scripts/course"]


def measure(title, command, top, **env):
    """Memory is sampled ten times a second."""
    (top / "tmp").mkdir()
    env = {**os.environ, "TMPDIR": str(top / "tmp"), **env}
    machine_before, start, own, everything = busy_seconds(), time.monotonic(), 0, 0
    strangers = set(os.listdir("/proc"))
    child = subprocess.Popen(command, cwd=top, env=env, stdout=subprocess.DEVNULL)
    while child.poll() is None:
        group = process.members(child.pid, None, strangers)
        own = max([own, *(member.memory for member in group if member.pid == child.pid)])
        everything = max(everything, sum(member.memory for member in group))
        time.sleep(0.1)
    assert child.returncode == 0
    print(
        f"{title}: {time.monotonic() - start:.0f} s, in which this machine's processors worked "
        f"{busy_seconds() - machine_before:.0f} s; {own >> 20} MB in the grader, "
        f"{everything >> 20} MB in all",
        flush=True,
    )


def busy_seconds():
    """Of the whole machine, as a sandbox's time is not passed up to its parent."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def set_up(top, name, size):
    top.chmod(0o755)
    rows = [[f"Student {i}", str(1000 + i), f"s{i}", "One"] for i in range(size)]
    tables.write(top / "roster.csv", [["Student", "ID", "SIS Login ID", "Section"], *rows])
    for words in (["init", "c", "--roster", "roster.csv"], ["assign", "c", name]):
        subprocess.run([*COURSE, *words], cwd=top, check=True, stdout=subprocess.DEVNULL)
    return Course.open(top / "c").assigned(name)


def grade_class(top, size):
    assigned = set_up(top, "reduce", size)
    with zipfile.ZipFile(top / "canvas.zip", "w") as archive:
        for i in range(size):
            text = assigned.source.solution(assigned.variants[f"s{i}"], assigned.parts)["reduce.cu"]
            text = text.replace("__syncthreads();", "", 1) if i % 10 == 9 else text
            archive.writestr(f"student{i}_{1000 + i}_{i}_reduce.cu", f"{text}// Student {i}\n")
    measure(f"{size} students", [*COURSE, "grade", "c", "reduce", "canvas.zip"], top)
    rows = (top / "c/reduce/grades.csv").read_text().splitlines()[1:]
    print("  scores:", dict(Counter(row.split(",")[3] for row in rows)))


def run_autograder(top, name):
    set_up(top, name, 1)
    for words in (["gradescope", "c", name], ["solve", "c", name, "s0", "submission"]):
        subprocess.run([*COURSE, *words], cwd=top, check=True, stdout=subprocess.DEVNULL)
    with zipfile.ZipFile(top / "c" / name / "autograder.zip") as archive:
        archive.extractall(top / "source")
        archive.extract("run_autograder", top)
    (top / "submission_metadata.json").write_text('{"users": [{"email": "s0@example.edu"}]}')
    thrust = subprocess.run(
        ["sh", ROOT / "scripts/probe", "thrust"], capture_output=True, text=True
    )
    tools = {"NVCC": "no-nvcc", "THRUST_DIR": thrust.stdout.strip("'\n")}  # as on Gradescope
    measure(f"Gradescope, {name}", ["sh", "run_autograder"], top, **tools)
    print("  score:", json.loads((top / "results/results.json").read_text())["score"])


if __name__ == "__main__":
    for word in sys.argv[1:]:
        for name in built_in() if word == "gradescope" else ["reduce"]:
            with tempfile.TemporaryDirectory() as folder:
                if word == "gradescope":
                    run_autograder(Path(folder), name)
                else:
                    grade_class(Path(folder), int(word))
