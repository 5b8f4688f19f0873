"""Writes a PTX function as a C function that one CUDA thread runs.

Each register becomes a variable, each instruction a statement, and each branch a goto.
"""

from collections.abc import Iterable, Iterator

from .instructions import translate_instruction
from .instructions.control import label
from .layout import parameter_offsets
from .loops import in_running_order
from .profiling import LoopCounter, announce_operands
from .resources import may_return_early
from .syntax import Function, Instruction
from .writer import Writer, c_name, c_type


def signature(function: Function, name: str) -> str:
    if function.is_kernel:
        return f"void {name}(const void *parameters)"
    return f"void {name}(void *result, void *const *arguments)"


def register_declarations(instructions: Iterable[Instruction]) -> Iterator[str]:
    """A register that is read before it is written holds rubbish on a GPU, and here zero."""
    by_type: dict[str, dict[str, None]] = {}
    for instruction in instructions:
        for register in instruction.reads() + instruction.writes():
            by_type.setdefault(c_type(register.type), {})[c_name("r", register.name)] = None
    for kind, names in by_type.items():
        yield f"{kind} {' = 0, '.join(names)} = 0;"


def variable_declarations(function: Function) -> Iterator[str]:
    if function.is_kernel:
        starts = [f"(char *)parameters + {offset}" for offset in parameter_offsets(function)[0]]
    else:
        starts = [f"arguments[{k}]" for k in range(len(function.parameters))]
    for variable, start in zip(function.parameters, starts, strict=True):
        yield f"char *const {c_name('own', variable.name)} = {start};"
    for variable in function.results:
        yield f"char *const {c_name('own', variable.name)} = result;"
    for variable in function.variables:
        if variable.space in ("local", "param"):
            name = c_name("own", variable.name)
            yield f"_Alignas({variable.alignment}) char {name}[{variable.size}];"


def leaves_something_behind(i: Instruction) -> bool:
    """Whether a thread that may run this must say when it ends."""
    return i.opcode in ("cp", "call") or i.name.startswith("barrier.cluster")


def write_function(w: Writer, stack_bytes: int = 0) -> Iterator[str]:
    """`stack_bytes` is what a call takes of the stack on a GPU, if the checker is to count that."""
    function, counter = w.function, LoopCounter(w)
    apart = "__attribute__((noinline)) " if w.places else ""  # so that its locals end with it
    yield f"static {apart}{signature(function, c_name(w.version, function.name))} {{"
    yield "PTX_PROLOGUE; const uint3 thread = threadIdx;"
    yield from variable_declarations(function)
    yield from register_declarations(function.instructions())
    yield counter.declare()
    yield from [f"ptx_use_stack({stack_bytes});"] if stack_bytes else []
    if w.places:
        for number in in_running_order(function):  # which is the order of the table of places
            for instruction in function.blocks[number].instructions:
                w.place(instruction)
    for block in function.blocks:
        yield from (f"{label(name)}:;" for name in block.labels)
        if w.places and block.instructions:
            yield f"sim_observe_basic_block({w.place(block.instructions[0])});"
        elif block.instructions:
            yield counter.count(block.instructions[0].line)
        for instruction in block.instructions:
            yield announce_operands(w, instruction) + translate_instruction(w, instruction)
    yield "end:;" + counter.report("runs")
    yield from [f"ptx_use_stack(-{stack_bytes});"] if stack_bytes else []
    if w.places and function.is_kernel and not may_return_early(function):
        yield "sim_kernel_end();"
    if function.is_kernel and any(map(leaves_something_behind, function.instructions())):
        yield "ptx_thread_ends();"
    yield "}"
