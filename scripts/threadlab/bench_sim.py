"""The simulator's speed, and what its checker costs, beside their targets."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [Path(__file__).with_suffix(suffix) for suffix in (".cu", ".c")]


class Cost(NamedTuple):
    seconds: float
    memory: int  # the peak, in the system's own unit


def build(program: Path, *words: str | Path) -> float:
    """Returns how long it took."""
    start = time.perf_counter()
    simcc = ["sh", str(ROOT / "scripts" / "simcc")]
    subprocess.run([*simcc, *map(str, words), "-o", str(program)], check=True)
    return time.perf_counter() - start


def measure(program: Path, job: str, n: int, cores: int = 1) -> Cost:
    env = {**os.environ, "SIM_THREADS": str(cores)}
    done = subprocess.run([str(program), job, str(n)], env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"the simulator's benchmark `{job} {n}` failed\n{done.stderr}")
    seconds, memory = done.stdout.split()
    return Cost(float(seconds), int(memory))


def row(what: str, figure: float, unit: str, at_most: float | None, detail: str = "") -> str:
    target = f"{at_most:g}{' missed' if figure > at_most else ''}" if at_most else ""
    return f"| {what} | {figure:.3g} {unit} | {target} | {detail} |"


def times(ours: Cost, other: Cost) -> str:
    return f"{ours.seconds * 1e3:.0f} ms against {other.seconds * 1e3:.0f} ms"


def plain_rows(plain: Path) -> list[str]:
    cores = os.cpu_count() or 1
    add, loop = measure(plain, "add", 1 << 24), measure(plain, "loop", 528)
    tiled, spread = measure(plain, "tiled", 528), measure(plain, "tiled", 528, cores)
    lesson = ROOT / "cuda" / "vector_add.cu"
    builds = statistics.median(build(plain.with_name("lesson"), lesson) for _ in range(3))
    slowdown, speedup = tiled.seconds / loop.seconds, tiled.seconds / spread.seconds
    return [
        row("Vector add of 2^24", add.seconds * 1e9 / (1 << 24), "ns a thread", 5),
        row("Tiled product, n = 528", slowdown, "times a triple loop", 2.5, times(tiled, loop)),
        row(f"The same on {cores} cores", speedup, "times as fast", None, times(spread, tiled)),
        row("Building cuda/vector_add", builds, "s", 1),
    ]


def checked_rows(plain: Path, checked: Path) -> list[str]:
    small, large = 256, 560
    work = round((large / small) ** 3, 1)
    before = measure(plain, "tiled", small)
    after, more = measure(checked, "tiled", small), measure(checked, "tiled", large)
    what, grown = f"Checked tiled product, n = {small}", f"The same at {work} times the work"
    slowdown, growth = after.seconds / before.seconds, more.seconds / after.seconds
    return [
        row(what, slowdown, "times the time", 30, times(after, before)),
        row(what, after.memory / before.memory, "times the memory", 10),
        row(grown, growth, "times the time", work, times(more, after)),
        row(grown, more.memory / after.memory, "times the memory", work),
    ]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        plain, checked = Path(folder, "plain"), Path(folder, "checked")
        build(plain, *SOURCES)
        build(checked, "--check", *SOURCES)
        print("| The simulator, on one core | Figure | At most | Medians |\n|---|---|---|---|")
        print("\n".join([*plain_rows(plain), *checked_rows(plain, checked)]))
    return 0


if __name__ == "__main__":
    sys.exit(main())
