"""Turns PTX into an object, by way of C."""

import os
import re

from . import cache, files, results
from .errors import CompileError
from .job import Job, copy, read_text, write_text


def _resource_report(folder: str) -> str:
    """What ptxas said of registers and stack frames. PTX that a program loads comes with none."""
    said = read_text(f"{folder}/said") if os.path.exists(f"{folder}/said") else ""
    return "\n".join(re.findall(r".*(?:properties for|stack frame|Used \d).*", said))


def make_object(job: Job, folder: str, *flags: str) -> None:
    """Makes device.c and device.o of device.ptx."""
    ptx, report = read_text(f"{folder}/device.ptx"), _resource_report(folder)
    module = read_text(f"{folder}/device.module_id").strip() if job.options.relocatable else ""
    ours = [path for path in files.every_file() if path.startswith("simulator/ptx/")]
    headers = [path for path in files.every_file() if path.endswith(".h")]
    translator = [cache.read_bytes(files.absolute(path)) for path in (*ours, *headers, __file__)]
    extra = [*flags, *(["-g"] if job.options.debugging else [])]
    machine = os.uname().nodename  # the code is for this very processor, and a cache may be shared
    key = cache.digest(
        ptx, report, module, job.options.watch, *job.cxx, job.version, machine, *extra, *translator
    )
    if results.fetch(key, folder):
        return

    from ..ptx import syntax, translate

    try:
        text = translate.translate(ptx, job.options.watch, module, report)
    except syntax.PtxError as error:
        raise CompileError(f"{error}\n") from None
    write_text(f"{folder}/device.c", text)
    command = [*job.cxx, "-x", "c", "-std=gnu11", "-w", *translate.C_FLAGS, *extra]
    if not job.clang:
        command += ["-ftrack-macro-expansion=0"]  # which serves only the messages
        command += (
            translate.QUICKER_WHEN_OBSERVED if job.options.watch in ("check", "count") else []
        )
    command += ["-I", files.absolute("simulator/ptx/include")]
    try:
        job.quietly([*command, "-c", f"{folder}/device.c", "-o", f"{folder}/device.o"])
    except CompileError as error:
        fault = "the C that simcc made of the PTX does not compile, which is a fault in simcc"
        raise CompileError(f"{str(error)[:2000]}\nsimcc: error: {fault}\n") from None
    results.keep(job, key, [f"{folder}/device.c", f"{folder}/device.o"])


def make_module(job: Job, ptx: str, target: str) -> None:
    """A shared object, for a running program that has been handed this PTX."""
    copy(ptx, job.path("device.ptx"))
    make_object(job, job.scratch, "-fPIC")
    job.run([*job.cxx, "-shared", "-Wl,-Bsymbolic", job.path("device.o"), "-lm", "-o", target])
