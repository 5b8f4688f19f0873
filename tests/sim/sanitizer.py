"""Runs compute-sanitizer over the corpus in faults/, and prints what it finds. It needs a GPU.

usage: python3 tests/sim/sanitizer.py [NAME...]
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from programs import CORRECT, FAULTY, marks, setting

# The tool that comes nearest to each kind of fault. All other kinds go to memcheck.
TOOLS = {
    "shared memory race": "racecheck",
    "global memory race": "racecheck",
    "uninitialised read": "initcheck",
    "divergent barrier": "synccheck",
}


# Without padding, memcheck misses an access that lands in the next allocation.
OPTIONS = {"memcheck": ["--padding", "512"]}


def verdict(source, kind):
    if setting(source, "Hangs"):
        return "not run: it could hang the GPU"
    shares = kind == "correct" and "__shared__" in source.read_text()
    tool = "racecheck" if shares else TOOLS.get(kind, "memcheck")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, source.stem)
        nvcc = ["nvcc", "-arch=native", "-lineinfo", *setting(source, "Flags"), source]
        if subprocess.run([*nvcc, "-o", program], capture_output=True).returncode:
            return "nvcc refuses it"
        # Unlike subprocess's own limit, this one also ends the program under the tool.
        command = ["timeout", "60", "compute-sanitizer", "--tool", tool, *OPTIONS.get(tool, [])]
        done = subprocess.run([*command, program], capture_output=True, text=True)
    if done.returncode == 124:
        return f"{tool}: not finished after 60 s"
    if "didn't terminate successfully" in done.stdout and " at " not in done.stdout:
        return f"{tool}: it crashes, and no line is named"
    if re.search(r"SUMMARY: [1-9]", done.stdout):
        return f"{tool}: reported"
    return f"{tool}: exit status {done.returncode}" if done.returncode else f"{tool}: silent"


def line(source):
    kind = next(iter(marks(source, "error").values()), "correct")
    return f"| {source.stem} | {kind} | {verdict(source, kind)} |"


def main():
    sources = [s for s in FAULTY + CORRECT if s.stem in sys.argv[1:] or not sys.argv[1:]]
    print("| Program | Fault | compute-sanitizer |\n|---|---|---|")
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for job in as_completed([pool.submit(line, source) for source in sources]):
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
