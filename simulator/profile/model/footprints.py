"""From a sample of blocks, what a whole launch touches of each array, and what DRAM has to move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .gpu import Gpu, interpolate
from .record import FIRST_TOUCH, LINE, SECTOR, Access, Footprint, Launch, Triple
from .residency import Extent

UNITS = (SECTOR, 2 * SECTOR, LINE)  # L2 fetches sectors from DRAM in pairs
SECTORS, PAIRS, LINES = range(3)
# How far accesses are from a sweep through memory, by the bytes between lanes.
SCATTERING = ((LINE, 0.0), (4 * LINE, 1.0))


class Dram(NamedTuple):
    seconds: float
    bytes: float


def first_touches(access: Access) -> float:
    return dict(access.sector_reuse).get(FIRST_TOUCH, 0.0)


def scattering(access: Access) -> float:
    if access.lines <= 4 * access.requests or access.width > 16:
        return 0.0
    return 1.0 if access.stride is None else interpolate(SCATTERING, abs(access.stride))


def is_random(access: Access) -> bool:
    return access.stride is None and scattering(access) > 0


def dram_read(gpu: Gpu, pairs: float, lines: float, scattered: float) -> Dram:
    """A line takes a least time, however little of it is wanted: more if it is far from others."""
    each_line = gpu.dram["line"] + scattered * (gpu.dram["scattered_read"] - gpu.dram["line"])
    count = pairs * UNITS[PAIRS]
    return Dram(max(count / gpu.dram["read_rate"], lines * each_line), count)


def dram_write(gpu: Gpu, sectors: float, lines: float, scattered: float) -> Dram:
    each_line = gpu.dram["line"] + scattered * (gpu.dram["scattered_write"] - gpu.dram["line"])
    count = sectors * SECTOR
    return Dram(max(count / gpu.dram["write_rate"], lines * each_line), count)


def dram_turnaround(gpu: Gpu, updates: float) -> Dram:
    """What scattered updates take, beyond their reads and their writes."""
    apart = gpu.dram["scattered_read"] + gpu.dram["scattered_write"]
    return Dram(updates * max(0.0, gpu.dram["scattered_update"] - apart), 0.0)


class Array:
    """The reading of one array, or its writing, by a whole launch."""

    def __init__(self, footprint: Footprint, launch: Launch, accesses: Sequence[Access]) -> None:
        self.footprint, self.grid = footprint, launch.grid
        left_out = "load" if footprint.writes else "store"
        self.accesses = [a for a in accesses if a.array == footprint.array]
        self.accesses = [a for a in self.accesses if a.operation != left_out]
        main = max(self.accesses, key=lambda a: (first_touches(a), a.sectors), default=None)
        self.scattered = scattering(main) if main else 0.0
        # A lane that walks along a row of its own fetches a line's halves at different times.
        self.halves_apart = self.scattered if main and main.sectors < 1.5 * main.lines else 0.0
        self.is_random = bool(main and is_random(main))
        self.distinct = [self._distinct(unit) for unit in range(len(UNITS))]

    def _unshared(self, unit: int, dimensions: int = 3) -> float:
        """All that blocks touch, less what they share with neighbours in the first dimensions."""
        count = self.footprint.touched[unit]
        for size, shared in zip(self.grid[:dimensions], self.footprint.shared[unit], strict=False):
            count *= (1 + (size - 1) * (1 - shared)) / size
        return count

    def _distinct(self, unit: int) -> float:
        f = self.footprint
        span = (f.end - f.start) / UNITS[unit]
        count = self._unshared(unit)
        count = -span * math.expm1(-count / span) if self.is_random else min(count, span)
        return max(count, f.seen[unit])

    @property
    def extent(self) -> Extent:
        return Extent(self.footprint.start, self.footprint.end, self.distinct[LINES] * LINE)

    @property
    def readers(self) -> float:
        """The mean number of blocks that touch one of its sectors."""
        return max(1.0, self.footprint.touched[SECTORS] / self.distinct[SECTORS])

    def touched_by(self, blocks: float, unit: int) -> float:
        """The units that so many consecutive blocks touch: what all do, and a share of the rest."""
        launched, distinct = math.prod(self.grid), self.distinct[unit]
        by_one = self.footprint.touched[unit] / launched
        growth = self._unshared(unit) - by_one
        touched = max(by_one, distinct - growth) + growth * blocks / launched
        return distinct if self.is_random else min(distinct, touched)

    def blocks_between_visits(self) -> float:
        """For a line that blocks other than neighbours come back to, if they are evenly spaced."""
        return math.prod(self.grid) * min(1.0, self.distinct[LINES] / self._unshared(LINES))

    def partly_written(self, stays: float) -> float:
        """Of so many stays of a sector in L2, the part in which stores do not fill it. L2 must then
        read the rest from DRAM."""
        stored = sum(access.bytes for access in self.accesses if access.operation == "store")
        coverage = stored / (stays * SECTOR)
        return interpolate(((0.5, 1.0), (0.9, 0.0)), coverage) if stored else 0.0

    def fetches(self, dimensions: int, waves: float, table_hits: float, resident: float) -> Triple:
        """How often each unit crosses between L2 and DRAM.

        Neighbours in the first `dimensions` run close enough together to share. What else is
        touched again hits by chance, unless the blocks of a wave sweep through it together.
        """
        counts = []
        for unit, distinct in enumerate(self.distinct):
            again = max(0.0, self._unshared(unit, dimensions) - distinct) * (1 - table_hits)
            if self.is_random:
                counts.append(distinct * (1 - max(resident, table_hits * (again > 0))) + again)
            else:
                counts.append(distinct * (1 - resident) + min(again, distinct * max(0, waves - 1)))
        return counts[SECTORS], counts[PAIRS], counts[LINES]
