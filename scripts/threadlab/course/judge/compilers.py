"""The command that builds each kind of part in each way."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from .. import ROOT
from ..rubric import Part
from . import MachineFault, Unavailable
from .kit import Kit
from .pinned_tools import PinnedTools

# plain: for this CPU. checked: under the race checker. counted: with the simulator's counts,
# or with OpenMP's threads taking turns.
# gpu: by nvcc, for the device. legal: by nvcc, only to see whether it compiles.
# recorded: by the pinned nvcc, for the simulator, to leave what a time is predicted from.
Flavour = Literal["plain", "checked", "counted", "gpu", "legal", "recorded"]

PASSED_ON = ("LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "SDKROOT", "THRUST_DIR")
WRAPPED = (
    *("GOMP_critical_start", "GOMP_critical_end", "GOMP_ordered_start", "GOMP_ordered_end"),
    *("GOMP_critical_name_start", "GOMP_critical_name_end"),
    *("__kmpc_critical", "__kmpc_end_critical", "__kmpc_ordered", "__kmpc_end_ordered"),
)
LEGAL_ARCH = "sm_80"  # what the simulator stands for
STRICT_C = ("implicit-function-declaration", "incompatible-pointer-types", "return-type")


class CompileError(Exception):
    """The message is the compiler's."""


def _command(variable: str, default: str) -> list[str]:
    """The compiler's command, with a full path if it is installed."""
    first, *rest = shlex.split(os.environ.get(variable, "").strip() or default)
    found = shutil.which(first)
    return [os.path.abspath(found) if found else first, *rest]


