"""A segmented scan whose operator is not commutative, and a compaction, in Thrust and in CUDA."""

from array import array
from collections.abc import Callable, Sequence
from random import Random

from threadlab.course.rubric import Assignment, Case, Part, Rule, Value, Values, Variant

Step = Callable[[int, int], int]
STEPS: dict[str, Step] = {
    "queue": lambda r, x: r + x if r + x > 0 else 0,
    "peak": lambda r, x: x if x >= r else r - 1,
    "streak": lambda r, x: r + x if x > 0 else 0,
    "alternate": lambda r, x: x - r,
}


def in_order(variant: Variant, items: Sequence[int]) -> Sequence[int]:
    """From the order of the indices to that of the walk, or back."""
    return items if variant["direction"] == "forward" else items[::-1]


def walk(step: Step, values: Sequence[int], fresh: Sequence[int]) -> list[int]:
    r = 0
    return [r := step(0 if again else r, x) for x, again in zip(values, fresh, strict=True)]


def entries(variant: Variant, flag: Sequence[int]) -> list[int]:
    """For each step of the walk, whether it enters a segment."""
    return [1, *in_order(variant, flag[1:])][: len(flag)]


def scanned(variant: Variant, x: Sequence[int], flag: Sequence[int]) -> Sequence[int]:
    step = STEPS[variant["operator"]]
    return in_order(variant, walk(step, in_order(variant, x), entries(variant, flag)))


def join_case(variant: Variant, values: Sequence[int], fresh: Sequence[int], group: int) -> Case:
    """call.h puts `group` values first in each join, or as many as it can."""
    step, n = STEPS[variant["operator"]], len(values)
    how = "one by one" if group >= n else "from the right" if group == 1 else f"in {group}s"
    name = f"effect.h alone: r after each of {n} values, joined {how}"
    guess = (
        "Does `result` of one value's effect follow your rule? Does `join` apply `first` first?"
        if group >= n
        else "Your `join` works one value at a time, but a parallel scan groups them otherwise. "
        "Either stretch may be long, and may have a fresh value anywhere in it."
    )
    mistakes: dict[str, Values] = {
        "r never goes back to 0: `fresh` is ignored.": {
            "r": array("i", walk(step, values, [0] * n))
        },
        guess: {},
    }
    inputs: Values = {"values": array("i", values), "fresh": array("B", fresh), "group": group}
    return Case(
        name, inputs, {"r": array("i", walk(step, values, fresh))}, mistakes=lambda: mistakes
    )


def scan_mistakes(variant: Variant, x: Sequence[int], flag: Sequence[int]) -> dict[str, Values]:
    step, n = STEPS[variant["operator"]], len(x)
    values, fresh = in_order(variant, x), entries(variant, flag)
    right = walk(step, values, fresh)
    other = {**variant, "direction": "backward" if variant["direction"] == "forward" else "forward"}
    found = {
        "That is the walk in the other direction.": in_order(variant, scanned(other, x, flag)),
        "The results are in reverse order: step k belongs at index n - 1 - k.": right[::-1],
        "r never goes back to 0: the segments are ignored.": walk(step, values, [0] * n),
        "r goes back to 0 one step late. At which index does the walk enter a segment?": walk(
            step, values, in_order(variant, flag)
        ),
        "Each y[i] is r before x[i]: the scan must be inclusive.": [0, *right[:-1]],
        "All have the first step's result: give `join` the earlier stretch first.": right[:1] * n,
    }
    added = "That is a running total, as in the lesson. Scan the effects, with your `join`."
    found[added] = walk(int.__add__, values, fresh)
    found[f"{added} Mind the segments too."] = walk(int.__add__, values, [0] * n)
    return {text: {"y": array("i", in_order(variant, y))} for text, y in found.items()}


def block_mistakes(variant: Variant, x: Sequence[int], flag: Sequence[int]) -> dict[str, Values]:
    """For the long cases, which an answer reaches only when its formula is right."""
    found: dict[str, Values] = {}
    for size in (32, 64, 128, 256, 512, 1024):
        fresh = [again or k % size == 0 for k, again in enumerate(entries(variant, flag))]
        y = in_order(variant, walk(STEPS[variant["operator"]], in_order(variant, x), fresh))
        diagnosis = f"Each block of {size} starts from 0: join the blocks before it to its items."
        found[diagnosis] = {"y": array("i", y)}
    return found | {
        "Shorter inputs pass. Does an item get the effect of all the blocks before its own, as the "
        "first argument of `join`?": {}
    }


