"""Tells loops of PTX apart: those that count, and those in which a thread waits for another.

How often a waiting loop goes round in the simulator says nothing about a GPU.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...ptx.syntax import Instruction, Register

COUNTING = {"add", "sub", "mov", "cvt", "setp"}
POLLING = {"volatile", "acquire", "relaxed"}  # of loads that see what other threads have written


def is_counted(loop: Sequence[Instruction]) -> bool:
    """Whether it may end on a counter alone. Only then can it be unrolled with one branch."""
    irregular: set[Register] = set()
    for _ in range(2):  # the second time round sees what the first has left
        for i in loop:
            if i.guard or i.opcode not in COUNTING or not irregular.isdisjoint(i.reads()):
                irregular.update(i.writes())
    return any(i.opcode == "bra" and i.guard and irregular.isdisjoint(i.reads()) for i in loop)


def _is_poll(i: Instruction) -> bool:
    return i.opcode == "ld" and not POLLING.isdisjoint(i.modifiers)


def _changing(loop: Sequence[Instruction]) -> set[Register]:
    """The registers that one time round leaves for the next, and all that is made of them."""
    to_come = {register for i in loop for register in i.writes()}
    changing: set[Register] = set()
    for i in loop:
        changing |= to_come.intersection(i.reads())
        to_come.difference_update(i.writes())
        if not changing.isdisjoint(i.reads()):
            changing.update(i.writes())
    return changing


def only_waits(loop: Sequence[Instruction]) -> bool:
    """For a flag. A loop over an array moves its address on, and so is no spin."""
    accesses = [
        i
        for i in loop
        if i.opcode in ("ld", "st", "atom", "red", "call") and "param" not in i.modifiers
    ]
    if len(accesses) != 1 or not _is_poll(accesses[0]):
        return False
    return _changing(loop).isdisjoint(accesses[0].reads())


def waits_on_mbarrier(instructions: Sequence[Instruction]) -> bool:
    return any(i.opcode == "mbarrier" and "_wait" in i.name for i in instructions)


def may_retry(loop: Sequence[Instruction]) -> bool:
    """Whether it reads only what other threads are changing, as a lock's loop does."""
    reads = [i for i in loop if i.opcode in ("ld", "atom") and "param" not in i.modifiers]
    return bool(reads) and all(i.opcode == "atom" or _is_poll(i) for i in reads)
