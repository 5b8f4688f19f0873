"""Homework in variants: dealing it, checking it and grading it.

Checking, on both sides   rubric, materials, screen, checks, attempt, compare, explain, marks,
                          machine, compilers, kit, wire, sandbox, process
The student               student, seal
Assigning                 cli, folder, storage, roster, tables, source, strip, handout
Grading                   grading, job, archives, submissions, directory, feedback, gradebook,
                          gradescope

The first two groups travel in every handout, so they use only Python 3.10's standard library.
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class CourseError(Exception):
    """Something that the user can put right. The message says what, and how."""
