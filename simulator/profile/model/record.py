"""What the recorder in ../record/ says of a launch. Counts are scaled up to the whole launch."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

SECTOR, LINE, WARP = 32, 128, 32
FIRST_TOUCH = 47  # the last bucket of reuse distances; bucket b starts at 2^(b / 2) lines

Reuse = list[tuple[int, float]]  # buckets, and the count in each
Triple = tuple[float, float, float]


class SourceLine(NamedTuple):
    file: str
    line: int


@dataclass
class Site:
    ptx_line: int  # 0 under the source front end
    file: str  # empty outside the user's code
    line: int

    @property
    def source(self) -> SourceLine:
        return SourceLine(self.file, self.line)


@dataclass
class BasicBlock(Site):
    runs: float  # by warps
    lanes: float  # active ones, summed over the runs
    critical_runs: float  # by the slowest warp of its block, from each barrier to the next
    divergent_runs: float  # after which the lanes went different ways
    longest_runs: int  # the critical runs in the longest block of the sample
    example_lanes: int  # as bits, of a run that diverged if any did
    example_part: int  # those that went one of the ways


@dataclass
class Access(Site):
    space: str  # global, shared, constant or local
    operation: str  # load, store or atomic
    width: int  # bytes for each lane
    array: int  # the address of its allocation
    requests: float
    lanes: float
    bytes: float  # that the lanes wanted; lanes that want the same ones count once
    sectors: float
    lines: float
    wavefronts: float  # passes through the banks; for constant memory, different addresses
    ideal_wavefronts: float
    collisions: float  # turns that atomic updates of the same address take
    first_span: int  # the bytes over which the first requests of all warps are spread
    sector_reuse: Reuse
    line_reuse: Reuse  # by the longest distance among the line's sectors
    request_reuse: Reuse  # and among the request's
    wavefronts_by_width: list[int]  # of the example, if it were 4, 8 or 16 bytes wide
    example: list[int | None]  # each lane's address in its costliest request

    def scaled(self, part: float) -> Access:
        """As if only this part of its requests were made."""
        counts = "requests lanes bytes sectors lines wavefronts ideal_wavefronts collisions"
        changes: dict[str, Any] = {name: getattr(self, name) * part for name in counts.split()}
        for name in ("sector_reuse", "line_reuse", "request_reuse"):
            changes[name] = [(bucket, count * part) for bucket, count in getattr(self, name)]
        return replace(self, **changes)

    @property
    def is_cached(self) -> bool:
        return self.space in ("global", "local")

    @property
    def partial_sectors(self) -> float:
        """The fewest of its sectors that can have unused bytes, if each has at least one item."""
        unused = self.sectors * SECTOR - self.bytes
        return unused / (SECTOR - self.width) if self.width < SECTOR else 0.0

    @property
    def addresses(self) -> list[int]:
        """Of the example's active lanes."""
        return [address for address in self.example if address is not None]

    @property
    def half_lines(self) -> float:
        """That its requests touch, if they fill them as the example does."""
        ends = [address + offset for address in self.addresses for offset in (0, self.width - 1)]
        halves, sectors = ({end // unit for end in ends} for unit in (LINE // 2, SECTOR))
        return self.sectors * len(halves) / len(sectors)

    @property
    def reach(self) -> int:
        """The bytes over which its requests are spread at the least."""
        return max(self.first_span, max(self.addresses) - min(self.addresses))

    @property
    def stride(self) -> int | None:
        """The bytes between most neighbouring lanes of the example, if they follow a rule."""
        steps = [
            after - before
            for before, after in pairwise(self.example)
            if before is not None and after is not None
        ]
        usual = max(steps, key=steps.count, default=0)
        return usual if 2 * steps.count(usual) >= len(steps) else None


@dataclass
class Footprint:
    """The reading, or the writing, of one array. Triples are in units of 32, 64 and 128 bytes."""

    array: int
    writes: bool
    on_host: bool
    start: int
    end: int
    touched: Triple  # by one block, summed over the blocks
    seen: Triple  # by the sample, each counted once
    shared: tuple[Triple, Triple, Triple]  # the part that neighbours in x, y and z touch too


@dataclass
class HotLine:
    address: int
    visits: float  # by atomic requests
    passes: list[float]  # the turns that they take in each sector
    lifetime: int  # of a sector: the blocks from the first that updates it to the last


class Member(NamedTuple):
    """A block of the sample. Work is in basic blocks and requests."""

    number: int
    weight: float  # the blocks that it stands for
    work: float
    critical_work: float


class Straggler(NamedTuple):
    """A block outside the sample, with a thread that is far longer than the sample's."""

    number: int
    runs: int  # of basic blocks in loops, by that thread


@dataclass
class Launch:
    module: int  # -1 if there is no PTX
    name: str
    symbol: str
    grid: list[int]
    block: list[int]
    dynamic_shared: int
    sample: list[Member]
    basic_blocks: list[BasicBlock]
    slow_paths: list[BasicBlock]  # of divisions and square roots, at their own lines
    accesses: list[Access]
    footprints: list[Footprint]
    hot_lines: list[HotLine]
    stragglers: list[Straggler]
    straggler_loops: dict[int, int]  # of the longest: later runs of each basic block, by its line

    @staticmethod
    def from_json(record: dict[str, Any]) -> Launch:
        fields = {name: value for name, value in record.items() if name != "kind"}
        fields["sample"] = [Member(*member) for member in record["sample"]]
        fields["stragglers"] = [Straggler(*straggler) for straggler in record["stragglers"]]
        fields["straggler_loops"] = dict(record["straggler_loops"])
        for name, kind in (
            ("slow_paths", BasicBlock),
            ("basic_blocks", BasicBlock),
            ("accesses", Access),
            ("footprints", Footprint),
            ("hot_lines", HotLine),
        ):
            fields[name] = [kind(**item) for item in record[name]]
        return Launch(**fields)

    @property
    def blocks(self) -> int:
        return math.prod(self.grid)

    @property
    def threads_in_block(self) -> int:
        return math.prod(self.block)

    @property
    def warps_in_block(self) -> int:
        return math.ceil(self.threads_in_block / WARP)
