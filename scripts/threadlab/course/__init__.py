"""Homework in variants: dealing it, checking it and grading it.

Both sides         rubric, wire, compare, screen, process, sandbox, kit, toolchain, checks, marks
The student        student, seal
The instructor     cli, folder, source, strip, handout, tables, roster, submissions, job, grading,
                   feedback, gradebook, gradescope

The first two groups travel in every handout, so they use only Python 3.10's standard library.
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class CourseError(Exception):
    """Something that the user can put right. The message says what, and how."""
