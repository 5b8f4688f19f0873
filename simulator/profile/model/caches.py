"""Follows each global or local access through L1 and L2 to DRAM."""

from __future__ import annotations

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass

from . import footprints
from .footprints import LINES, PAIRS, SECTORS, Array, Dram
from .gpu import Curve, Gpu, interpolate
from .latency import Misses
from .local_memory import LocalMemory
from .occupancy import Occupancy
from .record import FIRST_TOUCH, LINE, SECTOR, Access, Launch, Reuse
from .residency import Residency, distinct_bytes

# The chance of a miss, against the reuse distance as a multiple of the cache's size. Warps do not
# take turns as evenly as the recorder's do, so the edge is not sharp.
MISS_CURVE = ((0.6, 0.0), (1.0, 0.4), (2.0, 0.9), (4.0, 1.0))
# The same for local memory with no other traffic beside it.
LOCAL_L1_CURVE = ((0.8, 0.0), (1.1, 0.15), (1.8, 0.8), (4.0, 1.0))
LOCAL_L2_CURVE = ((1.1, 0.0), (1.35, 0.65), (2.0, 0.9), (4.0, 1.0))
TABLES_SHARE = 0.75  # of L1; the rest holds what streams through
NEIGHBOURING_SMS = 16  # about so many share a path to L2


@dataclass
class Flow:
    """Where one instruction's accesses go, over the whole launch."""

    l2_requests: float = 0.0  # each is for one line
    l2_sectors: float = 0.0
    dram_seconds: float = 0.0
    dram_bytes: float = 0.0
    host_bytes: float = 0.0
    l1_misses: float = 0.0  # requests that wait for L2
    l2_misses: float = 0.0  # and for DRAM

    def add(self, dram: Dram, part: float = 1.0) -> None:
        self.dram_seconds += dram.seconds * part
        self.dram_bytes += dram.bytes * part

    def misses(self, access: Access, warps_in_block: int) -> Misses:
        """All the warps of a block may wait for a line that the first of them has asked for."""
        each, waiting = access.requests, _first(access.request_reuse)
        leads = min(1.0, _first(access.line_reuse) * warps_in_block / waiting) if waiting else 1.0
        return Misses(self.l1_misses / each, self.l2_misses / each, access.array, leads)


def _first(reuse: Reuse) -> float:
    return dict(reuse).get(FIRST_TOUCH, 0.0)


def _evicted(reuse: Reuse, lines: float, curve: Curve) -> float:
    """Of the touches that are not first ones, those that miss in a cache of so many lines."""
    return sum(
        count * interpolate(curve, 2 ** ((bucket + 0.5) / 2) / lines)
        for bucket, count in reuse
        if bucket != FIRST_TOUCH
    )


