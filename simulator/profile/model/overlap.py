"""Makes one time of the bounds. Work on different units overlaps, but not perfectly.

With one bound far above the others, the time is that bound. With two that are equal, each unit
sometimes idles while warps queue for the other. A p-norm has both properties.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .bounds import COMPUTE, IN_THE_SM
from .gpu import Gpu
from .occupancy import Occupancy
from .record import Launch

# A chain of loads from DRAM, run by ever more warps, slows down as a 2.5-norm of latency and
# bandwidth. Pipes and issue slots are fed by the same scheduler, and overlap almost perfectly.
LATENCY_NORM, UNIT_NORM, PIPE_NORM = 2.5, 4.0, 12.0
UNEVEN = 1.1  # a block with so many times the mean work is looked at apart


def norm(values: Iterable[float], p: float) -> float:
    values = list(values)
    largest = max(values, default=0.0)
    return largest * math.pow(sum((v / largest) ** p for v in values), 1 / p) if largest else 0.0


def throughput(demands: Mapping[str, float]) -> float:
    """The time that the units need, if there are always warps enough to keep them busy."""
    pipes = [demands.get(unit, 0.0) for unit in COMPUTE if unit != "issue"]
    compute = norm((demands.get("issue", 0.0), *pipes), PIPE_NORM)
    # These lie one behind the other on the same path.
    path = max(demands.get(unit, 0.0) for unit in ("crossbar", "l2", "atomics"))
    others = (demands.get(unit, 0.0) for unit in ("l1", "constant", "dram", "pcie"))
    return norm((compute, path, *others), UNIT_NORM)


def one_phase(demands: Mapping[str, float]) -> float:
    """A block's time from one barrier to the next, given its "latency" among the demands."""
    return norm((demands.get("latency", 0.0), throughput(demands)), LATENCY_NORM)


class Extra(NamedTuple):
    """By how many per cent a block's figures grow, for 1% more work."""

    demands: float
    alone: float


class Waves:
    """A launch is waves of blocks. All times are in seconds.

    `demands` are of the whole launch: for a unit of the SM, as if there were only one. `alone` is
    the time of a block that has its SM to itself.
    """

    def __init__(
        self,
        launch: Launch,
        occupancy: Occupancy,
        gpu: Gpu,
        demands: Mapping[str, float],
        alone: float,
    ) -> None:
        self.launch, self.gpu, self.alone = launch, gpu, alone
        self.per_block = {unit: seconds / launch.blocks for unit, seconds in demands.items()}
        self.size = min(launch.blocks, occupancy.resident * gpu.sms)
        self.full, self.rest = divmod(launch.blocks, self.size)

    def _demands(self, blocks: int, heavier: float = 1.0) -> dict[str, float]:
        """Of the busiest SM, on which one block may be so many times heavier than the mean."""
        on_sm = math.ceil(blocks / self.gpu.sms) - 1 + heavier
        return {
            unit: seconds * (on_sm if unit in IN_THE_SM else blocks)
            for unit, seconds in self.per_block.items()
        }

    def _wave(self, blocks: int, heavier: float = 1.0, longer: float = 1.0) -> float:
        """`alone` has one block's demands on its SM in it already."""
        own = throughput({u: s * heavier for u, s in self.per_block.items() if u in IN_THE_SM})
        busy, p = throughput(self._demands(blocks, heavier)), LATENCY_NORM
        return math.pow(max(self.alone * longer, own) ** p - own**p + busy**p, 1 / p)

    def bounds(self) -> dict[str, float]:
        """How long the launch would take if each were all that there is to wait for."""
        whole, last = self._demands(self.size), self._demands(self.rest)
        return {unit: self.full * whole[unit] + bool(self.rest) * last[unit] for unit in whole}

    @property
    def count(self) -> int:
        return self.full + bool(self.rest)

    def even_seconds(self) -> float:
        return self.full * self._wave(self.size) + (self._wave(self.rest) if self.rest else 0.0)

    def first_wave(self) -> float:
        return self._wave(self.size)

    def start_of(self, block: int) -> float:
        """If all blocks are alike."""
        latest = self.even_seconds() - self._wave(self.size)
        return 0.0 if block < self.size else latest * block / self.launch.blocks

    def _with_a_tail(self, longest: float, usual: float) -> float:
        """In a lone wave all warps share the SM until the usual ones end, and the longest then has
        the rest of its way to go. Lengths are multiples of the mean block's slowest warp."""
        return throughput(self._demands(self.size)) + self.alone * max(0.0, longest - usual)

    def seconds(self, extra: Extra) -> float:
        """Blocks start in order, so a long one may end well after the others."""
        sample, even = self.launch.sample, self.even_seconds()
        work = sum(member.weight * member.work for member in sample)
        critical = sum(member.weight * member.critical_work for member in sample)
        done = itertools.accumulate(member.weight * member.work for member in sample)
        latest, ends = even - self._wave(self.size), [even]
        for member, work_so_far in zip(sample, done, strict=True):
            heavier = member.work * self.launch.blocks / work
            longer = member.critical_work * self.launch.blocks / critical
            if max(heavier, longer) > UNEVEN:
                heavier = 1 + max(0.0, heavier - 1) * extra.demands
                longer = 1 + max(0.0, longer - 1) * extra.alone
                start = 0.0 if member.number < self.size else latest * work_so_far / work
                ends.append(
                    start + self._wave(self.size if self.count == 1 else 1, heavier, longer)
                )
                if self.count == 1:
                    mean_warp = work / self.launch.warps_in_block / critical
                    ends.append(self._with_a_tail(longer, mean_warp))
        return max(ends)
