"""What the docs and the lessons' headers tell a reader to type must work."""

import re
import shutil
import subprocess

import pytest

from runner import built, param
from threadlab import lessons

ROOT = lessons.ROOT
LESSONS = lessons.every_lesson()
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[a-z]*/README.md")]
PAGES += ROOT.glob("homework/*/README.md")


def test_every_link_leads_somewhere():
    broken = [
        f"{page.relative_to(ROOT)}: {target}"
        for page in PAGES
        for target in re.findall(
            r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text())
        )
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_readme_maps_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name})" not in readme] == []


@pytest.mark.parametrize("heading", ["OpenMP first", "CUDA first"])
def test_each_plan_of_the_syllabus_has_everything_once(heading):
    syllabus = (ROOT / "docs/syllabus.md").read_text()
    plan = syllabus.split(f"## {heading}\n")[1].split("\n## ")[0]
    weeks = [line.split("|")[1:-1] for line in plan.splitlines() if line.startswith("| ")][1:]
    taught, exercises, assignments = (" ".join(week[k] for week in weeks) for k in (2, 3, 4))
    listed = [
        f"{directory}/{name}"
        for directory, names in re.findall(r"(\w+): ((?:`\w+`(?:, )?)+)", taught)
        for name in re.findall(r"\w+", names)
    ]
    expected = [lesson.id for lesson in LESSONS if not lesson.id.startswith("homework")]
    expected += [f"{path.parent.name}/first" for path in ROOT.glob("*/first.c*")]
    assert sorted(listed) == sorted(expected)
    ranges = re.findall(r"(\d+)(?:-(\d+))?", exercises)
    numbers = [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]
    assert sorted(numbers) == list(range(1, len(list(ROOT.glob("homework/exercises/[0-9]*"))) + 1))
    named = set(re.findall(r"`(\w+)`", assignments))
    assert named == {path.parent.name for path in ROOT.glob("homework/*/assignment")}


def same_build_by_make(lesson, line):
    """The lesson as `make BACKEND=gpu` builds it, if its build line would only repeat that.

    nvcc takes a quarter of a minute over Thrust's headers. A pure Thrust lesson has no device code
    that depends on the architecture, as a C++ compiler builds it too. So the two commands are
    taken for the same if they differ only in that, the optimiser's level, and make's warnings.
    """
    if lesson.kind != "thrust":
        return None
    made = lessons.find(lesson.id, "BACKEND=gpu", "ARCH=sm_90a", "CHECK=")
    recipe = made.program.with_suffix(".cmd")
    lessons.make(made.directory, str(recipe.relative_to(made.directory)), *made.variables)
    optional = r"-O\d|-arch=native|-gencode \S+|-std=c\+\+17|-lineinfo|-Werror \S+|-Xcompiler -W\S+"

    def words(command):
        return re.sub(optional, "", command.partition(" -MMD ")[0]).split()

    return made if words(recipe.read_text()) == words(line) else None


@pytest.mark.parametrize("lesson", [param(lesson, full=True) for lesson in LESSONS])
def test_the_build_line_builds(lesson, tmp_path):
    line = re.search(r"// Build: +((?:.*\\\n//)*.*)", lesson.source.read_text())[1]
    line = line.replace("\\\n//", " ")
    if not shutil.which(line.split()[0]):
        pytest.skip(f"{line.split()[0]} is not installed")
    program, made = tmp_path / "program", same_build_by_make(lesson, line)
    done = subprocess.run(
        f"{line} -o '{program}'" + (" --dryrun" if made else ""),
        shell=True,
        cwd=lesson.source.parent,
        capture_output=True,
        text=True,
    )
    missing = re.search(r"fatal error: (\w[\w/]*\.h): No such file", done.stderr)
    if missing and not (lesson.source.parent / missing[1]).exists():
        pytest.skip(f"{lesson.id}: its library's {missing[1]} is not installed")
    assert done.returncode == 0, done.stderr
    program = built(made).program if made else program
    assert "--json" in subprocess.run([program, "--help"], capture_output=True, text=True).stdout