class Caches:
    def __init__(
        self,
        launch: Launch,
        accesses: Sequence[Access],
        past_l1: Set[int],
        occupancy: Occupancy,
        gpu: Gpu,
    ) -> None:
        self.launch, self.past_l1, self.occupancy, self.gpu = launch, past_l1, occupancy, gpu
        self.accesses = [access for access in accesses if access.is_cached]
        self.arrays = {
            (f.array, f.writes): Array(f, launch, self.accesses) for f in launch.footprints
        }
        self.extents = [array.extent for array in self.arrays.values()]
        self.total_bytes = distinct_bytes(self.extents)
        self.at_once = min(launch.blocks, occupancy.resident * gpu.sms)

        # Shared memory is carved out of L1, for as many blocks as could be resident.
        shared = occupancy.shared_bytes - gpu.sm["reserved_shared_bytes"]
        self.l1_bytes = max(gpu.sm["l1_bytes"] - occupancy.blocks * shared, 16 << 10)
        # The lines of each cache that one block can count on. What blocks share is there once.
        touched = sum(f.touched[LINES] for f in launch.footprints)
        distinct = sum(array.distinct[LINES] for array in self.arrays.values())
        readers = touched / distinct if distinct else 1.0
        self.l1_lines = self.l1_bytes / LINE / self._unshared(occupancy.resident, readers)
        self.l2_bytes = math.sqrt(gpu.l2["table_bytes"] * gpu.l2["kept_bytes"])
        self.l2_lines = self.l2_bytes / LINE / self._unshared(self.at_once, readers)
        self.local = LocalMemory(self.accesses)
        self._dropped: dict[int, float] = {}  # by array: the part of its loads that L2 has dropped
        self._first_load: dict[int, int] = {}  # and the line of the first
        for array in {access.array for access in self.accesses}:
            loads = [a for a in self.accesses if a.array == array and a.operation == "load"]
            evicted = sum(self._evicted_from_l2(access, access.line_reuse) for access in loads)
            self._first_load[array] = min((load.ptx_line for load in loads), default=0)
            self._dropped[array] = evicted / sum(a.lines for a in loads) if loads else 0.0

    def _evicted_from_l2(self, access: Access, reuse: Reuse) -> float:
        curve = LOCAL_L2_CURVE if self.local.fills_l2(access) else MISS_CURVE
        return _evicted(reuse, self.l2_lines / self.local.warps_under_way(access), curve)

    def _unshared(self, blocks: float, readers: float) -> float:
        """So many blocks touch as much as this many would if they shared nothing."""
        chance = (readers - 1) / max(1, self.launch.blocks - 1)
        return blocks / (1 + (blocks - 1) * min(1.0, max(0.0, chance)))

    def _dimensions_that_share(self) -> int:
        """A neighbour in y is a row of the grid away, and one in z a layer."""
        each_block, distance = self.total_bytes / self.launch.blocks, 1
        for dimension, size in enumerate(self.launch.grid[:2], 1):
            distance *= size
            if distance > self.at_once and distance * each_block > self.gpu.l2["table_bytes"]:
                return dimension
        return 3

    def _left_by_others(self, access: Access) -> tuple[float, float]:
        """The part of a block's first touches that other blocks of its SM have brought into L1:
        earlier ones, and those that run beside it."""
        array = self.arrays.get((access.array, False))
        if not array:
            return 0.0, 0.0
        sms, resident = min(self.launch.blocks, self.gpu.sms), self.occupancy.resident
        size, kept = array.distinct[LINES] * LINE, TABLES_SHARE * self.l1_bytes
        if footprints.is_random(access) and 4 * access.reach < size:  # a table in a larger array
            needed_once = min(1.0, sms * access.reach / (access.sectors * SECTOR))
            return min(1.0, kept / access.reach) * (1 - needed_once), 0.0
        needed_once = min(1.0, sms / array.readers)
        if array.is_random or size < self.l1_bytes / 2:
            return min(1.0, kept / size) * (1 - needed_once), 0.0
        return 0.0, 1 - self._unshared(resident, array.readers) / resident

    def _through_l1(self, access: Access) -> Flow:
        """Stores, atomics, volatile loads and bulk copies all go on to L2."""
        is_local = access.space == "local"
        if access.operation != "load" or access.width > 16 or access.ptx_line in self.past_l1:
            return Flow(access.lines, access.sectors, l1_misses=access.requests)
        earlier, beside = self._left_by_others(access)
        absent = 0.0 if is_local else 1 - earlier
        fetched = absent * (1 - beside)
        lines, sectors, requests = access.line_reuse, access.sector_reuse, access.request_reuse
        room = self.l1_lines / self.local.warps_under_way(access)
        curve = LOCAL_L1_CURVE if self.local.fills_l1(access) else MISS_CURVE
        in_request = access.lines / access.requests
        return Flow(
            _first(lines) * fetched + _evicted(lines, room, curve) * (1 - earlier) * (1 - beside),
            _first(sectors) * fetched
            + _evicted(sectors, room, curve) * (1 - earlier) * (1 - beside),
            l1_misses=_first(requests) * (1 - (1 - absent) ** in_request)
            + _evicted(requests, room, curve) * (1 - earlier),
        )

    def _add_refetches(self, access: Access, flow: Flow) -> None:
        """For lines that a block comes back to only after L2 has dropped them."""
        array = self.arrays.get((access.array, access.operation == "store"))
        sharing = self._unshared(self.at_once, array.readers) / self.at_once if array else 1.0
        lines = self._evicted_from_l2(access, access.line_reuse) * sharing
        sectors = self._evicted_from_l2(access, access.sector_reuse) * sharing
        scattered = footprints.scattering(access)
        if access.operation == "store":
            # L2 must read the rest of a sector that is only partly written.
            part = access.partial_sectors / access.sectors
            flow.add(footprints.dram_read(self.gpu, lines, lines, scattered), part)
            # What a load has had to fetch again is dirty again.
            dropped = min(1.0, self._dropped.get(access.array, 0.0) * sharing)
            if access.ptx_line < self._first_load.get(access.array, 0):  # it only fills the array
                dropped *= footprints.first_touches(access) / access.sectors
            flow.add(footprints.dram_turnaround(self.gpu, dropped * access.half_lines * scattered))
            lines, sectors = (
                max(lines, dropped * access.lines),
                max(sectors, dropped * access.sectors),
            )
        if access.operation != "store":
            flow.add(footprints.dram_read(self.gpu, max(lines, sectors / 2), lines, scattered))
        if access.operation != "load":
            flow.add(footprints.dram_write(self.gpu, sectors, lines, scattered))
        flow.l2_misses += self._evicted_from_l2(access, access.request_reuse) * sharing

    def _hits_on_return(self, array: Array) -> float:
        """The chance that L2 still has a line when a distant block comes back to it."""
        if array.is_random:
            tables = (a for a in self.arrays.values() if a.is_random and a.readers > 1)
            size = max(sum(a.extent.bytes for a in tables), array.extent.bytes)
            return min(1.0, self.gpu.l2["table_bytes"] / size)
        blocks = array.blocks_between_visits()
        lines: dict[int, float] = {}  # an array that is both read and written counts once
        for (address, _), other in self.arrays.items():
            lines[address] = max(lines.get(address, 0.0), other.touched_by(blocks, LINES))
        return 1 - interpolate(MISS_CURVE, sum(lines.values()) * LINE / self.l2_bytes)

    def written_by(self, address: int, blocks: int) -> float:
        """The bytes of an array that so many consecutive blocks write between them."""
        array = self.arrays.get((address, True))
        return array.touched_by(blocks, SECTORS) * SECTOR if array else math.inf

    def read_in_step(self, access: Access) -> float:
        """The part of its requests that are merged with the same from a neighbouring SM."""
        array = self.arrays.get((access.array, False))
        if access.operation != "load" or not array or array.is_random:
            return 0.0
        neighbours = min(NEIGHBOURING_SMS, self.launch.blocks)
        return 1 - self._unshared(neighbours, array.readers) / neighbours

    def is_written_at_random(self, address: int) -> bool:
        array = self.arrays.get((address, True))
        return bool(array and array.is_random)

    def _add_array(
        self, array: Array, resident: float, fits: float, flows: dict[int, Flow]
    ) -> None:
        f, gpu = array.footprint, self.gpu
        hits = max(fits, self._hits_on_return(array))
        shape = (self._dimensions_that_share(), self.launch.blocks / self.at_once, hits)
        fetches = array.fetches(*shape, resident)
        visits = fetches[LINES] + array.halves_apart * (fetches[PAIRS] - fetches[LINES])
        moves = [footprints.dram_read(gpu, fetches[PAIRS], visits, array.scattered)]
        if f.writes:  # what fits is written back later, while other work runs
            written = array.fetches(*shape, max(resident, fits))
            stays = max(array.fetches(*shape, 0.0)[SECTORS], array.distinct[SECTORS])
            fill = 0.0 if (f.array, False) in self.arrays else array.partly_written(stays)
            moves = [
                footprints.dram_write(gpu, written[SECTORS], written[LINES], array.scattered),
                footprints.dram_write(
                    gpu, fill * fetches[SECTORS], fill * fetches[LINES], array.scattered
                ),
            ]
        weights = [
            access.sectors if f.writes else footprints.first_touches(access)
            for access in array.accesses
        ]
        for access, weight in zip(array.accesses, weights, strict=True):
            flow, part = flows[id(access)], weight / (sum(weights) or math.inf)
            if f.on_host:
                flow.host_bytes += part * f.touched[SECTORS] * SECTOR
                continue
            for move in moves:
                flow.add(move, part)
            if not f.writes:
                missing = min(1.0, fetches[PAIRS] / f.touched[PAIRS])
                chances = access.lines / access.requests if array.is_random else 1
                flow.l2_misses += _first(access.request_reuse) * (1 - (1 - missing) ** chances)

    def hits(self, residency: Residency) -> tuple[float, ...]:
        """The part of each array that is in L2 as the launch starts, and last whether all fit."""
        found = [*residency.touch(self.extents), residency.survives(self.total_bytes)]
        return tuple(round(part, 2) for part in found)

    def flows(self, hits: tuple[float, ...]) -> list[tuple[Access, Flow]]:
        flows = {id(access): self._through_l1(access) for access in self.accesses}
        for access in self.accesses:
            self._add_refetches(access, flows[id(access)])
        for array, resident in zip(self.arrays.values(), hits, strict=False):
            self._add_array(array, resident, hits[-1], flows)
        return [(access, flows[id(access)]) for access in self.accesses]
