"""Runs one case of a lesson's data file and holds the result to the public contract.

docs/testing.md describes the data files.
"""

import json
import shlex
from fnmatch import fnmatchcase
from functools import cache

import pytest

from threadlab import lessons

CASE_KEYS = {"args", "tier", "env", "wrapper", "expect", "wrong", "status", "exit", "says", "less"}


@cache
def built(lesson):
    lesson.build()
    return lesson


def param(lesson, *values, label="", full=False):
    """One test of a lesson. All of a lesson's tests go to one worker, which builds it once."""
    marks = [pytest.mark.xdist_group(lesson.id), *([pytest.mark.full] if full else [])]
    return pytest.param(lesson, *values, id=f"{lesson.id} {label}".strip(), marks=marks)


def cases(lesson):
    """The lesson's cases, with a list of `args` spread into one case each."""
    for case in lesson.data.get("case", []):
        assert set(case) <= CASE_KEYS, f"{lesson.id}: unknown keys {set(case) - CASE_KEYS}"
        assert case.get("tier", "quick") in ("quick", "full", "gpu", "sim")
        for args in [case["args"]] if isinstance(case["args"], str) else case["args"]:
            yield {**case, "args": args}


def parse(done):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    assert done.stdout, f"exit status {done.returncode} and no JSON:\n{done.stderr}"
    result = json.loads(done.stdout, parse_constant=refuse)
    if done.returncode == 77:
        assert result["status"] == "skipped"
        pytest.skip(f"{result['lesson']}: {result['reason']}")
    return result


def own_lines(stderr):
    """Without OpenMP's complaints, as about a container that hides the processor's layout."""
    return [line for line in stderr.splitlines() if line and not line.startswith("libgomp:")]


def passes(check):
    if check["value"] is None or check["expected"] is None:
        return False
    return abs(check["value"] - check["expected"]) <= check["tolerance"]


def assert_contract(lesson, result):
    assert (result["format"], result["lesson"]) == (1, lesson.id)
    assert result["backend"] == {"c": "cpu", "thrust": "cpu"}.get(lesson.kind, lesson.kind)
    labels = [lessons.row_label(row) for row in result["rows"]]
    assert labels and len(set(labels)) == len(labels), "name and params must identify a row"
    for row in result["rows"]:
        assert row["role"] in ("step", "bug", "peer", "limit")
        if row["status"] in ("skipped", "unchecked"):
            assert row["reason"]
            continue
        right = all(map(passes, row["checks"])) and bool(row["checks"] or row["role"] == "limit")
        assert row["status"] == ("ok" if right else "wrong"), row
        assert right or row["role"] == "bug", row


def rows_matching(result, pattern):
    """`*` stands for every row that is not broken on purpose."""
    rows = [
        row
        for row in result["rows"]
        if (fnmatchcase(row["name"], pattern) or lessons.row_label(row) == pattern)
        and not (pattern == "*" and row["role"] == "bug")
    ]
    assert rows, f"no row matches {pattern}"
    return [row for row in rows if row["status"] != "skipped"]


def values(result, key):
    """What "ROW:NAME" holds, as (value, tolerance) pairs. NAME is a check or a count."""
    pattern, name = key.split(":", 1)
    rows = rows_matching(result, pattern)
    found = [(c["value"], c["tolerance"]) for r in rows for c in r["checks"] if c["name"] == name]
    found += [(r["counts"][name], 0) for r in rows if name in r.get("counts", {})]
    assert found or not rows, f"no check or count matches {key}"
    return found


def assert_literals(result, case):
    for key, literal in case.get("expect", {}).items():
        for value, tolerance in values(result, key):
            # A literal may bring its own tolerance, as [value, tolerance].
            expected, allowed = literal if isinstance(literal, list) else (literal, tolerance)
            assert abs(value - expected) <= allowed, f"{key} is {value}, not {expected}"
    for name in case.get("wrong", []):
        assert all(row["status"] == "wrong" for row in rows_matching(result, name)), name
    for smaller, larger in case.get("less", []):
        for (a, _), (b, _) in zip(values(result, smaller), values(result, larger), strict=False):
            assert a < b, f"{smaller} is {a}, but {larger} is {b}"


@cache
def run_once(lesson, args, env, wrapper):
    return built(lesson).run(args, dict(env), wrapper)


def run_case(lesson, case):
    tier = case.get("tier")
    if tier == "gpu" and lesson.kind != "gpu":
        pytest.skip("this size or feature needs a real GPU")
    if tier == "sim" and lesson.kind != "sim":
        pytest.skip("this case is about the simulator")
    args = ["--reps", "1", *shlex.split(case["args"])]
    wrapper = tuple(shlex.split(case.get("wrapper", "")))
    done = run_once(lesson, (*args, "--json"), tuple(case.get("env", {}).items()), wrapper)
    if case.get("exit", 0) and done.returncode != 77:
        assert done.returncode == case["exit"], done.stdout + done.stderr
        assert case["says"] in done.stderr
        assert case["exit"] != 2 or len(own_lines(done.stderr)) == 1
        return None
    result = parse(done)
    assert_contract(lesson, result)
    assert done.returncode == 0, done.stderr
    if result["status"] == "skipped":
        pytest.skip(f"{lesson.id}: {result['reason']}")
    assert result["status"] == case.get("status", "ok")
    assert_literals(result, case)
    if "says" in case:
        assert case["says"] in lesson.run(args, case.get("env"), wrapper).stdout
    return result
