"""How often each block of machine code runs, given how often each block of PTX did.

The two do not match one to one. ptxas unrolls loops, turns short branches into predicates, moves
instructions out of loops, and has slow paths of its own. So a block of machine code is judged by
its *witnesses*: instructions that stand for exactly one instruction of PTX.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_high

from ...ptx import loops, syntax
from . import loop_kinds
from .machine_code import Block, Instruction, Kernel, Routine

# The opcodes of machine code that an opcode of PTX becomes, if it becomes just one.
WITNESSES = {
    ptx: frozenset(machine.split())
    for several, machine in {
        "ld": "LDG LDS LDL LD",
        "st": "STG STS STL ST",
        "atom red": "ATOMG ATOM REDG RED ATOMS",
        "fma": "FFMA DFMA HFMA2",
        "add sub": "FADD DADD FFMA DFMA IADD3 VIADD HADD2",
        "mul mad": "FMUL DMUL IMAD HMUL2",
        "and or xor": "LOP3",
        "shl shr shf": "SHF",
        "min max": "FMNMX VIMNMX IMNMX",
        "setp": "FSETP DSETP ISETP",
        "ex2 lg2 sin cos rcp rsqrt sqrt div rem tanh": "MUFU",
        "shfl": "SHFL",
        "bar barrier": "BAR",
        "mma": "HMMA IMMA DMMA",
        "wgmma": "HGMMA QGMMA IGMMA",
        "ldmatrix": "LDSM",
        "tex": "TEX TLD",
    }.items()
    for ptx in several.split()
}
# On integers of 64 bits, these take several instructions of one kind.
IN_HALVES = {"mul", "mad", "and", "or", "xor", "shl", "shr", "min", "max", "shfl"}
# ptxas's routines for denormal numbers, infinities and the like: the slow paths.
RARE_ROUTINE = re.compile(r"__cuda_sm\w*(slowpath|mediumpath|_full)")

Loop = tuple[int, ...]  # the headers of a loop and of those around it


@dataclass
class PtxBlock:
    first_line: int
    last_line: int
    depth: int  # of loops
    entered_from: list[int]  # the first lines of the blocks that lead into its innermost loop
    loop_header: int  # that loop's first line
    only_waits: bool  # it spins on an mbarrier or a flag, for as long as the simulator makes it
    retries: bool  # or its loop may go round for as long as other threads get in the way
    is_counted: bool  # its loop is


class PtxMap:
    """For each line of a module's PTX, its instruction and its basic block."""

    def __init__(self, module: syntax.Module) -> None:
        self.instructions: dict[int, syntax.Instruction] = {}
        self.blocks: dict[int, PtxBlock] = {}
        for function in module.functions.values():
            if function.blocks:
                self._add(function)

    def _add(self, function: syntax.Function) -> None:
        graph = [block.successors for block in function.blocks]
        enclosing, before = loops.enclosing_loops(graph), loops.predecessors(graph)
        lines = [b.instructions[0].line if b.instructions else 0 for b in function.blocks]
        bodies: dict[int, list[syntax.Instruction]] = defaultdict(list)  # of loops, by header
        for number in loops.in_running_order(function):
            for header in enclosing[number]:
                bodies[header] += function.blocks[number].instructions
        spinning = {header for header, body in bodies.items() if loop_kinds.only_waits(body)}
        retrying = {header for header, body in bodies.items() if loop_kinds.may_retry(body)}
        counted = {header for header, body in bodies.items() if loop_kinds.is_counted(body)}
        for number, block in enumerate(function.blocks):
            header = enclosing[number][-1] if enclosing[number] else 0
            outside = [lines[node] for node in before[header] if header not in enclosing[node]]
            in_loop = bool(enclosing[number])
            waits = in_loop and (
                header in spinning or loop_kinds.waits_on_mbarrier(block.instructions)
            )
            retries = waits or (in_loop and header in retrying)
            last = block.instructions[-1].line if block.instructions else 0
            depth = len(enclosing[number])
            found = PtxBlock(
                lines[number],
                last,
                depth,
                outside,
                lines[header],
                waits,
                retries,
                header in counted,
            )
            for instruction in block.instructions:
                self.instructions[instruction.line] = instruction
                self.blocks[instruction.line] = found

    def is_witness(self, instruction: Instruction) -> bool:
        ptx = self.instructions.get(instruction.ptx_line)
        if not ptx or instruction.opcode not in WITNESSES.get(ptx.opcode, ()):
            return False
        if ptx.opcode in IN_HALVES and not {"s64", "u64", "b64"}.isdisjoint(ptx.types):
            return False
        others = {"MOV", "X", "EX", "CAST"}  # moves, upper halves, and ptxas's own atomic loops
        return not others & set(instruction.modifiers) and "param" not in ptx.modifiers


