"""How long the threads take that ran far longer than any in the sample.

Only the runs of their basic blocks were counted. Such a thread is soon alone, so its time is
latency.
"""

from __future__ import annotations

from .demands import Code
from .latency import Misses, Waits, Warp

# For a load that the sample never ran. A walk along an array mostly hits in L1, and a look-up
# mostly misses.
UNSEEN_LOAD = Misses(l1=0.5)


def waits_for_a_run(code: Code, usual: Warp) -> Waits:
    """The mean over the basic blocks of the longest straggler."""
    loops, blocks = code.launch.straggler_loops, code.shape.ptx.blocks
    if not loops or not loops.keys() <= blocks.keys():  # it was in a function of another file
        return {}
    busiest = blocks[max(loops, key=loops.__getitem__)]
    if blocks[busiest.loop_header].retries:  # as often as the simulator's threads happened to meet
        return {}

    entries = {line: 1.0 for inner in loops for line in blocks[inner].entered_from}
    frequencies = code.shape.frequencies(entries | loops, {}, 1.0)
    chances = {
        load: known if load.ptx_line in code.accesses_at else UNSEEN_LOAD
        for load, known in usual.misses.items()
    }
    waits = Warp(code.gpu, code.uses, chances).waits(code.shape, frequencies)
    runs = sum(loops.values())
    return {cause: cycles / runs for cause, cycles in waits.items()}
