"""What the tests of the course tool share."""

import csv
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from threadlab.course import ROOT, checks
from threadlab.course.attempt import Attempt
from threadlab.course.machine import Machine
from threadlab.course.source import Source, built_in

FIXTURES = Path(__file__).parent / "fixtures"
COURSE = [sys.executable, str(ROOT / "scripts/course")]
PROGRAMS = tempfile.TemporaryDirectory()


@cache
def source_of(name):
    return Source(built_in()[name])


@cache
def own_machine():
    """As a student's: nothing is confined, and what was built once is kept."""
    return Machine(["none"], backend="cpu", cache=Path(PROGRAMS.name))


def judge(source, part, variant, files, *, fast=False, machine=None, **options):
    """The marks of one part, by check."""
    materials = source.materials(variant, [source.assignment.select([part.name])[0]], fast)
    axes = source.assignment.variant(variant)
    attempt = Attempt(machine or own_machine(), part, axes, materials, files, "tests", **options)
    return {mark.check: mark for mark in checks.judge(attempt, fast)}


def without(part, *unwanted):
    return replace(part, marks={k: v for k, v in part.marks.items() if k not in unwanted})


def course(*words, status=0, env=None):
    """Runs scripts/course, and returns all that it printed."""
    env = {**os.environ, "NVCC": "no-nvcc", **(env or {})}
    done = subprocess.run([*COURSE, *map(str, words)], capture_output=True, text=True, env=env)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def read_csv(path, **dialect):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))
