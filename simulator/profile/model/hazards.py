"""A store to local memory cannot pass a load of the same place that is still under way.

If the load has missed, L1 stands still until its line has come, for every warp of the SM. That
happens in `old = ring[k]; ring[k] = new;`, where the store does not need the load's result.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from .demands import ByLine, Code
from .latency import Misses
from .machine_code import Block, Instruction

MISSES_IN_A_STALL = 3  # other warps' loads get in ahead of the store, and wait along with it


def _address(instruction: Instruction) -> str:
    return "".join(re.findall(r"\[.*\]", instruction.operands))


def _overtaken_loads(block: Block) -> Iterator[Instruction]:
    under_way: dict[str, Instruction] = {}  # by address
    for instruction in block.instructions:
        if any(instruction.waits_for >> load.sets & 1 for load in under_way.values()):
            under_way.clear()
        if instruction.opcode == "LDL":
            under_way[_address(instruction)] = instruction
        elif instruction.opcode == "STL" and _address(instruction) in under_way:
            yield under_way.pop(_address(instruction))


def stalls_of_l1(code: Code, misses: Mapping[Instruction, Misses]) -> ByLine:
    """In cycles of an SM."""
    latency = code.gpu.latency
    stalls: ByLine = defaultdict(float)
    for block, frequency in code.frequencies.items():
        for load in _overtaken_loads(block):
            chance = misses[load]
            wait = chance.l1 * latency["l2"] + chance.l2 * (latency["dram"] - latency["l2"])
            stalls[load.ptx_line] += frequency * wait / MISSES_IN_A_STALL
    return stalls
