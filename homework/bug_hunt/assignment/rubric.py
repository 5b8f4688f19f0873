"""Four programs to repair. Each axis chooses one part's program.

Students can read this file. So it says what each program computes, and gives no repair.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from threadlab.course.rubric import Assignment, Case, Kind, Part, Rule, Values, Variant

Size = tuple[int, ...]
PERIOD = 211  # a long input repeats itself, so that its answer is quick to work out here
POISON = 0xA5A5A5A5 - 2**32  # what an output holds until it is written
PRIVATE = "If you have added `private`: such a copy starts with no value."


def repeated(values: Sequence[int], n: int) -> "array[int]":
    return (array("i", values) * (n // len(values) + 1))[:n]


def medians(rng: Random, n: int, width: int) -> Case:
    x = repeated(rng.choices(range(-999, 1000), k=PERIOD), n)
    windows = n - width + 1
    y = [sorted(x[i : i + width])[width // 2] for i in range(min(windows, PERIOD))]
    name = f"n = {n:,}, width = {width}"
    unset: dict[str, Values] = {
        f"Nothing was written. {PRIVATE}": {"y": repeated([POISON], windows)}
    }
    return Case(name, {"x": x, "width": width}, {"y": repeated(y, windows)}, mistakes=lambda: unset)


def flight(a: int) -> list[int]:
    way = [a]
    while a > 1:
        way.append(a := 3 * a + 1 if a % 2 else a // 2)
    return way


def flights(rng: Random, n: int, span: int) -> Case:
    x = repeated(rng.choices(range(1, 10 * n), k=5), n)
    x[rng.randrange(n)] = rng.choice((27, 31) if n < 100 else (113_383, 159_487))  # high flyers
    ways = [(flight(a + k), times) for a, times in Counter(x).items() for k in range(span)]
    steps = sum(times * (len(way) - 1) for way, times in ways)
    highest = max(max(way) for way, _ in ways)
    mistakes: dict[str, Values] = {
        "Nothing reached that result: a private copy is lost when the loop ends.": {"highest": 0},
        "How are the threads' results put together, and with which operator?": {},
    }
    expected = {"steps": steps, "highest": highest}
    return Case(
        f"n = {n:,}, span = {span}", {"x": x, "span": span}, expected, mistakes=lambda: mistakes
    )


def partners(rng: Random, n: int) -> Case:
    x = rng.sample(range(-10 * n, 10 * n), n)
    line, nearest = sorted(range(n), key=x.__getitem__), {}
    for place, i in enumerate(line):
        beside = line[max(place - 1, 0) : place + 2]
        nearest[i] = min((abs(x[j] - x[i]), j) for j in beside if j != i)[1]
    partner = [nearest[i] if nearest[nearest[i]] == i else -1 for i in range(n)]
    return Case(f"n = {n:,}", {"x": array("i", x)}, {"partner": array("q", partner)})


def mesh(rng: Random, nodes: int, gases: int, triangles: int) -> Case:
    held = [rng.choices(range(100), k=7) for _ in range(nodes)]
    corners = [rng.sample(range(nodes), 3) for _ in range(triangles)]
    sides = Counter((a, b) for triangle in corners for a in triangle for b in triangle)
    x, flow = array("i"), array("i")
    for a in range(nodes):
        gains = [
            sum(sides[a, b] * (held[b][gas] - held[a][gas]) for b in range(nodes))
            for gas in range(7)
        ]
        x += repeated(held[a], gases)
        flow += repeated(gains, gases)
    listed = array("i", [node for triangle in corners for node in triangle])
    name = f"nodes = {nodes}, gases = {gases:,}, triangles = {triangles:,}"
    inputs: Values = {"x": x, "nodes": nodes, "gases": gases, "corners": listed}
    return Case(name, inputs, {"flow": flow}, columns=gases)


def modes(rng: Random, rows: int, columns: int, limit: int) -> Case:
    x, mode = array("i"), array("i")
    for _ in range(rows):
        some = rng.choices([0, limit - 1, *rng.choices(range(limit), k=6)], k=min(columns, 20))
        counts = {value: 0 for value in sorted(some)}
        for place, value in enumerate(some):
            counts[value] += len(range(place, columns, len(some)))
        x += repeated(some, columns)
        mode.append(max(counts, key=counts.__getitem__))
    name = f"rows = {rows}, columns = {columns:,}, limit = {limit:,}"
    return Case(name, {"x": x, "rows": rows, "columns": columns, "limit": limit}, {"mode": mode})


def rings(rng: Random, rows: int, cells: int, steps: int) -> Case:
    x, y = array("I"), array("I")
    for _ in range(rows):
        ring = rng.choices(range(1, 10 * cells), k=cells)
        x.extend(ring)
        for _ in range(steps):
            ring = [
                (ring[i - 1] + 2 * ring[i] + 3 * ring[(i + 1) % cells]) % 2**32
                for i in range(cells)
            ]
        y.extend(ring)
    name = f"rows = {rows}, cells = {cells:,}, steps = {steps}"
    inputs: Values = {"x": x, "rows": rows, "cells": cells, "steps": steps}
    return Case(name, inputs, {"y": y}, columns=cells)


def ranks(rng: Random, n: int) -> Case:
    x = rng.choices(range(-n, n + 1), k=n)
    place = {value: i for i, value in reversed(list(enumerate(sorted(x))))}
    guess: dict[str, Values] = {"Is all of each tile loaded, in every block, before its use?": {}}
    rank = array("i", [place[value] for value in x])
    return Case(f"n = {n:,}", {"x": array("i", x)}, {"rank": rank}, mistakes=lambda: guess)


def picture(rng: Random, rows: int, columns: int) -> tuple[list[list[int]], str, Values]:
    """Its rows of pixels, a name for the case, and the inputs."""
    pixels = [rng.choices(range(1, 256), k=columns) for _ in range(rows)]
    flat = array("i", [pixel for row in pixels for pixel in row])
    name = f"rows = {rows}, columns = {columns}"
    return pixels, name, {"picture": flat, "rows": rows, "columns": columns}


def shrink(rng: Random, rows: int, columns: int) -> Case:
    pixels, name, inputs = picture(rng, rows, columns)
    small = [
        sum(sum(row[left : left + 2]) for row in pixels[top : top + 2])
        for top in range(0, rows, 2)
        for left in range(0, columns, 2)
    ]
    return Case(name, inputs, {"small": array("i", small)}, columns=(columns + 1) // 2)


def brightest(rng: Random, rows: int, columns: int) -> Case:
    pixels, name, inputs = picture(rng, rows, columns)
    sums = [sum(column) for column in zip(*pixels, strict=True)]
    return Case(name, inputs, {"column": sums.index(max(sums))})


@dataclass(frozen=True)
class Program:
    """How to make a case, and the sizes to make for each check."""

    case: Callable[..., Case]
    right: Sequence[Size]
    race_free: Sequence[Size]
    parallel: Size
    example: str


PROGRAMS = {
    "medians": Program(
        medians,
        right=[(1, 1), (3, 3), (9, 3), (300, 1), (401, 101), (4001, 51)],
        race_free=[(2003, 9)],
        parallel=(1801, 701),
        example="x = [4, 9, 1, 7, 8] and a width of 3 give y = [4, 7, 7].",
    ),
    "flights": Program(
        flights,
        right=[(1, 1), (2, 1), (11, 3), (5003, 10)],
        race_free=[(11, 3), (2003, 2)],
        parallel=(1009, 400),
        example="x = [3], span 2, flies 3 10 5 16 8 4 2 1 and 4 2 1: steps = 9, highest = 16.",
    ),
    "partners": Program(
        partners,
        right=[(2,), (3,), (11,), (1009,)],
        race_free=[(11,), (503,)],
        parallel=(7001,),
        example="x = [10, 1, 12, 5, 17] gives partner = [2, 3, 0, 1, -1].",
    ),
    "mesh": Program(
        mesh,
        right=[(3, 1, 1), (3, 2, 400), (5, 1000, 2000), (31, 9, 101)],
        race_free=[(3, 2, 400), (7, 5, 1000)],
        parallel=(16, 100_003, 200),
        example="one triangle, whose corners hold 1, 2 and 6 of one gas, gives flow = [6, 3, -9].",
    ),
    "modes": Program(
        modes,
        right=[(1, 1, 1), (2, 5, 10), (37, 101, 1000), (9, 50, 1_000_000)],
        race_free=[(101, 50, 1000), (8, 50, 100_000)],
        parallel=(101, 3001, 300_000),
        example="the rows [3, 1, 3, 0] and [5, 2, 2, 5] give mode = [3, 2].",
    ),
    "rings": Program(
        rings,
        right=[(1, 1, 1), (1, 4, 0), (1, 4, 1), (3, 33, 2), (2, 100, 25), (2, 1024, 5)],
        race_free=[(2, 5, 2), (2, 100, 3)],
        parallel=(3, 256, 16),
        example="in one step, the ring [1, 0, 0, 2] becomes [4, 1, 6, 7].",
    ),
    "ranks": Program(
        ranks,
        right=[(128,), (256,), (1,), (5,), (130,), (1009,)],
        race_free=[(5,), (261,)],
        parallel=(300,),
        example="x = [7, -2, 7, 3] gives rank = [2, 0, 2, 1].",
    ),
    "shrink": Program(
        shrink,
        right=[(2, 2), (2, 3), (3, 2), (1, 1), (32, 64), (34, 67), (67, 34), (99, 131)],
        race_free=[(3, 3), (34, 67), (67, 34)],
        parallel=(64, 96),
        example="the rows [1, 2, 3], [4, 5, 6] and [7, 8, 9] become [12, 9] and [15, 9].",
    ),
    "brightest": Program(
        brightest,
        right=[(1, 1), (2, 5), (3, 128), (7, 129), (40, 301)],
        race_free=[(2, 5), (7, 301)],
        parallel=(16, 512),
        example="the rows [1, 5, 3] and [4, 2, 4] have the sums 5, 7 and 7, which gives column 1.",
    ),
}
AXES = {
    "first": ["medians", "flights", "partners"],
    "second": ["mesh", "modes"],
    "third": ["rings", "ranks"],
    "fourth": ["shrink", "brightest"],
}


def part(name: str, kind: Kind, rules: Sequence[Rule] = ()) -> Part:
    def cases(variant: Variant, rng: Random) -> list[Case]:
        program = PROGRAMS[variant[name]]
        return [program.case(rng, *size) for size in program.right]

    def race_cases(variant: Variant, rng: Random) -> list[Case]:
        program = PROGRAMS[variant[name]]
        return [program.case(rng, *size) for size in program.race_free]

    def parallel_case(variant: Variant, rng: Random) -> Case:
        program = PROGRAMS[variant[name]]
        return program.case(rng, *program.parallel)

    openmp = kind == "openmp"
    marks = {"right": 5, "race_free": 5} if openmp else {"right": 4, "legal": 2, "race_free": 4}
    return Part(
        name,
        kind,
        files=[name + (".c" if openmp else ".cu")],
        marks={**marks, "parallel": 15},
        cases=cases,
        race_cases=race_cases,
        parallel_case=parallel_case,
        rules=rules,
        race_forfeits=True,
        least_threads=256,
        least_busy=8,
        advice={"crash": PRIVATE} if openmp else {},
    )


def example(variant: Variant) -> str:
    return "\n".join(f"- `{name}`: {PROGRAMS[name].example}" for name in variant.values())


KEEP_SHARED = Rule(r"\b__shared__\b", "Repair the use of shared memory: keep it.", required=True)
ASSIGNMENT = Assignment(
    title="A bug hunt",
    axes=AXES,
    parts=[
        part("first", "openmp"),
        part("second", "openmp"),
        part("third", "cuda", [KEEP_SHARED]),
        part("fourth", "cuda"),
    ],
    example=example,
    sealed=True,
    outputs_differ=False,
)
