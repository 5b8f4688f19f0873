"""Builds the rewriter and the runtime once, into a folder named after all that went into them.

A finished folder appears by one rename and is never changed, so many callers can share a cache, and
it may be read-only. It keeps its objects, each named after its own sources, for the next version of
the simulator to reuse.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Mapping

from . import files
from .errors import Refusal
from .job import Job

C_FLAGS = ("-std=gnu11", "-w", "-O2", "-Isimulator/api", "-x", "c")


def digest(*parts: str | bytes) -> str:
    return hashlib.sha256(b"\0".join(map(os.fsencode, parts))).hexdigest()[:20]


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def places() -> list[str]:
    """Where a cache may be, best first."""
    if os.environ.get("SIM_CACHE"):
        return [os.environ["SIM_CACHE"]]
    personal = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return [files.absolute("build/sim"), os.path.join(personal, "threadlab/sim")]


def writable_place(job: Job) -> str:
    for place in places():
        try:
            os.makedirs(place, exist_ok=True)
        except OSError:
            continue
        if os.access(place, os.W_OK):
            return os.path.abspath(place)
    return job.scratch


def tools(job: Job) -> str:
    """The folder that holds `rewrite` and `runtime.a`."""
    native = [path for path in files.every_file() if path.endswith((".c", ".h", ".inc", ".def"))]
    sources = {path: read_bytes(files.absolute(path)) for path in native}
    key = digest(*job.cxx, job.version, *C_FLAGS, *sources, *sources.values())
    for place in places():
        if os.path.isfile(os.path.join(place, key, "runtime.a")):
            return os.path.join(place, key)
    place = writable_place(job)
    folder = os.path.join(place, key)
    # Under `make -j` many callers find the cache empty at once. One fills it, and the others wait.
    lock = os.open(place, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # NFS locks no folder: then each does the work
            fcntl.flock(lock, fcntl.LOCK_EX)
        return folder if os.path.isfile(f"{folder}/runtime.a") else _fill(job, sources, folder)
    finally:
        os.close(lock)


def _fill(job: Job, sources: Mapping[str, bytes], folder: str) -> str:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="building.", dir=os.path.dirname(folder)) as stage:
        # What is compiled is what was hashed, even if someone saves a file meanwhile.
        for path, content in sources.items():
            os.makedirs(os.path.dirname(f"{stage}/{path}"), exist_ok=True)
            with open(f"{stage}/{path}", "wb") as file:
                file.write(content)
        os.mkdir(f"{stage}/built")
        try:
            _build(job, sources, stage)
        except subprocess.CalledProcessError as error:
            sys.stderr.write(error.stderr)
            raise Refusal(f"the simulator itself did not build with {job.cxx[0]}") from None
        try:
            os.rename(f"{stage}/built", folder)
        except OSError as error:
            if not os.path.isfile(f"{folder}/runtime.a"):  # or another caller was quicker
                raise Refusal(f"cannot fill {folder}: {error.strerror}") from None
    return folder


def _build(job: Job, sources: Mapping[str, bytes], stage: str) -> None:
    import glob
    import shutil
    from concurrent.futures import ThreadPoolExecutor

    earlier = {
        os.path.basename(path): path
        for place in places()
        for path in glob.glob(f"{glob.escape(place)}/*/*-*")
    }
    cxx = [os.path.abspath(shutil.which(job.cxx[0]) or job.cxx[0]), *job.cxx[1:]]

    def run(*command: str) -> None:
        subprocess.run(command, cwd=stage, check=True, capture_output=True, errors="replace")

    def make(label: str, command: list[str], paths: list[str]) -> str:
        inputs = [sources[path] for path in with_headers(paths, sources)]
        # make says g++ where others say c++. One compiler is behind both, and starts its version
        # with the name that it was called by.
        compiler = os.path.realpath(shutil.which(command[0]) or command[0])
        version = job.version.partition(" ")[2]
        name = f"{digest(compiler, version, *command[1:], *inputs)}-{label}"
        try:
            os.link(earlier[name], f"{stage}/built/{name}")
        except (KeyError, OSError):
            run(*command, "-o", f"built/{name}")
        return f"built/{name}"

    def make_object(path: str) -> str:
        return make(f"{os.path.basename(path)[:-2]}.o", [*cxx, *C_FLAGS, "-c", path], [path])

    def make_rewriter(compiler: list[str]) -> str:
        paths = files.rewriter_sources(sources)
        as_c = [word for path in paths for word in ("-x", "c", path)]  # g++ must be told of each
        return make("rewrite", [*compiler, "-std=gnu11", "-w", "-O1", *as_c], paths)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 16)) as pool:
        objects = pool.map(make_object, files.runtime_sources(sources))
        # The rewriter runs here, so it needs this machine's compiler if CXX is a cross compiler.
        rewriter = make_rewriter(["cc"] if shutil.which("cc") else cxx)
        shutil.copy(f"{stage}/{rewriter}", f"{stage}/built/rewrite")
        run("ar", "rcs", "built/runtime.a", *objects)


def with_headers(paths: list[str], sources: Mapping[str, bytes]) -> list[str]:
    """These files, and all of ours that they may include."""
    found = list(paths)
    for path in found:
        for name in re.findall(rb'#\s*include\s*["<]([^">]+)', sources[path]):
            for folder in (os.path.dirname(path), "simulator/api"):
                header = os.path.normpath(os.path.join(folder, os.fsdecode(name)))
                if header in sources and header not in found:
                    found.append(header)
    return found