class RoutineShape:
    """What can be known of a routine before it has run."""

    def __init__(self, routine: Routine, ptx: PtxMap) -> None:
        self.routine, self.ptx = routine, ptx
        graph = [block.successors for block in routine.blocks]
        self.order, self.before = loops.reverse_postorder(graph), loops.predecessors(graph)
        self.rank = {number: position for position, number in enumerate(self.order)}
        self.loops = loops.enclosing_loops(graph)
        # By a PTX block's first line: the blocks that witness it, and its copies in each loop.
        self.witnessed: dict[int, set[int]] = defaultdict(set)
        tallies: dict[tuple[int, Loop], Counter[int]] = defaultdict(Counter)
        for number in self.order:
            for instruction in filter(ptx.is_witness, routine.blocks[number].instructions):
                first_line = ptx.blocks[instruction.ptx_line].first_line
                self.witnessed[number].add(first_line)
                tallies[first_line, self.loops[number]][instruction.ptx_line] += 1
        self.copies: dict[int, dict[Loop, int]] = defaultdict(dict)
        for (first_line, loop), tally in tallies.items():
            copies, origin = median_high(tally.values()), ptx.blocks[first_line]
            if loop and len(loop) == origin.depth and not origin.is_counted:
                copies = min(copies, self._branches_in(loop))
            self.copies[first_line][loop] = copies

    def _branches_in(self, loop: Loop) -> int:
        blocks = (self.routine.blocks[n] for n in self.order if loop[-1] in self.loops[n])
        return max(1, sum(b.instructions[-1].guarded or len(b.successors) > 1 for b in blocks))

    def _runs_of_copies(self, first_line: int, runs: Mapping[int, float]) -> dict[Loop, float]:
        """Shares a PTX block's runs among its copies. An unrolled loop takes all that it can."""
        block, copies = self.ptx.blocks[first_line], self.copies[first_line]
        total = runs.get(first_line, 0.0)
        main = max(copies, key=lambda loop: (min(len(loop), block.depth), copies[loop]))
        others = sum(copies.values()) - copies[main]
        entries = sum(runs.get(line, 0.0) for line in block.entered_from)
        if not others or not block.depth or not entries:
            return dict.fromkeys(copies, total / (copies[main] + others))
        trips = runs.get(block.loop_header, 0.0) / entries
        left_over = total * (trips % copies[main]) / trips if trips else 0.0
        if abs(trips - round(trips)) > 0.01:  # the warps differ, so some are left over in most
            left_over = total * min(1.0, (copies[main] - 1) / 2 / trips)
        shares = dict.fromkeys(copies, left_over / others)
        shares[main] = (total - left_over) / copies[main]
        return shares

    def _unwitnessed(self, block: Block, runs: Mapping[int, float], arriving: float) -> float:
        origins = (self.ptx.blocks.get(i.ptx_line) for i in block.instructions)
        counts = [runs.get(origin.first_line, 0.0) for origin in origins if origin]
        return min(arriving, max(counts, default=arriving))

    def _by_even_chances(self, entries: float) -> dict[Block, float]:
        """For a slow path, which has no PTX. Each of its branches is taken half of the time."""
        blocks = self.routine.blocks
        found: dict[Block, float] = {}
        for number in self.order:
            earlier = (blocks[n] for n in self.before[number] if blocks[n] in found)
            arriving = sum(found[before] / len(before.successors) for before in earlier)
            found[blocks[number]] = arriving if number else entries
        return found

    def frequencies(
        self, runs: Mapping[int, float], slow_parts: Mapping[int, float], entries: float
    ) -> dict[Block, float]:
        """`runs` is by the first line of each PTX block, and `slow_parts` by an operation's."""
        if RARE_ROUTINE.search(self.routine.name):
            return self._by_even_chances(entries)
        blocks = self.routine.blocks
        found: dict[Block, float] = {}
        shares = {line: self._runs_of_copies(line, runs) for line in self.copies}
        for number in self.order:
            block, loop = blocks[number], self.loops[number]
            earlier = [blocks[n] for n in self.before[number] if blocks[n] in found]
            arriving = sum(found[before] for before in earlier) if number else entries
            votes = [shares[line][loop] for line in self.witnessed.get(number, ())]
            if loop and loop[-1] == number:
                members = (n for n in self.order if self.loops[n] == loop)
                inside = [shares[line][loop] for n in members for line in self.witnessed.get(n, ())]
                found[block] = max(votes or inside, default=arriving)
                continue
            if RARE_ROUTINE.search(block.instructions[-1].target):
                votes = [arriving * slow_parts.get(block.instructions[-1].ptx_line, 0.0)]
            certain = [found[before] for before in earlier if len(before.successors) == 1]
            guess = max(votes) if votes else self._unwitnessed(block, runs, arriving)
            most = found[blocks[loop[-1]]] if loop else entries
            found[block] = min(max([guess, *certain]), most) if number else entries
        return found


class KernelShape:
    def __init__(self, kernel: Kernel, ptx: PtxMap) -> None:
        self.kernel, self.ptx = kernel, ptx
        self.routines = [RoutineShape(routine, ptx) for routine in kernel.routines]

    def without_spinning(self, runs: Mapping[int, float]) -> dict[int, float]:
        """As if every wait ended at its first try."""
        runs = dict(runs)
        for line in runs:
            loop = self.ptx.blocks.get(line)
            if loop and loop.only_waits and self.ptx.blocks[loop.loop_header].only_waits:
                runs[line] = min(runs[line], sum(runs.get(n, 0.0) for n in loop.entered_from))
        return runs

    def frequencies(
        self, runs: Mapping[int, float], slow_runs: Mapping[int, float], warps: float
    ) -> dict[Block, float]:
        """A routine follows those that call it, so one pass finds how often each is entered."""
        slow_parts = {
            line: slow / max(slow, runs.get(self.ptx.blocks[line].first_line, 0.0))
            for line, slow in slow_runs.items()
            if slow and line in self.ptx.blocks  # or it is in a function of another file
        }
        runs = self.without_spinning(runs)
        calls: dict[str, float] = defaultdict(float, {self.kernel.routines[0].name: warps})
        found: dict[Block, float] = {}
        for shape in self.routines:
            own = shape.frequencies(runs, slow_parts, calls[shape.routine.name])
            for block, frequency in own.items():
                if block.instructions[-1].opcode == "CALL":
                    calls[block.instructions[-1].target] += frequency
            found |= own
        return found
