"""Translates a PTX module into one C file. docs/ptx.md explains what comes out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import layout, thread_loops, variables
from .functions import signature, write_function
from .names import source_name
from .reader import read
from .resources import Resources, read_report
from .syntax import Function, Module, PtxError, Variable
from .writer import PlaceTable, Writer, c_name, c_string

# PTX lets integers wrap and reads any bytes as any type. It says itself where a product is fused.
SEMANTICS = ["-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno"]
C_FLAGS = ["-O1", "-march=native", "-fopenmp-simd", "-fstack-clash-protection", *SEMANTICS]
# Observed code spends its time in the observer, so these passes of gcc's cost more than they gain.
QUICKER_WHEN_OBSERVED = [
    *("-fira-region=one", "-fno-tree-dse", "-fno-dse", "-fno-tree-pta", "-fno-tree-sra"),
    *("-fno-tree-dominator-opts", "--param=sccvn-max-alias-queries-per-access=50"),
]


@dataclass
class Translator:
    module: Module
    versions: list[PlaceTable | None]  # each function is written once for each
    resources: dict[str, Resources]
    shared_of_functions: dict[str, Variable] = field(default_factory=dict)

    @property
    def observed(self) -> bool:
        return any(self.versions)

    @property
    def profiled(self) -> bool:
        return len(self.versions) == 2

    def resources_of(self, function: Function) -> Resources:
        return self.resources.get(function.name, Resources())

    def declare(self, function: Function) -> Iterator[str]:
        """A kernel's symbol is its record. A function's symbol runs the version that is wanted."""
        symbol = c_name("ptx_symbol", function.name)
        storage = variables.storage_class(function.linkage) if function.blocks else "extern"
        if function.is_kernel:
            yield f"{storage} ptx_kernel {symbol};"
        else:
            yield f"{storage} {signature(function, symbol)};"
        for version in ("plain", "observed") if function.blocks else ():
            yield f"static {signature(function, c_name(version, function.name))};"

    def choose_version(self, function: Function, name: str) -> str:
        arguments = "parameters" if function.is_kernel else "result, arguments"
        plain, observed = (c_name(version, function.name) for version in ("plain", "observed"))
        chosen = observed if self.observed else plain
        if self.profiled:
            chosen = f"(sim_observing ? {observed} : {plain})"
        return f"{signature(function, name)} {{ {chosen}({arguments}); }}"

    def define_function(self, function: Function) -> Iterator[str]:
        shared = layout.lay_out_for_function(layout.shared_variables(self.module, function))
        recursive = function.name in (f.name for f in layout.called_by(self.module, function))
        frame = self.resources_of(function).stack_bytes if recursive else 0
        for places in self.versions:
            w = Writer(self.module, function, shared.offsets, places, self.profiled)
            yield from write_function(w, frame if places else 0)
        yield self.choose_version(function, c_name("ptx_symbol", function.name))

    def define_kernel(self, kernel: Function) -> Iterator[str]:
        shared = layout.lay_out_for_kernel(
            self.module, kernel, self.shared_of_functions, self.observed
        )
        in_loop = None in self.versions and thread_loops.fits_in_a_loop(self.module, kernel)
        for places in self.versions:
            w = Writer(self.module, kernel, shared.offsets, places, self.profiled)
            yield from (
                thread_loops.LoopWriter(w).write() if in_loop and not places else write_function(w)
            )
        if in_loop:
            runs = {"record.run_block": c_name("block", kernel.name)}
            runs |= {"run": c_name("observed", kernel.name)} if self.observed else {}
        else:
            runs = {"run": c_name("run", kernel.name)}
            yield "static " + self.choose_version(kernel, runs["run"])
        yield from kernel_record(self, kernel, shared, runs)


def shared_record(variable: Variable, offset: str) -> str:
    name = c_string(source_name(variable.name))
    return f"{{{name}, {offset}, {variable.size}, {variable.alignment}}}"


def shape(kernel: Function, directive: str) -> str:
    numbers = kernel.directives.get(directive)
    return "{{{}, {}, {}}}".format(*(*numbers, 1, 1) if numbers else (0, 0, 0))


def kernel_record(
    t: Translator, kernel: Function, shared: layout.SharedLayout, runs: dict[str, str]
) -> Iterator[str]:
    offsets, total = layout.parameter_offsets(kernel)
    sizes = [parameter.size for parameter in kernel.parameters]
    placed = [shared_record(v, shared.offsets[v.name]) for v in shared.placed]
    fields = {
        "record.name": c_string(source_name(kernel.name)),
        "record.cluster": shape(kernel, "reqnctapercluster"),
        "record.local_bytes": t.resources_of(kernel).stack_bytes,
        "record.registers": t.resources_of(kernel).registers,
        "record.symbol": c_string(kernel.name),
        "record.ptx": "module_text" if t.profiled else 0,
        "record.architecture": re.sub(r"\D", "", t.module.target) or 0,
        **runs,
        "largest_block": shape(kernel, "maxntid"),
        "only_block": shape(kernel, "reqntid"),
        "parameter_count": len(sizes),
        "parameter_offsets": f"(const size_t[]){{{', '.join(map(str, [*offsets, total]))}}}",
        "parameter_sizes": f"(const size_t[]){{{', '.join(map(str, [*sizes, 0]))}}}",
        "shared": f"(const ptx_shared_variable[]){{{', '.join([*placed, '{0}'])}}}",
        "shared_guard": shared.guard,
        "static_shared": shared.static_bytes,
        "dynamic_offset": shared.dynamic_offset,
        "uses_reserved_shared": int(shared.uses_reserved),
    }
    storage = variables.storage_class(kernel.linkage)
    yield f"{storage} ptx_kernel {c_name('ptx_symbol', kernel.name)} = {{"
    yield from (f"    .{name} = {value}," for name, value in fields.items())
    yield "};"


def pointers(kind: str, prefix: str, names: list[str]) -> str:
    """An array of pointers that ends in a null one."""
    return f"({kind} *[]){{{''.join(f'&{c_name(prefix, name)}, ' for name in names)}0}}"


def cuda_version(text: str) -> int:
    release = re.search(r"Cuda compilation tools, release (\d+)\.(\d+)", text)
    return 1000 * int(release[1]) + 10 * int(release[2]) if release else 13000


def module_record(t: Translator, own: list[Variable], text: str, check: bool) -> Iterator[str]:
    """The module is loaded before the constructors of nvcc's own, which look for its kernels."""
    yield "static void store_addresses(void) {"
    for variable in own:
        yield from variables.store_addresses(t.module, variable)
    yield "}"
    yield "__attribute__((constructor(200))) static void load(void) {"
    yield "ptx_load_module(&module); }"
    kernels = pointers("ptx_kernel", "ptx_symbol", [k.name for k in t.module.kernels])
    named = pointers("ptx_variable", "ptx_symbol", [v.name for v in own])
    shared = pointers("ptx_shared_variable", "shared", list(t.shared_of_functions))
    places = "places, sizeof places / sizeof *places" if t.observed else "0, 0"
    yield f"static ptx_module module = {{{kernels}, {named}, {shared}, store_addresses, {places},"
    yield f"{int(check)}, {cuda_version(text)}}};"


