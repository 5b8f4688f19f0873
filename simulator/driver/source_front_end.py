"""The `source` front end: the preprocessor, our rewriter, and then the C++ compiler."""

import os
import re
import subprocess

from . import depend, files, instrument
from .errors import CompileError, Refusal
from .job import Job, copy, read_text

INCLUDES = [word for folder in files.HEADERS for word in ("-isystem", files.absolute(folder))]
AS_CUDA = ["-x", "c++", "-D__SIM_REWRITTEN__", *INCLUDES, "-include", "cuda_runtime.h"]
# With __clang_analyzer__, our headers turn CUDA's qualifiers into plain C++.
EDITOR_FLAGS = ["-std=c++17", "-D__CUDA_SIM__", "-D__clang_analyzer__", *AS_CUDA]
# Plain C++ has no <<< >>>, so clangd reads the file as CUDA. The folder `editor` declares what only
# the nvcc front end can build.
CLANGD_FLAGS = [
    *("-isystem", files.absolute("simulator/source/include/editor"), "-Wno-cuda-compat"),
    *("-std=c++17", "-D__CUDA_SIM__", "-D__clang_analyzer__", "-D__SIM_REWRITTEN__", *INCLUDES),
    *("-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version"),
    *("-Xclang", "-fcuda-allow-variadic-functions", "-include", "sim_editor.h"),
]

# Device code may read a float as an int, and its integers wrap. With -G a kernel finds its own
# address in the unwinding tables.
DEVICE_CODE = ["-fno-strict-aliasing", "-fwrapv", "-pthread", "-funwind-tables"]
# Short loops are unrolled, as by nvcc. Doing so for those with branches only slows the build.
FOR_GCC = ["-fstack-clash-protection", "-fpeel-loops", "--param=max-peel-branches=0"]
# These warnings hold back inside macros, which are gone by the time that clang sees the code.
FOR_CLANG = [
    *("-Wno-parentheses-equality", "-Wno-self-assign", "-Wno-tautological-compare"),
    *("-Wno-unused-value", "-Wno-constant-logical-operand", "-Wno-unused-command-line-argument"),
    *("-Wno-gnu-line-marker", "-Wno-unknown-warning-option"),
]
RELOCATABLE = "relocatable device code from the source front end"
LOCKSTEP = 10  # the rewriter's exit status for a file with volatile or atomic accesses


def _thrust_folder() -> str:
    probe = ["sh", files.absolute("scripts/probe"), "thrust"]
    found = os.environ.get("THRUST_DIR") or subprocess.run(
        probe, capture_output=True, text=True
    ).stdout.strip("'\n")
    if not found:
        raise Refusal("Thrust's headers are not here. Set THRUST_DIR to their folder.")
    return found


def own_text(job: Job) -> str:
    """The program's own files that in.ii was made from, without their comments."""
    paths = re.findall(r'\n# 1 "([^<\n].*)"(?: 1)?(?=\n)', "\n" + read_text(job.path("in.ii")))
    text = "\n".join(read_text(path) for path in dict.fromkeys(paths) if os.path.isfile(path))
    comment_or_string = r'(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"'
    return re.sub(comment_or_string, " ", text.replace("\\\n", ""))


def sets_architecture(job: Job) -> bool:
    """Whether -D or -U says what __CUDA_ARCH__ is."""
    return any(re.match(r"-[DU]__CUDA_ARCH__\b", flag) for flag in job.options.preprocess)


def preprocess(job: Job, source: str, product: str) -> tuple[str, str]:
    """Writes in.ii. Returns the warnings, and the program's own text."""
    options = job.options
    command = [*job.cxx, "-E", options.standard, options.optimise, "-pthread", *options.host]
    command += [*instrument.defines(job), "-D__CUDACC__", *AS_CUDA, *options.preprocess]
    command += [*options.first_headers, *depend.flags(job, product), source]

    def attempt() -> tuple[int, str]:
        job.announce(command)
        with open(job.path("in.ii"), "wb") as file:
            done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, errors="replace")
        return done.returncode, done.stderr

    status, said = attempt()
    if re.search("error: '?cub/", said):
        raise CompileError(f"{source}: error: the CUDA simulator does not support CUB\n")
    if re.search("error: '?(thrust|cuda)/", said):  # looked for only when a file asks for it
        command += ["-idirafter", _thrust_folder()]
        status, said = attempt()
    # __CUDA_ARCH__ says both "this is device code" and "for this GPU", but we compile only once.
    # It stays undefined, unless the program would lose code by that.
    own, comparison = own_text(job), r"#.*__CUDA_ARCH__[ )]*[<>=!]=?[ (]*[1-9A-Z]"
    if re.search(comparison, own) and not sets_architecture(job):
        command.append("-D__CUDA_ARCH__=800")
        status, said = attempt()
    if status:
        raise CompileError(said)
    return said, own


def rewrite(job: Job, tools: str, *flags: str) -> bool:
    """Makes out.ii of in.ii. Returns whether its threads must run in lockstep."""
    with open(job.path("in.ii"), "rb") as before, open(job.path("out.ii"), "wb") as after:
        command = [f"{tools}/rewrite", *flags]
        done = subprocess.run(
            command, stdin=before, stdout=after, stderr=subprocess.PIPE, errors="replace"
        )
    if done.returncode not in (0, LOCKSTEP):
        raise CompileError(done.stderr)
    return done.returncode == LOCKSTEP


def _compile_preprocessed(job: Job, tools: str, target: str, *rewriter_flags: str) -> str:
    options = job.options
    in_lockstep = rewrite(job, tools, *rewriter_flags)
    if options.stage == "rewrite":
        copy(job.path("out.ii"), target)
        return ""
    command = [*job.cxx, "-c", options.standard, options.optimise, *options.host, *DEVICE_CODE]
    command += FOR_CLANG if job.clang else FOR_GCC
    if options.watch:
        command += instrument.watched(job)
    elif in_lockstep:
        command += instrument.lockstep(job)
    return job.quietly([*command, *job.colours, job.path("out.ii"), "-o", target])


def compile_preprocessed(job: Job, tools: str, target: str) -> str:
    """Makes an object of in.ii, and returns the warnings."""
    if not job.options.watch:
        for_debugger = ["--debugger"] if job.options.optimise == "-O0" else []
        return _compile_preprocessed(job, tools, target, *for_debugger)
    if not job.clang:
        try:
            return _compile_preprocessed(job, tools, target, "--watched", "--inline")
        except CompileError as error:
            if "inlining failed" not in str(error):  # as it does on functions that call in a ring
                raise
    return _compile_preprocessed(job, tools, target, "--watched")


def mark_as_relocatable(job: Job) -> None:
    """Lets the link step see that this object has device code which others may call."""
    with open(job.path("in.ii"), "a", encoding="utf-8") as file:
        file.write(f'\n__attribute__((used)) static const char sim_mark[] = "{RELOCATABLE}";\n')
