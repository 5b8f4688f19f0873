"""What a launch asks of each part of the GPU, by line of PTX."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from . import atomics, pipes, transfers
from .caches import Caches, Flow
from .footprints import first_touches
from .frequencies import KernelShape
from .gpu import Gpu, interpolate
from .machine_code import Block, Instruction
from .pipes import Use
from .record import SECTOR, WARP, Access, BasicBlock, Launch

LOADS = frozenset(("LDG", "LD", "LDL", "LDGSTS", "ATOMG", "ATOM", "TEX", "TLD", "TLD4", "SULD"))
TEXTURE = frozenset(("TEX", "TLD", "TLD4", "SULD", "SUST"))
SHARED = frozenset(("LDS", "STS", "LDSM", "STSM", "ATOMS"))
THROUGH_L1 = LOADS | TEXTURE | SHARED | {"STG", "ST", "STL", "REDG", "RED"}
MERGES_LANES = ("VOTEU", "VOTE", "REDUX", "MATCH")  # where a warp's atomics become one

ByLine = dict[int, float]


def _width(instruction: Instruction) -> int:
    return 16 if "128" in instruction.modifiers else 8 if "64" in instruction.modifiers else 4


def _by_line(tallies: Sequence[BasicBlock], count: Callable[[BasicBlock], float]) -> ByLine:
    runs: ByLine = defaultdict(float)
    for tally in tallies:
        runs[tally.ptx_line] += count(tally)
    return runs


class Code:
    """The machine code of a launch: how often each instruction runs, and what it then takes."""

    def __init__(self, launch: Launch, shape: KernelShape, gpu: Gpu) -> None:
        self.launch, self.shape, self.gpu = launch, shape, gpu
        self.runs = _by_line(launch.basic_blocks, lambda tally: tally.runs)
        warps = launch.blocks * launch.warps_in_block
        self.frequencies = self._frequencies(lambda tally: tally.runs, warps)
        self.critical = self._frequencies(lambda tally: tally.critical_runs, launch.blocks)

        self.at_line: dict[int, list[tuple[Instruction, float]]] = defaultdict(list)
        for instruction, frequency in self.running():
            self.at_line[instruction.ptx_line].append((instruction, frequency))
        # ptxas may have found room in registers for what the PTX keeps in local memory.
        has_frame = shape.kernel.stack_bytes > 0
        self.accesses = [a for a in launch.accesses if a.space != "local" or has_frame]
        self.accesses = self._without_spinning(self.accesses)
        self.accesses_at: dict[int, list[Access]] = defaultdict(list)
        for access in self.accesses:
            self.accesses_at[access.ptx_line].append(access)
        self.uses = {i: self._use(i) for block in self.frequencies for i in block.instructions}

    def _frequencies(self, count: Callable[[BasicBlock], float], warps: int) -> dict[Block, float]:
        runs = _by_line(self.launch.basic_blocks, count)
        return self.shape.frequencies(runs, _by_line(self.launch.slow_paths, count), warps)

    def in_longest_block(self) -> dict[Block, float]:
        """The frequencies for the slowest warp of the sample's longest block."""
        return self._frequencies(lambda tally: tally.longest_runs, 1)

    def _without_spinning(self, accesses: Sequence[Access]) -> list[Access]:
        runs = self.shape.without_spinning(self.runs)
        kept = {line: runs[line] / self.runs[line] for line in runs if runs[line] < self.runs[line]}
        blocks = self.shape.ptx.blocks
        starts = (blocks[a.ptx_line].first_line if a.ptx_line in blocks else 0 for a in accesses)
        return [
            access.scaled(kept[start]) if kept.get(start) else access
            for access, start in zip(accesses, starts, strict=True)
        ]

    def running(self) -> Iterator[tuple[Instruction, float]]:
        for block, frequency in self.frequencies.items():
            if frequency > 0:
                yield from ((instruction, frequency) for instruction in block.instructions)

    def has(self, ptx_line: int, *parts_of_a_name: str) -> bool:
        names = ([i.opcode, *i.modifiers] for i, _ in self.at_line[ptx_line])
        return any(part in name for name in names for part in parts_of_a_name)

    def past_l1(self) -> set[int]:
        """The lines of the loads that must see what other SMs have written, as volatile ones do."""
        loads = (i for i, _ in self.running() if i.opcode in LOADS)
        return {i.ptx_line for i in loads if {"GPU", "SYS"} & set(i.modifiers)}

    def _l1_cycles(self, access: Access) -> float:
        """Over the whole launch. L1 looks up a few lines in a cycle, and passes the banks once."""
        cycles = self.gpu.cycles
        if access.operation != "atomic" or access.space != "shared":
            return max(access.wavefronts * cycles["l1_request"], access.lines * cycles["l1_line"])
        if self.has(access.ptx_line, "CAST"):
            # A loop, in which one lane wins each time. Where lanes collide, so do warps.
            # On average half of a block's warps are still trying, but in the calibration all are.
            curve = ((1, cycles["shared_swap_conflict"]), (4, cycles["shared_swap_contended"] / 2))
            turns = access.wavefronts + access.collisions - access.requests
            return turns * interpolate(curve, access.collisions / access.requests)
        is_merged = self.has(access.ptx_line, "POPC", *MERGES_LANES)
        turns = access.wavefronts + (0 if is_merged else access.collisions - access.requests)
        return max(
            turns * cycles["shared_atomic_conflict"], access.requests * cycles["shared_atomic"]
        )

    def _cycles_in_l1(self, instruction: Instruction) -> float:
        line = instruction.ptx_line
        accesses = self.accesses_at.get(line)
        if not accesses or (instruction.opcode in ("LDL", "STL") and accesses[0].space != "local"):
            return _width(instruction) / 4  # a spill
        total = max(map(self._l1_cycles, accesses))
        access, width = accesses[0], _width(instruction)
        if instruction.opcode in ("LDS", "STS", "LDG", "STG") and width > max(4, access.width):
            # It stands for its neighbours too, which have no instruction of their own.
            narrow, wide = (
                access.wavefronts_by_width[max(w, 4) // 8] for w in (access.width, width)
            )
            guarded = access.requests / max(self.runs[self.shape.ptx.blocks[line].first_line], 1e-9)
            return total / access.requests * wide / narrow * min(1.0, guarded)
        # ptxas may have dropped loads that repeat others. They cost nothing.
        issued = sum(f for i, f in self.at_line[line] if i.opcode in THROUGH_L1)
        ptx = self.shape.ptx.instructions.get(line)
        return total / max(issued, access.requests if ptx and ptx.opcode == "ld" else 0.0, 1e-9)

    def _use(self, instruction: Instruction) -> Use:
        opcode, gpu = instruction.opcode, self.gpu
        accesses = self.accesses_at.get(instruction.ptx_line, [])
        if opcode == "LDC":
            reads = [a.wavefronts / a.requests for a in accesses if a.space == "constant"]
            cycles = max(reads, default=1.0) * gpu.cycles["constant_address"]
            return Use("constant", cycles if reads else 0, gpu.latency["constant"] + cycles)
        if opcode not in THROUGH_L1:
            return pipes.use_of(instruction, gpu)
        cycles = self._cycles_in_l1(instruction)
        cycles = max(cycles, gpu.cycles["texture"]) if opcode in TEXTURE else cycles
        latency = gpu.latency["shared" if opcode in SHARED else "l1"] + max(0.0, cycles - 1)
        if opcode == "ATOMG":  # it takes so much longer than a load from L2
            latency += max(0.0, gpu.latency["atomic"] - gpu.latency["l2"])
        if "CAST" in instruction.modifiers:
            turns = max((a.collisions / a.requests for a in accesses), default=1.0)
            latency += max(0.0, turns - 1) * gpu.latency["shared_swap_loop"]
        return Use("l1", cycles, latency)

    def cycles_in_the_sm(self, frequencies: Mapping[Block, float]) -> dict[str, ByLine]:
        demands: dict[str, ByLine] = defaultdict(lambda: defaultdict(float))
        for block, frequency in frequencies.items():
            for instruction in block.instructions if frequency > 0 else ():
                use, line = self.uses[instruction], instruction.ptx_line
                demands["issue"][line] += frequency * use.issue
                if use.unit:
                    demands[use.unit][line] += frequency * use.cycles
        return demands

    def _turns(self, access: Access) -> float:
        return access.requests if self.has(access.ptx_line, *MERGES_LANES) else access.collisions

    def _contention(self, caches: Caches) -> ByLine:
        updates = [a for a in self.accesses if a.operation == "atomic" and a.space == "global"]
        turns = sum(map(self._turns, updates))
        if not turns:
            return {}
        busiest = self.shape.ptx.instructions.get(max(updates, key=self._turns).ptx_line)
        on_floats = bool(busiest and any("f" in name for name in busiest.types))
        kept = turns / sum(access.collisions for access in updates)
        seconds = atomics.contention_seconds(self.launch.hot_lines, on_floats, kept, self.gpu)
        seconds = max(seconds, turns * atomics.crowded_turn_seconds(updates, on_floats, caches))
        return {a.ptx_line: seconds * self._turns(a) / turns for a in updates}

    def ends_in_atomics(self) -> bool:
        """Whether threads compute in a loop, and only after it update global memory."""
        blocks = self.shape.ptx.blocks
        in_loops = [line for line in self.runs if line in blocks and blocks[line].depth]
        updates = [a.ptx_line for a in self.accesses if a.is_cached and a.operation == "atomic"]
        return (
            bool(in_loops and updates)
            and max(in_loops) < min(updates)
            and not blocks[min(updates)].depth
        )

    def add_traffic(
        self, caches: Caches, flows: Sequence[tuple[Access, Flow]], demands: dict[str, ByLine]
    ) -> None:
        """In seconds of the whole GPU, or for L1 and the crossbar in cycles of an SM."""
        gpu = self.gpu
        demands["atomics"] |= self._contention(caches)
        mixed = _mixing(flows, gpu)
        for access, flow in flows:
            line, requests, sectors = access.ptx_line, flow.l2_requests, flow.l2_sectors
            way = "read" if access.operation == "load" else "write"
            demands["crossbar"][line] += max(
                requests * gpu.cycles[f"l2_{way}"] + _rewriting(access, self.launch, gpu),
                sectors * gpu.cycles[f"l2_{way}_sector"],
            )
            if way == "read" and access.width <= 16:  # what arrives is written into the banks
                demands["l1"][line] += sectors / 4
            if access.operation == "atomic":
                in_l2 = max(
                    requests * gpu.atomic["request"], self._turns(access) * gpu.atomic["sector"]
                )
            else:
                in_l2 = _seconds_in_l2(access, flow, caches)
            demands["l2"][line] += in_l2
            demands["dram"][line] += flow.dram_seconds * mixed
            if flow.host_bytes:
                direction = "pinned_to_device" if way == "read" else "device_to_pinned"
                largest = gpu.curves[direction][-1][0]
                rate = largest / transfers.across_pcie(gpu, direction, largest)
                demands["pcie"][line] += max(flow.host_bytes, requests * 2 * SECTOR) / rate


def _seconds_in_l2(access: Access, flow: Flow, caches: Caches) -> float:
    """Of a load or a store. A store takes a turn for each half of a line."""
    l2, way = caches.gpu.l2, "read" if access.operation == "load" else "write"
    turns = access.half_lines if way == "write" and access.width <= 16 else flow.l2_requests
    apart = max(turns * l2[way], flow.l2_sectors * l2[f"{way}_sector"])
    merged = min(apart, flow.l2_sectors * l2["shared_sector"])
    return apart - (apart - merged) * caches.read_in_step(access)


def _rewriting(access: Access, launch: Launch, gpu: Gpu) -> float:
    """The further cycles where each lane writes a row of its own, and so a sector several times.
    An SM that is alone needs none, but does once its neighbour is busy too."""
    is_store = access.operation == "store" and access.space == "global"
    if not is_store or access.lines < 0.75 * WARP * access.requests:
        return 0.0
    again = 1 - first_touches(access) / access.sectors
    with_neighbour = interpolate(((0.5, 0.0), (1.0, 1.0)), launch.blocks / gpu.sms)
    cycles = gpu.l2["rewrite"] * gpu.sms * gpu.clock_hz
    return again * with_neighbour * access.lines * max(0.0, cycles - gpu.cycles["l2_write"])


def _mixing(flows: Sequence[tuple[Access, Flow]], gpu: Gpu) -> float:
    """DRAM loses time when it turns from reading to writing: most if it does both equally."""
    total = sum(flow.dram_bytes for _, flow in flows)
    read = sum(flow.dram_bytes for access, flow in flows if access.operation == "load")
    apart = (1 / gpu.dram["read_rate"] + 1 / gpu.dram["write_rate"]) / 2
    loss = 1 / gpu.dram["copy_rate"] / apart - 1
    return 1 + loss * 4 * read * (total - read) / total**2 if total else 1.0