def translate(text: str, watch: str = "", module_id: str = "", report: str = "") -> str:
    """C for a module. Raises PtxError for what we cannot run.

    If `watch` is "check" or "count", the code is observed: it announces what it does. For "profile"
    there is plain code too, and the PTX itself.
    `module_id` is the name that nvcc gives a module under -rdc, and `report` is
    what ptxas -v said.
    """
    module, places = read(text), PlaceTable()
    defined = [function for function in module.functions.values() if function.blocks]
    both = watch == "profile"
    t = Translator(
        module, [None, places] if both else [places] if watch else [None], read_report(report)
    )
    for function in defined:
        used = [] if function.is_kernel else layout.shared_variables(module, function)
        t.shared_of_functions |= {variable.name: variable for variable in used if variable.count}
        if any(variable.space == "reg" for variable in function.parameters + function.results):
            raise PtxError("the CUDA simulator lacks parameters in registers", function.place)
    in_memory = [v for v in module.variables.values() if v.space in variables.KINDS]

    head = ['#include "ptx.h"', "static ptx_module module;"]
    head += [f"static const char module_text[] = {c_string(text)};"] if both else []
    head += [variables.define(variable, t.observed) for variable in in_memory]
    for name, variable in t.shared_of_functions.items():
        head.append(
            f"static ptx_shared_variable {c_name('shared', name)} = {shared_record(variable, '0')};"
        )
    for function in module.functions.values():
        head += t.declare(function)

    body: list[str] = []
    for function in defined:
        body += t.define_kernel(function) if function.is_kernel else t.define_function(function)
    body += module_record(
        t, [v for v in in_memory if v.linkage != "extern"], text, watch == "check"
    )
    if module_id:
        body.append(f"PTX_LINKED_BINARY({module_id.strip()})")
    if t.observed:
        rows = ",\n".join(places.rows or ["{0}"])
        head.append(f"static const sim_place places[{max(len(places.rows), 1)}] = {{\n{rows}}};")
    return "\n".join([*head, *body, ""])