class Compilers:
    def __init__(self) -> None:
        self.cc, self.cxx = _command("CC", "cc"), _command("CXX", "c++")
        self.nvcc = _command("NVCC", "nvcc")
        found = [*map(shutil.which, ("gcc", "ld", "sh", self.cc[0], self.cxx[0], self.nvcc[0]))]
        programs = [Path(path).absolute() for path in found if path]
        env = {name: os.environ[name] for name in PASSED_ON if os.environ.get(name)}
        env["PATH"] = ":".join([*(str(path.parent) for path in programs), "/usr/bin", "/bin"])
        env |= {"CC": shlex.join(self.cc), "CXX": shlex.join(self.cxx), "LC_ALL": "C"}
        env["PYTHON"] = os.path.realpath(sys.executable)  # simcc's, if the system has none
        env["SIM_FRONT_END"] = "source"  # a mark must not depend on whether nvcc is installed
        self.kit = Kit(env, [f"{path.resolve()} {path.stat().st_mtime}" for path in programs])
        self.common = self.kit.folder / "homework/common"
        self.pinned = PinnedTools(self.kit)

        # A compiler may live outside the system's folders, as a cluster's modules do.
        prefixes = [p.parent.parent for path in programs for p in (path, path.resolve())]
        prefixes += [Path(p) for name in PASSED_ON for p in env.get(name, "").split(":") if p]
        if not any(Path("/usr/bin").glob("python3.[1-9][0-9]")):
            prefixes.append(Path(sys.base_prefix))
        self.prefixes = [
            path
            for path in dict.fromkeys(prefix.resolve() for prefix in prefixes)
            if not any(own.is_relative_to(path) for own in (Path.home(), self.kit.scratch))
            and not path.is_relative_to("/usr")
        ]

    def probe(self, *words: str, top: Path | None = None) -> list[str]:
        script = (top or self.kit.folder) / "scripts/probe"
        tools = {"CC": self.cc, "CXX": self.cxx, "NVCC": self.nvcc}
        env = {name: " ".join(command) for name, command in tools.items()}
        return shlex.split(self.kit.trusted(["sh", script, *words], PYTHON=sys.executable, **env))

    def confine(self) -> Path:
        command = [*self.cc, "-O1", str(self.common / "confine.c"), "-o", "confine"]
        self.kit.once("confine", lambda: self.kit.trusted(command))
        return self.kit.folder / "confine"

    def command(self, part: Part, flavour: Flavour, arch: str) -> list[str]:
        """Makes `program` of `unit`."""
        kind, first = part.kind, part.precompiled
        unit = ["unit.c" if kind == "openmp" else "unit.cu", f"-I{self.common}"]
        if flavour in ("gpu", "legal"):
            return [*self._nvcc(flavour, arch, first), *unit, "-o", "program"]
        if flavour == "recorded":
            return [*self.pinned.simcc(self._simcc()), *unit, *self._driver(), "-o", "program"]
        if kind == "cuda":
            how = {"plain": "-O1", "checked": "--check", "counted": "--count"}[flavour]
            simcc = self._simcc()
            simcc = self.pinned.through_nvcc(simcc) if part.needs_nvcc else simcc
            return [*simcc, "-std=c++17", how, *unit, *self._driver(), "-o", "program"]

        compiler = self.cc if kind == "openmp" else self.cxx
        if flavour == "plain":
            openmp, threads = self._openmp(compiler), self._object("threads", compiler)
            wraps = [f"-Wl,--wrap={name}" for name in WRAPPED if sys.platform == "linux"]
        else:
            openmp, threads, wraps = self._in_turns(compiler, flavour), self._object("turns"), []
            openmp += ["-g0"] if kind == "thrust" and flavour == "counted" else []
        if kind == "openmp":
            flags = ["-std=gnu11", "-O2", *(f"-Werror={warning}" for warning in STRICT_C)]
            flags += part.flags if flavour == "plain" else []
        else:
            flags = self._thrust_flags()
            flags += self._precompiled([*flags, *openmp], first, flavour != "checked")
        objects = ["-x", "none", self._object("driver"), threads, *wraps, "-pthread"]
        return [*compiler, *flags, *unit, *objects, *openmp, "-lm", "-o", "program"]

    def _nvcc(self, flavour: Flavour, arch: str, first: Sequence[str]) -> list[str]:
        if not os.path.isabs(self.nvcc[0]):
            raise Unavailable("nvcc is not installed")
        words = [
            *self.nvcc,
            "-std=c++17",
            "--extended-lambda",
            "-Werror=cross-execution-space-call",
        ]
        words += [word for header in first for word in ("-include", header)]
        if flavour == "legal":
            # Every step but the host's own compiler, which the other builds have run already.
            return [*words, f"-arch={LEGAL_ARCH}", "-cuda", "-Xptxas=-O0"]
        return [*words, "-O3", *self._recipe("gpu", arch), *self._driver()]

    def _recipe(self, *words: str) -> list[str]:
        """The flags that lessons are built with too."""
        name = "-".join(["recipe", *words])
        return shlex.split(self.kit.once(name, lambda: shlex.join(self.probe("recipe", *words))))

    def _simcc(self) -> list[str]:
        """Its cache is filled here, as the sandbox cannot write to it."""
        simcc = ["sh", str(self.kit.folder / "scripts/simcc")]

        def warm() -> str:
            (self.kit.folder / "warm.cu").write_text("int main() {}\n")
            env = {name: self.kit.env[name] for name in ("CC", "CXX", "PYTHON", "SIM_FRONT_END")}
            with self.kit.earlier_objects():
                return self.kit.trusted([*simcc, "warm.cu", "-o", "warm"], **env)

        self.kit.once("simulator", warm)
        return simcc

    def _driver(self) -> list[str]:
        return [self._object("driver"), self._object("threads")]

    def _object(self, name: str, with_openmp_of: list[str] | None = None) -> str:
        compiler = with_openmp_of or self.cc
        flags = self._openmp(compiler) if with_openmp_of else []
        path = self.kit.folder / f"{name}-{_digest(*compiler, *flags)}.o"
        source = str(self.common / f"{name}.c")
        command = [*compiler, "-O1", "-fPIC", *flags, "-c", "-x", "c", source, "-o", str(path)]
        self.kit.once(path.stem, lambda: self.kit.trusted(command))
        return str(path)

    def _openmp(self, compiler: list[str]) -> list[str]:
        language = "c" if compiler is self.cc else "c++"
        probe = ("flags", language, "openmp")
        return shlex.split(self.kit.once(language, lambda: shlex.join(self.probe(*probe))))

    def _in_turns(self, compiler: list[str], flavour: Flavour) -> list[str]:
        """The flags for the runtime in ompcheck/."""

        def find() -> str:
            script = self.kit.folder / "scripts/check-flags"
            mode = ["--count"] if flavour == "counted" else []
            flags = self.kit.trusted(["sh", script, " ".join(compiler), *mode])
            for flag in shlex.split(flags):
                if flag.startswith("-DCHECKER_MISSING="):
                    raise Unavailable(flag.partition("=")[2].strip('"'))
            return flags

        flags = shlex.split(self.kit.once(f"{flavour}-{_digest(*compiler)}", find))
        return [*flags, "-DHW_IN_TURNS"]

    def _thrust_flags(self) -> list[str]:
        def find() -> str:
            # Headers that pip has to fetch are kept beside the project, where that is possible.
            lasting = os.access(ROOT, os.W_OK) or (ROOT / ".deps/thrust").is_dir()
            found = self.probe("thrust", top=ROOT if lasting else None)
            if not found:
                raise MachineFault("Thrust's headers are missing, and pip could not fetch them")
            folder = Path(found[0]).resolve()
            if folder.is_relative_to("/usr"):
                return str(folder)
            return str(self.kit.adopt(folder, ["thrust", "cub", "cuda", "nv"]))

        flags = [*self._recipe("thrust"), "-O1", "-Werror=return-type", "-pthread"]
        # Thrust would cut its work into one piece for each core, and so be serial on one.
        flags += ["-Domp_get_num_procs=omp_get_max_threads"]
        return [*flags, "-isystem", self.kit.once("thrust", find)]

    def _precompiled(self, flags: list[str], headers: Sequence[str], compile_it: bool) -> list[str]:
        """Thrust's headers are most of a build. gcc can read them once for a whole class."""
        path = self.kit.folder / f"first-{_digest(*flags, *headers)}.h"

        def make() -> str:
            path.write_text("".join(f"#include <{header}>\n" for header in headers))
            if headers and compile_it and "clang" not in self.kit.trusted([*self.cxx, "--version"]):
                header = ["-c", "-x", "c++-header", str(path), "-o", f"{path}.gch"]
                self.kit.trusted([*self.cxx, *flags, *header])
            return ""

        self.kit.once(path.stem, make)
        return ["-include", str(path)]


def _digest(*words: str) -> str:
    return hashlib.sha256("\0".join(words).encode()).hexdigest()[:12]
