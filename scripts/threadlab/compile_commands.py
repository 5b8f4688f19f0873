"""Writes compile_commands.json, from which clangd and other editors learn each file's flags."""

import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from simulator.driver.source_front_end import CLANGD_FLAGS
from threadlab import lessons
from threadlab.lessons import Json, Lesson

ONLY_FOR_GCC = ("-fopenacc", "-foffload")


@cache
def thrust_flags() -> list[str]:
    probe = ["sh", str(lessons.ROOT / "scripts/probe"), "thrust"]
    found = shlex.split(subprocess.run(probe, capture_output=True, text=True).stdout)
    return ["-idirafter", *found] if found else []


def flags_of(lesson: Lesson) -> list[str]:
    """The compiler and its flags, as clang can take them. The lesson's .cmd file must be made."""
    words = shlex.split(lesson.program.with_suffix(".cmd").read_text())
    if lesson.kind == "sim":  # no editor knows simcc
        own = [word for word in words if word.startswith(("-DHAVE", "-I", "-fopenmp", "-march"))]
        return ["clang++", *CLANGD_FLAGS, *own, *thrust_flags()]
    source = str(lesson.source.relative_to(lesson.directory))
    words = words[: words.index("-MMD")]
    return [word for word in words if word != source and not word.startswith(ONLY_FOR_GCC)]


def includes(folder: Path, text: str) -> list[Path]:
    return [(folder / name).resolve() for name in re.findall(r'^#include "([^"]+)"', text, re.M)]


def headers(path: Path, before: list[Path]) -> Iterator[tuple[Path, list[Path]]]:
    """Each header that the file reaches, with those that it may count on having been read."""
    earlier = list(before)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    always = includes(path.parent, re.sub(r"(?s)#ifdef HAVE_.*?#endif", "", text))
    for header in filter(Path.is_file, includes(path.parent, text)):
        if header not in earlier:
            yield header, list(earlier)
            yield from headers(header, earlier)
            earlier += [header] if header in always else []


def entry(directory: Path, path: Path, words: list[str]) -> Json:
    return {"directory": str(directory), "file": str(path), "arguments": [*words, str(path)]}


def entries_of(directory: str) -> Iterator[Json]:
    """With or without a GPU, these are the flags for a CPU: clangd cannot read nvcc's."""
    found = lessons.in_directory(directory, "BACKEND=cpu", "CHECK=", "LISTED=$(PROGRAMS)")
    folder = found[0].directory
    lessons.make(
        folder,
        *(str(lesson.program.relative_to(folder).with_suffix(".cmd")) for lesson in found),
        *found[0].variables,
    )
    for lesson in found:
        words = flags_of(lesson)
        yield entry(folder, lesson.source, words)
        for header, earlier in headers(lesson.source, []):
            # Left to itself, clangd may take a header that CUDA lessons share for C.
            is_shared_cuda = lesson.kind == "sim" and header.parent.name != "harness"
            if header.is_relative_to(folder) or is_shared_cuda:
                first = [word for path in earlier for word in ("-include", str(path))]
                language = ["-x", "c"] if lesson.kind == "c" else []
                yield entry(folder, header, [*words, *language, "-Wno-unused", *first])


def main() -> None:
    entries: dict[str, Json] = {}
    for directory in lessons.directories():
        for one in entries_of(directory):
            entries.setdefault(one["file"], one)
    text = json.dumps(list(entries.values()), indent=1)
    (lessons.ROOT / "compile_commands.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