def series(variant: Variant, x: Sequence[int], starts: Sequence[int]) -> Values:
    """`starts` has the lowest index of each segment."""
    n = len(x)
    inputs: dict[str, Value] = {"x": array("i", x)}
    if variant["segments"] == "rows":
        return inputs | {"length": starts[1] if len(starts) > 1 else n + 1}
    marks = array("B" if variant["segments"] == "flags" else "i")
    for count, (start, end) in enumerate(zip(starts, [*starts[1:], n], strict=False)):
        first, rest = (1, 0) if variant["segments"] == "flags" else ((7, 2, 7, 4)[count % 4],) * 2
        marks += array(marks.typecode, [first]) + array(marks.typecode, [rest]) * (end - start - 1)
    return inputs | {"flag" if variant["segments"] == "flags" else "key": marks}


def scan_case(name: str, variant: Variant, x: Sequence[int], starts: Sequence[int]) -> Case:
    flag = [0] * len(x)
    for start in starts:
        flag[start] = 1
    return Case(
        f"scan of {name}",
        series(variant, x, starts),
        {"y": array("i", scanned(variant, x, flag))},
        edge=not x,
        mistakes=lambda: (block_mistakes if len(x) > 32 else scan_mistakes)(variant, x, flag),
    )


def irregular(variant: Variant, rng: Random, n: int, length: int) -> Case:
    """Calm stretches and rare large values let r remember what lies many blocks back."""
    x: list[int] = []
    while len(x) < n:
        calm = rng.choices(range(1, 100), k=rng.randrange(length // 2, 2 * length))
        x += [*rng.choices(range(-99, 100), k=length // 4 + 3), 3 * length, *calm]
    starts = list(range(0, n, length))
    if variant["segments"] != "rows":
        starts = [0, *sorted(rng.sample(range(1, n), len(starts) - 1))]
    name = f"{n:,} irregular values in {len(starts)} segment{'s' * (len(starts) > 1)}"
    return scan_case(name, variant, in_order(variant, x[:n]), starts)


def one_long_segment(variant: Variant, rng: Random, n: int) -> Case:
    """A closed form: one large value, and then equal small ones."""
    large, small = rng.randrange(2 * n, 3 * n), rng.randrange(2, 100)
    if variant["operator"] == "alternate":
        y = (array("i", [large, small - large]) * n)[:n]
    else:
        slope = -1 if variant["operator"] == "peak" else small
        y = array("i", range(large, large + n * slope, slope))
    x = in_order(variant, array("i", [large]) + array("i", [small]) * (n - 1))
    name, expected = f"scan of {n:,} values in one segment", array("i", in_order(variant, y))
    guess = "Shorter inputs pass. Are the blocks' totals too many for one block to scan?"
    return Case(name, series(variant, x, [0]), {"y": expected}, mistakes=lambda: {guess: {}})


def listed(indices: Sequence[int], n: int) -> Values:
    return {
        "kept": array("i", indices) + array("i", [-1]) * (n - len(indices)),
        "count": len(indices),
    }


def compact_case(name: str, variant: Variant, y: Sequence[int], limit: int) -> Case:
    n, order = len(y), in_order(variant, range(len(y)))
    kept = [i for i in order if y[i] > limit]

    def mistakes() -> dict[str, Values]:
        found = {
            "Those are the values. List their indices.": [y[i] for i in kept],
            "The indices are right, but against the order of the walk.": kept[::-1],
            "Those are the steps of the walk. List the indices.": [n - 1 - i for i in kept],
            "You keep values equal to the limit too.": [i for i in order if y[i] >= limit],
        }
        return {diagnosis: listed(indices, n) for diagnosis, indices in found.items()} | {
            "The count leaves out the last step.": {"count": len(kept) - 1},
            "An index's place is the number kept at all the earlier steps, in every block.": {},
        }

    inputs: Values = {"y": array("i", y), "limit": limit, "kept": array("i", [-1]) * n}
    return Case(f"compact of {name}", inputs, listed(kept, n), edge=not y, mistakes=mistakes)


def scattered(variant: Variant, rng: Random, n: int) -> Case:
    y = array("b", rng.randbytes(n))
    return compact_case(f"{n:,} irregular values", variant, y, rng.randrange(-60, 60))


EXAMPLE, EXAMPLE_LIMIT = [4, 1, -7, 3, 6, 2, -1, 5], 3


def example_starts(variant: Variant) -> list[int]:
    return [0, 5] if variant["segments"] == "rows" else [0, 5, 7]


def cases(variant: Variant, rng: Random) -> list[Case]:
    values, fresh = [5, 2, -9, 4, 3, -2, 6, 1], [1, 0, 0, 0, 0, 1, 0, 0]
    more = rng.choices(range(-9, 12), k=60), [k % 23 == 0 for k in range(60)]
    return [
        *(join_case(variant, values, fresh, group) for group in (8, 1)),
        *(join_case(variant, *more, group) for group in (60, 1, 4)),
        scan_case("no values", variant, [], []),
        scan_case("one value", variant, [7], [0]),
        scan_case("the statement's example", variant, EXAMPLE, example_starts(variant)),
        scan_case("segments of one value", variant, [3, -4, 5, 2], range(4)),
        compact_case("no values", variant, [], 0),
        compact_case("eight values", variant, [9, 3, 8, 7, 0, -4, 2, 6], 3),
        compact_case("nothing above the limit", variant, [1, -2, 3], 5),
        compact_case("everything above the limit", variant, [1, -2, 3], -5),
        *(irregular(variant, rng, n, length) for n, length in SHAPES),
        *(scattered(variant, rng, n) for n in (33, 256, 1025, 4099)),
        one_long_segment(variant, rng, 2**18 + 7),
        scattered(variant, rng, 70_001),
    ]


SHAPES = [(33, 7), (255, 32), (257, 300), (1025, 1100), (2048, 256), (4099, 37), (20_011, 4500)]


def example(variant: Variant) -> str:
    case = scan_case("", variant, EXAMPLE, example_starts(variant))
    rows = {"i": array("i", range(len(EXAMPLE))), **case.inputs, **case.expected}
    lines = [
        f"    {name:<6}" + "".join(f"{a:>4}" for a in (row if isinstance(row, array) else [row]))
        for name, row in rows.items()
    ]
    y = scanned(variant, EXAMPLE, [i in example_starts(variant) for i in range(len(EXAMPLE))])
    kept = [i for i in in_order(variant, range(len(y))) if y[i] > EXAMPLE_LIMIT]
    last = f"With a limit of {EXAMPLE_LIMIT}, `compact` then lists {kept} and returns {len(kept)}."
    return "\n".join(["`scan` gives the last row from the others.", "", *lines, "", last])


# Without a GPU, Thrust's scans are serial, so no clock can tell them from a loop. The source must.
BY_THRUST = [
    Rule(r"\b(for|while|goto)\b", "Serial: write no loop, and leave the work to Thrust."),
    Rule(
        r"\b(omp|host_vector|thrust::(host|seq))\b"
        r"|\bstd::\w*(scan|partial_sum|accumulate|for_each|transform|copy|remove|generate)",
        "Serial: use Thrust's algorithms on the device, with thrust::device.",
    ),
    Rule(r"clusive_scan", "Serial: the walk must be one of Thrust's scans.", required=True),
    Rule(r"\bjoin\b", "Scan with your `join`: a GPU groups the values otherwise.", required=True),
]
THRUST_HEADERS = [
    *("copy", "device_vector", "execution_policy", "scan", "transform"),
    *(f"iterator/{kind}_iterator" for kind in ("counting", "reverse", "transform")),
]
ON_HOST = ["values", "fresh", "r"]
TIMEOUT = {"timeout": "If each item walks back through its segment, the work grows as n squared."}

ASSIGNMENT = Assignment(
    title="Scan and compaction",
    axes={
        "direction": ["forward", "backward"],
        "operator": list(STEPS),
        "segments": ["flags", "keys", "rows"],
    },
    parts=[
        Part(
            "thrust",
            "thrust",
            files=["scan_thrust.cu", "effect.h"],
            marks={"right": 25, "legal": 5, "parallel": 10},
            cases=cases,
            rules=BY_THRUST,
            on_host=ON_HOST,
            precompiled=[f"thrust/{name}.h" for name in THRUST_HEADERS],
            advice=TIMEOUT,
        ),
        Part(
            "cuda",
            "cuda",
            files=["scan_cuda.cu", "effect.h"],
            marks={"right": 30, "legal": 5, "race_free": 10, "parallel": 15},
            cases=cases,
            race_cases=lambda variant, rng: [
                irregular(variant, rng, 2051, 700),
                scattered(variant, rng, 1031),
            ],
            parallel_case=lambda variant, rng: [
                irregular(variant, rng, 4099, 4099),
                scattered(variant, rng, 4099),
            ],
            least_busy=12,  # one thread that scans for its block gives 9, and a tree 24
            banned={r"atomic\w*": "on a GPU it gives places out in any order, so use a scan"},
            on_host=ON_HOST,
            advice=TIMEOUT,
        ),
    ],
    given=["series.h"],
    example=example,
)
