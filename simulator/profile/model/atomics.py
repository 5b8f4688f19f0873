"""How long atomic updates of global memory wait for each other in L2."""

from __future__ import annotations

from collections.abc import Sequence

from .gpu import Curve, Gpu, interpolate
from .record import LINE, HotLine, Launch

SLICE_BYTES = 512  # a line that lies alone has a slice of L2 to itself, as so many bytes would


def is_passing(launch: Launch) -> bool:
    """Whether each place is updated only for a while, and not all through the launch."""
    return all(2 * line.lifetime < launch.blocks for line in launch.hot_lines)


def _turn_seconds(curve: Curve, spread: float) -> float:
    """The rate grows in step with the bytes. Past the curve's end, other bounds take over."""
    rate = interpolate([(size, 1 / each) for size, each in curve], spread)
    widest = curve[-1][0]
    return interpolate(((2 * widest, 1 / rate), (4 * widest, 0.0)), spread)


def crowding_seconds(
    turns: float, window: float, in_all: float, on_floats: bool, gpu: Gpu
) -> float:
    """For updates that at any one time fall within `window` bytes, of `in_all`.

    A window that moves on is faster than one that stays, as it takes all slices of L2 in turn.
    """
    moving = gpu.curves["float_window" if on_floats else "integer_window"]
    curve = moving if in_all > 2 * window else gpu.curves["atomic_spread"]
    return turns * _turn_seconds(curve, window)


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
