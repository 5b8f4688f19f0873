"""Builds and runs one small program with simcc, or with nvcc."""

import os
import shutil
import subprocess

import pytest

from sim.programs import HERE, setting

SIMCC = HERE.parents[1] / "scripts" / "simcc"
DEFAULT = os.environ.get("CXX", "c++")
SECOND = "g++" if "clang" in DEFAULT else "clang++"


def each_compiler(sources, quick=()):
    """Parameters (source, compiler). Only the default compiler on `quick` is in the quick tier."""
    return [
        pytest.param(
            source,
            compiler,
            id=f"{source.stem} {compiler}",
            marks=[] if compiler == DEFAULT and source in quick else [pytest.mark.full],
        )
        for source in sources
        for compiler in (DEFAULT, SECOND)
    ]


def run(*command, cwd=None, **env):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, **env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
    )


def build(source, folder, *flags, compiler=DEFAULT, driver=SIMCC):
    if not shutil.which(compiler.split()[0]):
        pytest.skip(f"{compiler} is not installed")
    program = folder / source.stem
    flags = ["-std=c++17", *flags, *setting(source, "Flags")]
    done = run(driver, *flags, source, "-o", program, CXX=compiler)
    if done.returncode and "thrust" in source.stem and "Thrust's headers" in done.stderr:
        pytest.skip("Thrust's headers are not installed")
    assert done.returncode == 0, done.stderr
    return program
