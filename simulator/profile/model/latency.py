"""How long one warp takes with an SM to itself, by the schedule that ptxas wrote into its code.

A warp issues in order. After each instruction it stalls for a fixed number of cycles, and before
one it may wait for scoreboards, which are busy until an earlier load or slow operation is done.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .frequencies import KernelShape, RoutineShape
from .gpu import Gpu, interpolate
from .machine_code import NO_SCOREBOARD, Block, Instruction
from .occupancy import SCHEDULERS
from .pipes import Use


class Misses(NamedTuple):
    """The chances that a load has to wait for L2, and that it has to wait for DRAM."""

    l1: float = 0.0
    l2: float = 0.0
    array: int = 0
    leads: float = 1.0  # the part of those that it starts itself; in the rest it joins another load


@dataclass
class State:
    """What is under way. Times count from the start of the block of code."""

    results: dict[int, tuple[float, Instruction]] = field(default_factory=dict)  # by scoreboard
    free_at: dict[str, float] = field(default_factory=dict)  # by unit
    misses: dict[int, Misses] = field(default_factory=dict)  # of the loads in flight, by array

    def after(self, cycles: float) -> State:
        return State(
            {n: (time - cycles, by) for n, (time, by) in self.results.items() if time > cycles},
            {unit: time - cycles for unit, time in self.free_at.items() if time > cycles},
            dict(self.misses),
        )


# Cycles, by the instruction at which they pass and the one that is to blame.
Waits = dict[tuple[Instruction, Instruction], float]


class Warp:
    def __init__(
        self, gpu: Gpu, uses: Mapping[Instruction, Use], misses: Mapping[Instruction, Misses]
    ) -> None:
        self.gpu, self.uses, self.misses = gpu, uses, misses

    def _latency(self, instruction: Instruction, state: State) -> float:
        """Loads come back in order, so each is as slow as the slowest before it. Loads from one
        array tend to miss in turn, and loads from different arrays to miss together."""
        if instruction not in self.misses:
            return self.uses[instruction].latency
        own, levels = self.misses[instruction], self.gpu.latency
        # A load that it would join has either landed, or is among those in flight.
        own = own._replace(l1=own.l1 * own.leads, l2=own.l2 * own.leads)
        others = state.misses.get(own.array, Misses())
        state.misses[own.array] = Misses(others.l1 + own.l1, others.l2 + own.l2)
        in_l1 = min(1.0, max(misses.l1 for misses in state.misses.values()))
        in_l2 = min(1.0, max(misses.l2 for misses in state.misses.values()))
        from_dram = sum(misses.l2 for misses in state.misses.values())
        slowest = levels["dram"] + interpolate(self.gpu.curves["slowest_line"], from_dram)
        beyond_l1 = in_l1 * (levels["l2"] - levels["l1"]) + in_l2 * (slowest - levels["l2"])
        return self.uses[instruction].latency + beyond_l1

    def _run(self, block: Block, entering: State) -> tuple[Waits, State]:
        state, now = entering.after(0), 0.0
        waits: Waits = defaultdict(float)
        copied = 0.0  # when the asynchronous copies so far will have landed
        for instruction in block.instructions:
            use, awaited = self.uses[instruction], instruction.waits_for
            if instruction.opcode == "DEPBAR" and instruction.operands.endswith(", 0x0"):
                awaited |= 1 << int(instruction.operands[2])  # SB0, 0x0: none may be left
            for scoreboard in [n for n in state.results if awaited >> n & 1] if awaited else ():
                ready, cause = state.results.pop(scoreboard)
                if cause in self.misses:
                    state.misses.clear()
                waits[instruction, cause] += max(0.0, ready - now)
                now = max(now, ready)

            if instruction.opcode == "WARPGROUP" and instruction.operands.endswith("gsb0, 0x0"):
                done = state.free_at.get("tensor", 0.0) + self.gpu.latency["shuffle"]
                waits[instruction, instruction] += max(0.0, done - now)  # for every wgmma so far
                now = max(now, done)

            # A pipe is a quarter of the SM's, and holds the warp up. Memory has a queue.
            start = max(now, state.free_at.get(use.unit, 0.0))
            is_pipe = use.unit not in ("l1", "constant", "barriers")
            state.free_at[use.unit] = start + use.cycles * (SCHEDULERS if is_pipe else 1)
            ready = start + self._latency(instruction, state)
            if instruction.opcode == "LDGSTS":
                copied = ready
            if instruction.sets != NO_SCOREBOARD:
                ready = max(ready, copied) if instruction.opcode == "LDGDEPBAR" else ready
                if ready >= state.results.get(instruction.sets, (0.0,))[0]:
                    state.results[instruction.sets] = (ready, instruction)
            issued = (start if is_pipe else now) + instruction.stall
            issued = max(issued, ready) if instruction.opcode in ("BAR", "MEMBAR") else issued
            waits[instruction, instruction] += issued - now
            now = issued
        return waits, state.after(now)

    def waits(self, kernel: KernelShape, frequencies: Mapping[Block, float]) -> Waits:
        total: Waits = {}
        for routine in kernel.routines:
            total |= self._waits_in(routine, frequencies)
        return total

    def _waits_in(self, shape: RoutineShape, frequencies: Mapping[Block, float]) -> Waits:
        """The first pass finds what is under way at the end of each block, even round a loop."""
        blocks = shape.routine.blocks
        running = [number for number in shape.order if frequencies[blocks[number]] > 0]
        leaving: dict[int, State] = {}
        total: Waits = defaultdict(float)
        for is_last_pass in (False, True):
            for number in running:
                block, most = blocks[number], -1.0
                for before, times in _ways_in(shape, number, frequencies):
                    waits, state = self._run(block, leaving.get(before, State()))
                    if times > most:
                        most, usual = times, state
                    if not is_last_pass:
                        continue
                    for key, cycles in waits.items():
                        total[key] += times * cycles
                    if before not in (number - 1, -1):
                        jump = blocks[before].instructions[-1]
                        total[jump, jump] += times * self.gpu.latency["branch"]
                leaving[number] = usual
        return total


def _ways_in(
    shape: RoutineShape, number: int, frequencies: Mapping[Block, float]
) -> list[tuple[int, float]]:
    """Shares a block's runs among the blocks before it, the rarest first. -1 is none of them."""
    blocks, ways = shape.routine.blocks, []
    left = frequencies[blocks[number]]
    for times, before in sorted((frequencies.get(blocks[n], 0.0), n) for n in shape.before[number]):
        if min(times, left) > 0:
            ways.append((before, min(times, left)))
            left -= min(times, left)
    return [*ways, (-1, left)] if left > 0 else ways
