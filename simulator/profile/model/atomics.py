"""How long atomic updates of global memory wait for each other in L2."""

from __future__ import annotations

from collections.abc import Sequence

from .caches import Caches
from .gpu import Gpu, interpolate
from .record import LINE, SECTOR, Access, HotLine

SLICE_BYTES = 512  # a line that lies alone has a slice of L2 to itself, as so many bytes would
# Warps get ahead of each other in a loop: by the steps whose updates queue, and a part of them all.
QUEUED_STEPS, DRIFT = 10, 0.1


def _window(updates: Sequence[Access], caches: Caches) -> float:
    """The bytes of one array that are being updated at any one time."""
    launch, array = caches.launch, updates[0].array
    in_all, window = (caches.written_by(array, n) for n in (launch.blocks, caches.at_once))

    # The places may move on from block to block, as in sums[i / size].
    are_brief = all(2 * line.lifetime < launch.blocks for line in launch.hot_lines)
    if are_brief and not caches.is_written_at_random(array):
        window = min(window, SECTOR + in_all * caches.at_once / launch.blocks)

    # Or all threads may sweep through them together, in a loop.
    steps = sum(access.requests for access in updates) / (launch.blocks * launch.warps_in_block)
    at_first = max(access.first_span for access in updates)
    return min(window, at_first + in_all * (QUEUED_STEPS / steps + DRIFT))


def crowded_turn_seconds(updates: Sequence[Access], on_floats: bool, caches: Caches) -> float:
    """The fewer bytes are being updated at a time, the fewer slices of L2 share the work. A window
    that moves on is faster than one that stays, as it takes all slices in turn."""
    arrays, curves = {access.array for access in updates}, caches.gpu.curves
    window = sum(_window([a for a in updates if a.array == array], caches) for array in arrays)
    in_all = sum(caches.written_by(array, caches.launch.blocks) for array in arrays)
    curve = curves["atomic_spread"]
    if in_all > 2 * window:
        moving = curves["float_window" if on_floats else "integer_window"]
        curve = [*moving, *(point for point in curve if point[0] > moving[-1][0])]
    rate = interpolate([(size, 1 / each) for size, each in curve], window)
    widest = curve[-1][0]  # past it, other bounds take over
    return interpolate(((widest, 1 / rate), (2 * widest, 0.0)), window)


def contention_seconds(lines: Sequence[HotLine], on_floats: bool, kept: float, gpu: Gpu) -> float:
    """The lines come hottest first. `kept` is the part of their turns that ptxas has not merged.

    Updates of one sector take turns. So do those of the sectors in one slice of L2, and a small
    array lies in few slices.
    """
    each = gpu.atomic["same_float" if on_floats else "same_integer"]
    seconds = kept * each * max((max(line.passes) for line in lines), default=0.0)
    turns, stretches = 0.0, set()
    low, high = float("inf"), 0
    for line in lines:
        turns += kept * sum(line.passes)
        stretches.add(line.address // SLICE_BYTES)
        low, high = min(low, line.address), max(high, line.address + LINE)
        spread = min(high - low, SLICE_BYTES * len(stretches))
        seconds = max(seconds, turns * interpolate(gpu.curves["atomic_spread"], spread))
    return seconds
