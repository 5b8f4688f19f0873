"""Follows one command: compiles each file by its kind, links, and perhaps runs the program."""

import os
import signal
import subprocess
import sys

from . import cache, cmake, depend, flags, linking, nvcc_front_end, questions, toolkit, translation
from .choice import Choice, is_binary
from .errors import CompileError, NoNvcc, Refusal
from .host_files import compile_host
from .job import Job, copy, stem
from .options import Options

LANGUAGES = {".cu": "cu", ".c": "c", ".cpp": "c++", ".cc": "c++", ".cxx": "c++"}
DEFAULT_OUTPUT = {"library": "a.a", "combine": "a.o", "device_link": "a_dlink.o"}


def language_of(job: Job, source: str) -> str:
    suffix = os.path.splitext(source)[1]
    suffix = ".cpp" if suffix == ".C" else suffix.lower()  # as for gcc
    if language := job.options.language or LANGUAGES.get(suffix):
        return language
    raise Refusal(f"{source}: files must end in .cu, .cpp, .cc, .cxx, .c, .o or .a")


def output_name(job: Job, default: str) -> str:
    return job.options.output or os.path.join(job.options.output_folder, default)


def compile_one(
    job: Job, tools: str, source: str, target: str, product: str, front_end: str
) -> str:
    """Makes `target`, which is `product` or a part of it. Returns the front end that did it."""
    language = language_of(job, source)
    if language == "cu":
        return Choice(job, tools, source, target, product).compile(front_end)
    return compile_host(job, language, source, target, product, front_end)


def compile_each(job: Job, tools: str) -> None:
    options = job.options
    sources = [path for path in options.inputs if not is_binary(path)]
    if options.stage == "compile" and options.output and len(options.inputs) > 1:
        raise Refusal("-c with -o takes one file")
    for source in sources:
        suffix = ".cu.cpp.ii" if options.stage == "rewrite" else ".o"
        product = output_name(job, stem(source) + suffix)
        compile_one(job, tools, source, product, product, options.front_end)
        depend.write(job, product, depend.collect(job))
        if options.stage == "preprocess" and options.output:
            copy(job.path("in.ii"), options.output)
        elif options.stage == "preprocess":
            sys.stdout.buffer.write(cache.read_bytes(job.path("in.ii")))


def compile_together(job: Job, tools: str, product: str) -> tuple[list[str], str]:
    """Returns an object for each input, and their rules for make.

    Once one file needs nvcc, all get it, so that they see the same headers and can call each other.
    """
    inputs, front_end = job.options.inputs, job.options.front_end
    objects = [x if is_binary(x) else job.path(f"{n}.o") for n, x in enumerate(inputs, 1)]
    sources = [number for number, path in enumerate(inputs) if not is_binary(path)]
    sources.sort(key=lambda number: language_of(job, inputs[number]) != "cu")
    rules: dict[int, str] = {}
    while pending := [number for number in sources if number not in rules]:
        number = pending[0]
        used = compile_one(job, tools, inputs[number], objects[number], product, front_end)
        if used == "nvcc" and not front_end:
            front_end, rules = used, {}
        rules[number] = depend.collect(job)
    return objects, "".join(rules.values())


def link_and_run(job: Job, tools: str, objects: list[str], rules: str) -> int:
    options, product = job.options, output_name(job, "a.out")
    linking.program(job, tools, objects, product)
    depend.write(job, product, rules)
    if options.stage != "run":
        return 0
    status = subprocess.run([os.path.join(".", product), *options.run_arguments]).returncode
    return status if status >= 0 else 128 - status


def build_program_by_nvcc(job: Job) -> int:
    """Only the link needs the tools. So if the cache is empty, it fills while nvcc runs."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        tools = pool.submit(cache.tools, job)
        objects, rules = compile_together(job, "", output_name(job, "a.out"))
    return link_and_run(job, tools.result(), objects, rules)


def build(job: Job) -> int:
    options = job.options
    makes_program = options.inputs and options.stage in ("link", "run")
    if makes_program and options.front_end == "nvcc" and not cmake.is_involved(options):
        return build_program_by_nvcc(job)
    tools = cache.tools(job)
    if cmake.serve(job, tools):
        return 0
    if not options.inputs:
        raise Refusal("no input files; --help says how to use it")
    if options.stage == "launches":
        with open(options.inputs[0], "rb") as file:
            return subprocess.run([f"{tools}/rewrite", "--launches"], stdin=file).returncode
    if options.stage == "module":
        translation.make_module(job, options.inputs[0], options.output)
        return 0
    if options.stage in ("ptx", "fatbin"):
        for source in options.inputs:
            target = output_name(job, f"{stem(source)}.{options.stage}")
            nvcc_front_end.device_code(job, toolkit.obtain(options.pinned), source, target)
        return 0
    if options.stage in ("preprocess", "rewrite", "compile"):
        compile_each(job, tools)
        return 0

    product = output_name(job, DEFAULT_OUTPUT.get(options.stage, "a.out"))
    if options.stage == "device_link":
        linking.device_link(job, options.inputs, product)
        return 0
    objects, rules = compile_together(job, tools, product)
    if options.stage == "library":
        linking.library(job, objects, product)
    elif options.stage == "combine":
        linking.combined(job, objects, product)
    else:
        return link_and_run(job, tools, objects, rules)
    depend.write(job, product, rules)
    return 0


def build_in_scratch(options: Options) -> int:
    # Importing tempfile for this would take a fortieth of a small program's build.
    scratch = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"simcc.{os.urandom(8).hex()}")
    os.mkdir(scratch, 0o700)
    try:
        return build(Job(options, os.path.abspath(scratch)))
    finally:
        subprocess.run(["rm", "-rf", scratch])


def main(words: list[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        options = flags.read(words)
        if options.stage in questions.ANSWERS:
            print(questions.ANSWERS[options.stage](options))
            return 0
        return build_in_scratch(options)
    except CompileError as error:
        sys.stderr.write(str(error))
        return 1
    except Refusal as error:
        print(f"simcc: {error}", file=sys.stderr)
        return 2
    except NoNvcc as error:
        print(f"simcc: this needs nvcc, but {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"simcc: {error.filename or 'error'}: {error.strerror}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
