"""How much of the threads' local arrays the caches keep. That depends on how they are used."""

from __future__ import annotations

from collections.abc import Sequence

from .footprints import first_touches, scattering
from .record import Access

MOSTLY = 0.9
AHEAD = 0.5  # the part of the warps that are under way, where the oldest can keep the SM busy


class LocalMemory:
    def __init__(self, cached: Sequence[Access]) -> None:
        local = [access for access in cached if access.space == "local"]
        stores = [access for access in local if access.operation == "store"]
        self.is_alone = sum(a.requests for a in local) > MOSTLY * sum(a.requests for a in cached)
        first_stores = sum(map(first_touches, stores))
        self.is_written_once = first_stores > MOSTLY * sum(store.sectors for store in stores)

    def warps_under_way(self, access: Access) -> float:
        """As a part of those that are resident. Look-ups in a table that is no longer written do
        not wait for each other. So a few warps fill L1's queue, and the oldest go first."""
        is_look_up = access.space == "local" and access.operation == "load" and scattering(access)
        return AHEAD if is_look_up and self.is_written_once else 1.0

    def fills_l1(self, access: Access) -> bool:
        """Whether it sweeps through L1 with nothing else in the way."""
        return self.is_alone and not scattering(access)

    def fills_l2(self, access: Access) -> bool:
        """Whether it can count on all of L2, which keeps one copy of what only one SM reads. Other
        traffic takes some away, and scattered updates are written back early."""
        return self.is_alone and (self.is_written_once or not scattering(access))
