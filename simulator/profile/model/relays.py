"""How far the last block falls behind the first, when blocks wait on each other's flags.

Blocks that raise their flag only after they have waited run as a relay: each is a fixed lag behind
the one before. In a look-back they publish first, and then walk back over the flags of the others.
"""

from __future__ import annotations

import math

from .demands import Code
from .latency import Waits
from .record import Access


def _publishes(access: Access, code: Code) -> bool:
    """An atomic addition whose result is used takes a ticket, and tells nobody anything."""
    if access.operation == "atomic":
        return code.has(access.ptx_line, "EXCH", "RED", "REDG")
    return access.operation == "store" and code.has(access.ptx_line, "STRONG")


def _relay(code: Code, first: int, signals: list[Access], waits: Waits, alone: float) -> float:
    """The lag is the time from the wait, at line `first`, to the signal."""
    last = max(signal.ptx_line for signal in signals)
    between = sum(
        cycles
        for (at, cause), cycles in waits.items()
        if first < at.ptx_line <= last and cause.ptx_line != first  # the flag's latency has that
    )
    working = alone - code.gpu.latency["next_block"]
    handovers = max(1.0, sum(signal.requests for signal in signals) / code.launch.blocks)
    lag = working * between / sum(waits.values()) / handovers + code.gpu.latency["flag"]
    return lag * sum(size - 1 for size in code.launch.grid)  # a diagonal of tiles runs at once


def _look_back(code: Code, poll: Access, at_once: int) -> float:
    """The blocks of the first wave start together. In step t, each learns of t more flags from a
    block that has finished its own walk, so after t steps t * t / 2 of them are done."""
    flags_in_a_step = poll.lines / poll.requests
    return math.sqrt(2 * at_once / flags_in_a_step) * code.gpu.latency["flag"]


def cycles_behind(code: Code, waits: Waits, alone: float, at_once: int) -> float:
    """One block takes `alone` cycles, and so many run at once."""
    blocks = code.shape.ptx.blocks
    in_global = [a for a in code.accesses if a.space == "global" and a.ptx_line in blocks]
    polls = [a for a in in_global if a.operation == "load" and blocks[a.ptx_line].only_waits]
    flags = {poll.array for poll in polls}
    signals = [a for a in in_global if a.array in flags and _publishes(a, code)]
    if 2 * sum(signal.requests for signal in signals) < code.launch.blocks:
        return 0.0
    poll = min(polls, key=lambda access: access.ptx_line)
    are_later = {signal.ptx_line > poll.ptx_line for signal in signals}
    if are_later == {True}:
        return _relay(code, poll.ptx_line, signals, waits, alone)
    return _look_back(code, poll, at_once) if True in are_later else 0.0
