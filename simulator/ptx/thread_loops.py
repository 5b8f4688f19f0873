"""Writes a kernel as one C function for a whole block, with a loop over its threads.

That is much faster than a stack for each thread, but serves only if no thread waits anywhere but
at __syncthreads. There a thread notes where it is, and the loop goes on to the next. When all have
had their turn the loop starts again, and each resumes. Registers that outlast a barrier are saved
in arrays, with an element for each thread.

Straight code between two barriers gets a second loop, which the C compiler can vectorise.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from .functions import register_declarations, variable_declarations
from .instructions import translate_instruction
from .instructions.atomics import registers_read
from .instructions.barriers import is_whole_block_barrier
from .instructions.control import label
from .instructions.memory import access_size, is_strong
from .layout import called_by
from .loops import enclosing_loops
from .profiling import LoopCounter
from .strides import strides_along_x
from .syntax import Address, Function, Instruction, Module, Register, Special, Symbol
from .writer import Writer, c_name, c_type, space_of

WITH_OTHER_THREADS = {
    *("bar", "barrier", "mbarrier", "nanosleep", "cp", "exit"),
    *("shfl", "vote", "match", "redux", "elect", "activemask"),
    *("mma", "wmma", "wgmma", "ldmatrix", "stmatrix", "movmatrix"),
}
VECTORISABLE = {"add", "sub", "mul", "mad", "fma", "min", "max", "neg", "abs", "mov", "shl", "cvt"}
LONGEST_VECTORISED = 400  # instructions; the C compiler is slow on longer loops


def may_wait(function: Function) -> bool:
    """Whether a thread may need another to run, anywhere but at a kernel's __syncthreads."""
    read = registers_read(function)
    loops = enclosing_loops([block.successors for block in function.blocks])
    for block, loop in zip(function.blocks, loops, strict=True):
        for i in block.instructions:
            if function.is_kernel and (i.opcode == "exit" or is_whole_block_barrier(i)):
                continue
            repeats = bool(loop) or not function.is_kernel
            polls = i.opcode == "atom" and repeats and not read.isdisjoint(i.writes())
            watched = i.opcode in ("ld", "st") and (is_strong(i) or "cg" in i.modifiers)
            if polls or watched or i.opcode in WITH_OTHER_THREADS or "async" in i.modifiers:
                return True
    return False


def fits_in_a_loop(module: Module, kernel: Function) -> bool:
    """The functions that it calls must be known, and must not ask which thread they are in."""
    called = called_by(module, kernel)
    if not all(function.blocks for function in called) or any(map(may_wait, [kernel, *called])):
        return False
    for function in [kernel, *called]:
        for i in function.instructions():
            if i.opcode == "call" and not isinstance(i.operands[i.has_result], Symbol):
                return False
            if function is not kernel and any(isinstance(x, Special) for x in i.operands):
                return False
    keeps_locals = any(variable.space == "local" for variable in kernel.variables)
    if any(i.opcode == "alloca" for i in kernel.instructions()):
        return False
    return not (keeps_locals and any(map(is_whole_block_barrier, kernel.instructions())))


@dataclass
class Piece:
    """A basic block, or the part of one that lies between barriers."""

    labels: list[str]
    first_line: int = 0  # of the basic block, if the piece starts one
    instructions: list[Instruction] = field(default_factory=list)
    barrier: Instruction | None = None  # that ends it; the thread resumes in the next piece
    successors: list[int] = field(default_factory=list)  # that a thread reaches without stopping
    needs: set[Register] = field(default_factory=set)  # from before it, until the thread stops


def cut_at_barriers(kernel: Function) -> list[Piece]:
    pieces: list[Piece] = []
    first, last = [], []  # of each block
    for block in kernel.blocks:
        first.append(len(pieces))
        pieces.append(Piece(block.labels, block.instructions[0].line if block.instructions else 0))
        for i in block.instructions:
            if is_whole_block_barrier(i):
                pieces[-1].barrier = i
                pieces[-1].successors = [len(pieces)] if i.guard else []
                pieces.append(Piece([]))
            else:
                pieces[-1].instructions.append(i)
        last.append(pieces[-1])
    for block, piece in zip(kernel.blocks, last, strict=True):
        piece.successors = [first[successor] for successor in block.successors]
    return pieces


def find_needs(pieces: list[Piece]) -> None:
    """Liveness analysis. An instruction under a predicate may keep its result's old value."""
    written: list[set[Register]] = [set() for _ in pieces]
    for piece, defined in zip(pieces, written, strict=True):
        for i in [*piece.instructions, *filter(None, [piece.barrier])]:
            piece.needs |= {*i.reads(), *(i.writes() if i.guard else [])} - defined
            defined.update(i.writes())
    changed = True
    while changed:
        changed = False
        for piece, defined in zip(reversed(pieces), reversed(written), strict=True):
            later = {register for s in piece.successors for register in pieces[s].needs} - defined
            changed |= not later <= piece.needs
            piece.needs |= later


def name(register: Register) -> str:
    return c_name("r", register.name)


def in_order(registers: set[Register]) -> list[Register]:
    return sorted(registers, key=name)


