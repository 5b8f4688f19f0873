"""Puts the model together: the time of one launch and its bounds."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from . import hazards, overlap, relays, stragglers
from .bounds import COMPUTE, IN_THE_SM
from .caches import Caches, Flow
from .demands import LOADS, ByLine, Code
from .explain import Explainer, blame
from .frequencies import KernelShape
from .gpu import Gpu, interpolate
from .latency import Misses, Waits, Warp
from .machine_code import Instruction, Kernel
from .occupancy import Occupancy, occupancy
from .record import SECTOR, Access, Launch, SourceLine
from .residency import Residency


@dataclass(frozen=True)
class Prediction:
    seconds: float
    bound: str
    bounds: dict[str, float]  # the seconds that each would take alone
    kernel: Kernel
    occupancy: Occupancy
    accesses: list[Access]
    line_shares: dict[SourceLine, float]
    branches: dict[int, SourceLine]  # by the line of PTX at which their basic block starts
    stalls: dict[str, float]  # the shares of a lone warp's time, by Nsight Compute's reasons
    slow_operations: dict[str, tuple[SourceLine, float]]  # the main line, and the share of issue
    phases: float  # of a block, between barriers
    imbalance: float  # the longest block over the mean
    waiting_for_blocks: float  # the share of the time by which other blocks' flags delay the last
    instructions: float  # issued by warps
    flops: dict[str, float]  # by pipe
    l2_bytes: float
    dram_bytes: float


class Predictor:
    """For one record. The time also depends on what L2 holds when the launch starts."""

    def __init__(self, launch: Launch, shape: KernelShape, gpu: Gpu) -> None:
        self.launch, self.shape, self.gpu = launch, shape, gpu
        self.occupancy = occupancy(launch, shape.kernel, gpu)
        self.code = Code(launch, shape, gpu)
        self.caches = Caches(launch, self.code.accesses, self.code.past_l1(), self.occupancy, gpu)
        self.explainer = Explainer(self.code)
        self.known: dict[tuple[float, ...], Prediction] = {}

    def predict(self, residency: Residency) -> Prediction:
        hits = self.caches.hits(residency)
        if hits not in self.known:
            self.known[hits] = self._predict(self.caches.flows(hits))
        return self.known[hits]

    def _misses(self, flows: Sequence[tuple[Access, Flow]]) -> dict[Instruction, Misses]:
        warps = self.launch.warps_in_block
        chances = {a.ptx_line: flow.misses(a, warps) for a, flow in flows if a.operation != "store"}
        return {
            instruction: chances.get(instruction.ptx_line, Misses())
            for instruction in self.code.uses
            if instruction.opcode in LOADS
        }

    def _imbalance(self) -> float:
        """The work of the sample's longest block, over the mean."""
        sample = self.launch.sample
        mean = sum(member.weight * member.critical_work for member in sample) / self.launch.blocks
        return max(member.critical_work for member in sample) / mean

    def _cost_of_extra_work(self, warp: Warp, waits: Waits, alone: float) -> overlap.Extra:
        """Work is a rough count, so the sample's longest block is walked through to price it."""
        if self._imbalance() <= overlap.UNEVEN:
            return overlap.Extra(1.0, 1.0)
        longest = sum(warp.waits(self.shape, self.code.in_longest_block()).values())
        mean = sum(waits.values()) / self.launch.blocks
        cycles = max(0.0, longest - mean) / (self._imbalance() - 1)
        return overlap.Extra(cycles / mean, cycles / alone)

    def _phase(self, demands: dict[str, float], times: float) -> float:
        """Of all the `times` that it runs. It ends with the warp that was unluckiest in DRAM."""
        spread = interpolate(self.gpu.curves["slowest_line"], self.launch.warps_in_block)
        waits = demands["dram_waits"]
        demands["latency"] += spread * min(waits, math.sqrt(waits * times))
        return overlap.one_phase(demands)

    def _alone(self, waits: Waits, misses: Mapping[Instruction, Misses], crossbar: ByLine) -> float:
        """The cycles of a block with an SM to itself. Its warps overlap only between barriers."""
        latency: dict[Instruction, float] = defaultdict(float)
        dram_waits: dict[Instruction, float] = defaultdict(float)  # their number
        for (at, cause), cycles in waits.items():
            latency[at] += cycles
            if at is not cause and cause in misses and misses[cause].l2:
                dram_waits[at] += cycles / self.gpu.latency["dram"] * misses[cause].l2
        crossing, total = dict(crossbar), 0.0
        phase: dict[str, float] = defaultdict(float)
        for routine in self.shape.kernel.routines[::-1]:  # the others join its first phase
            for block in routine.blocks:
                frequency = self.code.frequencies.get(block, 0.0)
                for instruction in block.instructions if frequency > 0 else ():
                    use = self.code.uses[instruction]
                    phase["latency"] += latency[instruction]
                    phase["dram_waits"] += dram_waits[instruction]
                    phase["issue"] += frequency * use.issue
                    phase[use.unit] += frequency * use.cycles
                    phase["crossbar"] += crossing.pop(instruction.ptx_line, 0.0)
                    if instruction.opcode == "BAR":
                        total += self._phase(phase, self.code.critical.get(block, 0.0))
                        phase.clear()
        total += self._phase(phase, self.launch.blocks)
        return total / self.launch.blocks + self.gpu.latency["next_block"]

    def _with_closing_atomics(self, totals: dict[str, float], alone: float) -> float:
        """The blocks of a single wave all get to their last atomics at once, with nothing left to
        overlap them. Only DRAM, which serves some blocks ahead of others, spreads them out."""
        if self.launch.blocks > self.caches.at_once or not self.code.ends_in_atomics():
            return 0.0
        others = totals | {"atomics": 0.0}
        before = overlap.Waves(self.launch, self.occupancy, self.gpu, others, alone).even_seconds()
        return before + totals["atomics"] * max(0.0, 1 - totals["dram"] / before)

    def _last_straggler(self, warp: Warp, waves: overlap.Waves) -> tuple[float, Waits]:
        """When it ends, and what it waits for."""
        each_run = stragglers.waits_for_a_run(self.code, warp)
        seconds = sum(each_run.values()) / self.gpu.clock_hz
        ends = [
            (waves.start_of(s.number) + s.runs * seconds, s.runs) for s in self.launch.stragglers
        ]
        end, runs = max(ends, default=(0.0, 0))
        return end, {cause: runs * cycles for cause, cycles in each_run.items()}

    def _predict(self, flows: Sequence[tuple[Access, Flow]]) -> Prediction:
        launch, gpu, code, explain = self.launch, self.gpu, self.code, self.explainer
        demands = code.cycles_in_the_sm(code.frequencies)
        code.add_traffic(self.caches, flows, demands)
        misses = self._misses(flows)
        for line, cycles in hazards.stalls_of_l1(code, misses).items():
            demands["l1"][line] += cycles
        totals = {
            unit: sum(by_line.values()) / (gpu.clock_hz if unit in IN_THE_SM else 1)
            for unit, by_line in demands.items()
        }
        warp = Warp(gpu, code.uses, misses)
        waits = warp.waits(self.shape, code.critical)  # of each block's slowest warp, summed
        alone = self._alone(waits, misses, demands.get("crossbar", {}))
        waves = overlap.Waves(launch, self.occupancy, gpu, totals, alone / gpu.clock_hz)

        behind = relays.cycles_behind(code, waits, alone, waves.size) / gpu.clock_hz
        usual_end = max(
            waves.seconds(self._cost_of_extra_work(warp, waits, alone)),
            waves.first_wave() + behind,
            self._with_closing_atomics(totals, waves.alone),
        )
        straggler_end, straggler_waits = self._last_straggler(warp, waves)
        running, starting = max(usual_end, straggler_end), launch.blocks * gpu.launch["block"]
        seconds = overlap.norm((running, starting), overlap.PIPE_NORM) + gpu.launch["gap"]

        chain = sum(waits.values()) / launch.blocks + gpu.latency["next_block"]
        bounds = waves.bounds() | {"blocks": starting, "launch": gpu.launch["gap"]}
        bounds["latency"] = waves.count * chain / gpu.clock_hz + running - waves.even_seconds()
        to_straggler = (running - usual_end) / bounds["latency"]
        demands["latency"], stalls = blame(
            ((waits, 1 - to_straggler), (straggler_waits, to_straggler))
        )
        barriers = (
            f for b, f in code.critical.items() for i in b.instructions if i.opcode == "BAR"
        )
        return Prediction(
            seconds,
            max(bounds, key=lambda bound: (bounds[bound], bound not in COMPUTE)),
            bounds,
            self.shape.kernel,
            self.occupancy,
            code.accesses,
            explain.line_shares(bounds, demands),
            explain.branches(),
            stalls,
            explain.slow_operations(demands["issue"]),
            phases=1 + sum(barriers) / launch.blocks,
            imbalance=max(
                self._imbalance(), sum(straggler_waits.values()) / alone if to_straggler else 0.0
            ),
            waiting_for_blocks=behind / running,
            instructions=sum(frequency for _, frequency in code.running()),
            flops=explain.flops(),
            l2_bytes=sum(flow.l2_sectors for _, flow in flows) * SECTOR,
            dram_bytes=sum(flow.dram_bytes for _, flow in flows),
        )
