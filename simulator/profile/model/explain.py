"""Explains a predicted time in the user's terms: by line, by kind of stall, and by operation."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping

from . import overlap
from .demands import LOADS, SHARED, ByLine, Code
from .frequencies import RARE_ROUTINE
from .latency import Waits
from .machine_code import Instruction
from .occupancy import SCHEDULERS
from .record import SourceLine


def _stall_reason(at: Instruction, cause: Instruction) -> str:
    if at is cause:
        return "Barrier" if at.opcode == "BAR" else "Wait"
    is_long = cause.opcode in LOADS or cause.opcode == "LDGDEPBAR"
    return "Long Scoreboard" if is_long and cause.opcode not in SHARED else "Short Scoreboard"


def _shares(amounts: Mapping[str, float]) -> dict[str, float]:
    total = sum(amounts.values())
    return {name: amount / total for name, amount in amounts.items() if amount > 0}


def blame(parts: Iterable[tuple[Waits, float]]) -> tuple[ByLine, dict[str, float]]:
    """Shares the latency among lines, and among reasons. Each part comes with its share of it."""
    lines: ByLine = defaultdict(float)
    reasons: dict[str, float] = defaultdict(float)
    for waits, share in parts:
        total = sum(waits.values())
        for (at, cause), cycles in waits.items() if total and share else ():
            lines[cause.ptx_line] += share * cycles / total
            reasons[_stall_reason(at, cause)] += share * cycles / total
    return lines, _shares(reasons)


class Explainer:
    def __init__(self, code: Code) -> None:
        launch = code.launch
        self.code, self.launch, self.shape = code, launch, code.shape
        sites = (*launch.basic_blocks, *launch.accesses)
        self.users_files = {os.path.abspath(site.file): site.file for site in sites if site.file}
        # The code of a slow path has no line of its own, and counts as its chief caller's.
        chief = max(launch.slow_paths, key=lambda path: path.runs, default=None)
        self.slow_line = chief.ptx_line if chief else 0

    def _source(self, ptx_line: int) -> SourceLine:
        """Code from a library's header counts as the user's line that it was inlined into."""
        instruction = self.shape.ptx.instructions.get(ptx_line or self.slow_line)
        for place in instruction.place.chain() if instruction and instruction.place else ():
            if place.line and (file := self.users_files.get(os.path.abspath(place.file))):
                return SourceLine(file, place.line)
        return SourceLine("", 0)

    def line_shares(
        self, bounds: Mapping[str, float], demands: Mapping[str, ByLine]
    ) -> dict[SourceLine, float]:
        """Each bound counts as it does in the time, and is shared among the lines that load it."""
        longest = max(bounds[bound] for bound in demands)
        weights = _shares({b: (bounds[b] / longest) ** overlap.LATENCY_NORM for b in demands})
        shares: dict[SourceLine, float] = defaultdict(float)
        for bound, weight in weights.items():
            total = sum(demands[bound].values())
            for ptx_line, amount in demands[bound].items():
                shares[self._source(ptx_line)] += weight * amount / total
        return shares

    def slow_operations(self, issue: ByLine) -> dict[str, tuple[SourceLine, float]]:
        """Those that a student may not know to be slow. Doubles count only among floats."""
        found: dict[str, dict[SourceLine, float]] = defaultdict(lambda: defaultdict(float))
        total = sum(issue.values())
        routines = (r for r in self.shape.kernel.routines if RARE_ROUTINE.search(r.name))
        in_slow_paths = sum(
            self.code.frequencies.get(block, 0.0) * len(block.instructions) / SCHEDULERS
            for routine in routines
            for block in routine.blocks
        )
        if in_slow_paths:
            found["slow path"][self._source(self.slow_line)] = in_slow_paths / total
        has_doubles = any(access.width in (8, 16) for access in self.code.accesses)
        for ptx_line, cycles in issue.items():
            ptx = self.shape.ptx.instructions.get(ptx_line)
            if ptx and "f64" in ptx.types and not has_doubles:
                found["double"][self._source(ptx_line)] += cycles / total
            elif ptx and ptx.opcode in ("div", "rem", "sqrt", "rcp") and "approx" not in ptx.name:
                kind = "division" if ptx.types[0][0] == "f" else "integer division"
                found[kind][self._source(ptx_line)] += cycles / total
        return {
            kind: (max(lines, key=lines.__getitem__), sum(lines.values()))
            for kind, lines in found.items()
        }

    def branches(self) -> dict[int, SourceLine]:
        ptx = self.shape.ptx
        ends = ((line, ptx.blocks[line].last_line) for line in self.code.runs if line in ptx.blocks)
        return {
            first: self._source(last)
            for first, last in ends
            if ptx.instructions[last].opcode == "bra" and ptx.instructions[last].guard
        }

    def flops(self) -> dict[str, float]:
        active: dict[int, float] = {b.ptx_line: b.lanes / b.runs for b in self.launch.basic_blocks}
        flops: dict[str, float] = defaultdict(float)
        for instruction, frequency in self.code.running():
            use, origin = (
                self.code.uses[instruction],
                self.shape.ptx.blocks.get(instruction.ptx_line),
            )
            if use.flops:
                lanes = active.get(origin.first_line, 32) if origin else 32
                flops[use.unit] += frequency * use.flops * (32 if use.unit == "tensor" else lanes)
        return dict(flops)
