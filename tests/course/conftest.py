import shutil

import pytest

from course.classroom import ROSTER, TOTAL, course


@pytest.fixture(scope="session")
def assigned_once(tmp_path_factory):
    top = tmp_path_factory.mktemp("once")
    (top / "roster.csv").write_text(ROSTER)
    course("init", top / "course", "--roster", top / "roster.csv")
    course("assign", top / "course", TOTAL)
    return top / "course"


@pytest.fixture
def folder(assigned_once, tmp_path):
    """A course of four students, with the small private assignment `total` assigned."""
    return shutil.copytree(assigned_once, tmp_path / "my course")