class LoopWriter:
    def __init__(self, w: Writer) -> None:
        w.can_wait = False
        self.w, self.pieces = w, cut_at_barriers(w.function)
        self.stops = [k + 1 for k, piece in enumerate(self.pieces) if piece.barrier]
        if self.stops:
            find_needs(self.pieces)
        self.saved = {register for stop in self.stops for register in self.pieces[stop].needs}
        self.counter = LoopCounter(w)
        self.record = "struct " + c_name("saved", w.function.name)

    def restore(self, piece: Piece) -> str:
        return " ".join(f"{name(r)} = saved->{name(r)}[t];" for r in in_order(piece.needs))

    def statements(self, piece: Piece) -> Iterator[str]:
        """Saves what the piece has changed, before any branch at its end."""
        code = [translate_instruction(self.w, i) for i in piece.instructions]
        changed = {r for i in piece.instructions for r in i.writes()} & self.saved
        ends_in_branch = bool(code) and piece.instructions[-1].opcode in ("bra", "brx")
        saves = " ".join(f"saved->{name(r)}[t] = {name(r)};" for r in in_order(changed))
        code.insert(len(code) - ends_in_branch, saves)
        yield from code

    def strided_accesses(self, piece: Piece) -> dict[Register, int]:
        """The stride along x of each address, if the piece can be vectorised; otherwise empty."""
        if not piece.barrier or piece.barrier.guard or len(piece.instructions) > LONGEST_VECTORISED:
            return {}
        changed = {r for i in piece.instructions for r in i.writes()}
        strides, found = self.w.remember(strides_along_x), {}
        for i in piece.instructions:
            bases = [x.base for x in i.operands if isinstance(x, Address)]
            loads_shared = i.opcode == "ld" and space_of(i) == "shared"
            names_thread = any(isinstance(x, Special) for x in i.operands)
            if i.guard or names_thread or not (i.opcode in VECTORISABLE or loads_shared):
                return {}
            for base in bases:
                if isinstance(base, Register) and (base in changed or base not in strides):
                    return {}
                if isinstance(base, Register):
                    found[base] = strides[base]
        return found

    def point(self, strides: dict[Register, int], x: str) -> None:
        self.w.known_pointers = {r: f"row_{name(r)} + {step} * {x}" for r, step in strides.items()}

    def vector_loop(self, stop: int) -> Iterator[str]:
        """For when all threads are here. Each address is that of the row's first, plus a stride."""
        piece = self.pieces[stop]
        strides = self.strided_accesses(piece)
        if not strides:
            return
        yield f"if (last_stop == {stop} && all_agree) {{"
        yield "for (long row = 0; row < count; row += block_shape.x) {"
        for r in strides:
            yield f"char *const row_{name(r)} = shared + (s32)saved->{name(r)}[row];"
        for i in piece.instructions:  # if two threads' addresses are aligned, then all are
            for x in ("0", "(block_shape.x > 1)") if i.opcode == "ld" else ():
                self.point(strides, x)
                yield f"PTX_ALIGNED({self.w.pointer(i.operands[1], 'shared')}, {access_size(i)});"
        yield "#pragma omp simd"
        yield "for (long x = 0; x < (long)block_shape.x; x++) { const long t = row + x;"
        yield from register_declarations(piece.instructions)
        yield self.restore(piece)
        self.point(strides, "x")
        yield from self.statements(piece)
        self.point({}, "")
        yield f"}} }} last_stop = {stop + 1}; }}"

    def thread_loop(self) -> Iterator[str]:
        yield "long t = 0; uint3 thread;"
        yield self.counter.only_if_counting("PTX_ROUND_OF_RUNS;")
        for axis in "zy":
            yield f"for (thread.{axis} = 0; thread.{axis} < block_shape.{axis}; thread.{axis}++)"
        next_thread = "thread.x++, t++" + self.counter.only_if_counting(", PTX_NEXT_THREADS_RUNS")
        yield f"for (thread.x = 0; thread.x < block_shape.x; {next_thread}) {{"
        yield from register_declarations(self.w.function.instructions())
        if self.stops:
            yield "switch (all_agree ? last_stop : saved->stop[t]) { case PTX_ENDED: continue;"
            for stop in self.stops:
                yield f"case {stop}: {self.restore(self.pieces[stop])} goto resume_{stop};"
            yield "}"
        for k, piece in enumerate(self.pieces):
            yield from (f"{label(text)}:;" for text in piece.labels)
            yield self.counter.count(piece.first_line)
            yield from self.statements(piece)
            if piece.barrier:
                guard = self.w.get(piece.barrier.guard, "pred") if piece.barrier.guard else "1"
                yield f"if ({guard}) {{ PTX_STOP({k + 1}); continue; }} resume_{k + 1}:;"
        yield f"end: {'PTX_STOP(PTX_ENDED)' if self.stops else ''}; }}"

    def write(self) -> Iterator[str]:
        function = c_name("loop", self.w.function.name)
        arrays = [
            f"{c_type(r.type).replace('bool', 'u8')} {name(r)}[PTX_SAVED];"
            for r in in_order(self.saved)
        ]
        yield f"{self.record} {{ int stop[PTX_SAVED]; {' '.join(arrays)} }};"
        yield "static __attribute__((noinline)) void"
        yield f"{function}(const void *restrict parameters, {self.record} *restrict saved) {{"
        yield "PTX_PROLOGUE;"
        yield from variable_declarations(self.w.function)
        yield self.counter.declare()
        if self.stops:
            yield "PTX_FOR_EACH_ROUND {"
            for stop in self.stops:
                yield from self.vector_loop(stop)
        yield from self.thread_loop()
        yield "}" if self.stops else ""
        yield self.counter.report("most_runs") + "}"
        room = f"ptx_room_to_save(sizeof({self.record}))" if self.stops else "0"
        yield f"static void {c_name('block', self.w.function.name)}(const void *parameters) {{"
        yield f"{function}(parameters, {room}); }}"
