"""Lets CMake, and Makefiles that look for a toolkit, take simcc for nvcc.

CMake learns from `nvcc -v` where the toolkit is, and then links with the host's compiler. So we
keep a folder in a toolkit's shape, whose headers lead to ours and whose libraries are our runtime.
"""

import os
import shlex
import sys

from . import cache, files, linking, options
from .job import Job, read_text, write_text
from .options import Options

ASKS_FOR_TOOLKIT = ["-v", "__cmake_determine_cuda"]
LINKS = "--link-for-cmake"
IDENTIFYING_FILE = "CMakeCUDACompilerId.cu"
IDENTIFYING_MACROS = ["-D__NVCC__", "-D__CUDACC_VER_BUILD__=0"]
LIBRARIES = (
    *("cuda", "cudart", "cudart_static", "cudadevrt", "culibos", "nvToolsExt"),
    *(
        name + kind
        for name in ("cublas", "cublasLt", "cufft", "curand", "cusparse")
        for kind in ("", "_static")
    ),
)


def toolkit(job: Job, tools: str) -> str:
    """Its path stays the same when the simulator changes, as CMake remembers it."""
    top = f"{cache.writable_place(job)}/toolkits/{cache.digest(files.ROOT, job.version)}"
    runtime = os.path.abspath(f"{tools}/runtime.a")
    stamp = f"{top}/made-{cache.digest(runtime, cache.read_bytes(__file__))}"
    if os.path.exists(stamp) and os.path.realpath(f"{top}/lib/libcudart.a") == os.path.realpath(
        runtime
    ):
        return top

    def place(name: str, *, text: str = "", link: str = "") -> None:
        os.makedirs(os.path.dirname(f"{top}/{name}"), exist_ok=True)
        draft = f"{top}/{os.path.basename(job.scratch)}"  # a parallel build has many callers
        if link:
            os.symlink(link, draft)
        else:
            write_text(draft, text)
            os.chmod(draft, 0o755 if text.startswith("#!") else 0o644)
        os.replace(draft, f"{top}/{name}")

    os.makedirs(f"{top}/nvvm/libdevice", exist_ok=True)
    simcc = shlex.join(["sh", files.absolute("scripts/simcc")])
    place("bin/simcc", text=f'#!/bin/sh\nexec {simcc} "$@"\n')
    place("bin/nvcc", link="simcc")
    compiler = shlex.quote(shlex.join(job.cxx))
    place("bin/link", text=f'#!/bin/sh\nCXX={compiler} exec {simcc} {LINKS} "$@"\n')
    place("lib64", link="lib")
    for folder in reversed(files.HEADERS):
        for path in files.every_file():
            name = path.removeprefix(f"{folder}/")
            if name != path and not name.startswith(("thrust/", "cub/", "cuda/")):
                place(f"include/{name}", text=f'#include "{files.absolute(path)}"\n')
    for library in LIBRARIES:
        place(f"lib/lib{library}.a", link=runtime)
    write_text(stamp, "")
    return top


def describe(job: Job, tools: str) -> None:
    """Prints the lines that CMake reads in what `nvcc -v` prints."""
    top = toolkit(job, tools)
    folders = f'"-L{top}/lib"'
    lines = [
        f"TOP={top}",
        f"PATH={os.environ.get('PATH', '')}",
        f'INCLUDES="-I{top}/include"',
        f"LIBRARIES={folders}",
        "simcc -arch compute_90",
        f'"{top}/bin/link" {folders} -lcudadevrt -lcudart_static -lpthread -ldl',
    ]
    sys.stderr.write("".join(f"#$ {line}\n" for line in lines))


def link(job: Job, tools: str, words: list[str]) -> None:
    """CMake's own command for the host's compiler, less any real library of NVIDIA's in it."""
    lists = [shlex.split(read_text(word[1:])) if word[:1] == "@" else [word] for word in words]
    kept = [word for each in lists for word in each if not options.is_nvidias(word)]
    linking.run_linker(job, f"{tools}/runtime.a", [*kept, f"{tools}/runtime.a"])


def _is_identifying(asked: Options) -> bool:
    return [os.path.basename(path) for path in asked.inputs] == [IDENTIFYING_FILE]


def is_involved(asked: Options) -> bool:
    """Whether `serve` has work to do before this program is compiled."""
    return _is_identifying(asked) or asked.forward_unknown


def serve(job: Job, tools: str) -> bool:
    """Does what a build system needs beyond a compiler. Returns whether that was all."""
    asked = job.options
    if asked.stage == "toolkit":
        print(toolkit(job, tools))
    elif asked.stage == "for_cmake" and asked.link[0] == LINKS:
        link(job, tools, asked.link[1:])
    elif asked.stage == "for_cmake":
        describe(job, tools)
    elif _is_identifying(asked):
        describe(job, tools)
        asked.preprocess += IDENTIFYING_MACROS
        asked.front_end, asked.verbose, asked.silent = "source", False, True
    elif asked.forward_unknown:  # as CMake always asks: the simulator may have changed
        toolkit(job, tools)
    return asked.stage in ("toolkit", "for_cmake")
