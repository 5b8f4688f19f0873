"""Holds the profiler's predictions against a real GPU's times.

  validate.py measure GPU [SET]...   on that GPU: times the sets, into validation/GPU.measured.json
  validate.py predict GPU [SET]...   with no GPU: predicts them, into validation/GPU.predicted.json
  validate.py score                  prints the errors of what those files hold
  validate.py plot FILE              draws predicted against measured

A set is a file in validation/, or a ladder of cuda/. With --programs DIR, `measure` keeps its
programs there, and `build` makes them without running them.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from simulator.profile import building, real_gpu  # noqa: E402
from simulator.profile.model import gpu as gpus  # noqa: E402
from simulator.profile.results import Profile  # noqa: E402
from simulator.profile.session import Session  # noqa: E402

FOLDER = Path(__file__).with_name("validation")
KERNEL_SETS = sorted(path.stem for path in FOLDER.glob("*.cu"))
UNSEEN = "held_out_10"  # each of the others has led to a change of the model
LADDERS = {
    "transpose": "--rows 4096 --cols 8192",
    "reduce": "--n 2^26",
    "scan": "--n 2^26",
    "histogram": "--n 2^26",
    "softmax": "--rows 4096",
    "row_sort": "--rows 8000",
    "matmul": "--n 2048",
    "tensor_cores": "--n 2048",
    "compact": "--n 2^24",
    "layernorm": "--rows 16384",
    "attention": "--heads 16 --n 1024",
    "stencil": "--nx 256 --ny 256 --nz 256 --steps 4",
    "merge": "--na 2^22 --nb 2^22",
    "radix_sort": "--n 2^22",
    "bfs": "--n 2^19",
    "wavefront": "--m 4000 --n 4096",
    "sparse": "--nx 750 --ny 500 --only by_thread,by_warp",
}
# In the other ladders, what a kernel does depends on what an earlier one has written.
SAMPLED = (*KERNEL_SETS, "transpose", "matmul", "tensor_cores", "attention")
GPUS = ("h100", "h200")
# A lesson times one launch between two events, which adds some microseconds. This run shows them,
# but only for ladders that were measured along with it: they differ from one machine to the next.
CLOCK, CLOCK_ARGUMENTS = "vector_add", "--n 1 --only one_each"
APART = 1.2  # two kernels that do one job must be in the right order if they differ by so much


def words_for(name):
    if name in KERNEL_SETS:
        return ["-std=c++17", str(FOLDER / f"{name}.cu")]
    source = ROOT / "cuda" / f"{name}.cu"
    source = source if source.exists() else ROOT / "cuda" / name / "main.cu"
    return ["-std=c++17", "-DHAVE_PTX", "-DHAVE_PROFILER", str(source)]


def times_in(name, printed):
    if name in KERNEL_SETS:
        return {case: float(seconds) for case, seconds in map(str.split, printed.splitlines())}
    times = {}
    for row in json.loads(printed)["rows"]:
        seconds = row.get("seconds") or row.get("predicted_seconds")
        if row["role"] == "step" and row["name"] != "cpu" and seconds:
            params = row.get("params", {})
            job = ",".join([name, *(f"{key}={value}" for key, value in params.items())])
            times[f"{job}/{row['name']}"] = float(f"{seconds:.4g}")
    return times


def build_for_gpu(name, folder):
    program = Path(folder, name)
    if not program.exists():
        real_gpu.build(real_gpu.Card("GPU", 90), words_for(name), str(program))
    return program


def measure(name, folder):
    sizes = LADDERS.get(name, CLOCK_ARGUMENTS).split()
    arguments = [] if name in KERNEL_SETS else [*sizes, "--reps", "7", "--json"]
    command = [build_for_gpu(name, folder), *arguments]
    return times_in(name, subprocess.check_output(command, text=True, timeout=60))


def predict(name, gpu, folder, only=""):
    tools, program = building.find_tools(), f"{folder}/{name}"
    assert building.build([*words_for(name), "--record", "--front-end=nvcc"], program) == 0
    arguments = ["1", only] if name in KERNEL_SETS else [*LADDERS[name].split(), "--json"]
    with tempfile.TemporaryFile("w+") as printed:
        session = Session(Profile(gpus.load(gpu), sample_only=name in SAMPLED), tools)
        assert session.run([program, *arguments], stdout=printed.fileno()) == 0
        printed.seek(0)
        return times_in(name, printed.read())


def stored(gpu, kind):
    path = FOLDER / f"{gpu}.{kind}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def store(gpu, kind, name, times):
    data = stored(gpu, kind) | {name: times}
    (FOLDER / f"{gpu}.{kind}.json").write_text(json.dumps(data, indent=1) + "\n")


def group_of(name):
    return "ladders" if name in LADDERS else name if name == UNSEEN else "development"


def results(gpu):
    """By group: (case, measured, predicted)."""
    groups, measured, predicted = {}, stored(gpu, "measured"), stored(gpu, "predicted")
    empty = gpus.load(gpu).launch["empty"]
    (one_item,) = measured[CLOCK].values() if CLOCK in measured else [empty]
    for name, times in measured.items():
        events = one_item - empty if name in LADDERS else 0
        for case in sorted(times.keys() & predicted.get(name, {}).keys()):
            found = (case, times[case] - events, predicted[name][case])
            groups.setdefault(group_of(name), []).append(found)
    return groups


def factor(measured, predicted):
    return max(measured / predicted, predicted / measured)


def pairs(cases):
    """Of one job, and far enough apart: (faster, slower, whether the prediction agrees)."""
    return [
        (a[0], b[0], a[2] < b[2])
        for a, b in itertools.permutations(cases, 2)
        if a[0].split("/")[0] == b[0].split("/")[0] and a[1] * APART <= b[1]
    ]


def mean_error(cases):
    return fmean(abs(predicted / measured - 1) for _, measured, predicted in cases)


def score():
    for gpu in GPUS:
        for group, cases in results(gpu).items():
            ordered = pairs(cases)
            print(
                f"{gpu} {group}: {len(cases)} kernels, mean error {mean_error(cases):.1%}, "
                f"worst factor {max(factor(*case[1:]) for case in cases):.2f}, "
                f"{sum(right for *_, right in ordered)} of {len(ordered)} pairs in order"
            )
            for case, measured, predicted in cases:
                if factor(measured, predicted) > 1.3:
                    print(f"    {case}: {predicted * 1e6:.1f} for {measured * 1e6:.1f} µs")
            for faster, slower, right in ordered:
                if not right:
                    print(f"    {faster} is faster than {slower}")


def plot(path):
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(10, 5), sharey=True, layout="constrained")
    ends = [1, 1e5]
    for gpu, panel in zip(GPUS, panels, strict=True):
        band = [[end / 1.6 for end in ends], [end * 1.6 for end in ends]]
        panel.fill_between(ends, *band, color="0.92", label="within a factor of 1.6")
        panel.plot(ends, ends, color="0.6", linewidth=0.8)
        for (group, cases), marker in zip(sorted(results(gpu).items()), ".^s", strict=False):
            measured, predicted = ([case[k] * 1e6 for case in cases] for k in (1, 2))
            label = f"{group.replace('_', ' ')}: mean error {mean_error(cases):.0%}"
            panel.scatter(measured, predicted, s=18, marker=marker, alpha=0.75, label=label)
        panel.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title=gpus.load(gpu).name)
        panel.set_xlabel("Measured, µs")
        panel.legend(loc="upper left", fontsize=9, frameon=False)
    panels[0].set_ylabel("Predicted, µs")
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["measure", "predict", "build", "score", "plot"])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--programs")
    asked = parser.parse_args()
    if asked.action in ("score", "plot"):
        return score() if asked.action == "score" else plot(*asked.words)
    gpu, *names = asked.words
    names = names or [*KERNEL_SETS, *LADDERS, *[CLOCK] * (asked.action != "predict")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.programs or scratch
        if asked.action != "predict":
            with ThreadPoolExecutor() as pool:
                list(pool.map(build_for_gpu, names, itertools.repeat(folder)))
        for name in names:
            if asked.action == "measure":
                store(gpu, "measured", name, measure(name, folder))
            if asked.action == "predict":
                store(gpu, "predicted", name, predict(name, gpu, folder))


if __name__ == "__main__":
    main()
