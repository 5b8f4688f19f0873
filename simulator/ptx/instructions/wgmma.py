"""Hopper's asynchronous matrix product, whose sums arrive only at wgmma.wait_group.

Until then their registers hold tickets, which are NaNs that say where each sum will be. nvcc moves
such registers about as it likes, so a wait redeems every register that a ticket can have reached.

Each copy between these registers and d_part is hundreds of C statements, which are slow to compile.
So a wait leaves out the registers that are dead, and a chain of products copies only at its ends.
"""

from collections import defaultdict

from ..syntax import Function, Instruction, Register, Vector
from ..writer import Writer, constant, items
from .matrices import ELEMENT, SHAPE, product
from .table import translates

MOST_SUMS = 128  # that a lane has of one product, and that d_part holds
USE_D_PART = ("wgmma", "wmma", "mma")


def ticket_holders(function: Function) -> list[Register]:
    moved_to: dict[Register, list[Register]] = defaultdict(list)
    holders: list[Register] = []
    for i in function.instructions():
        if i.name.startswith("wgmma.mma_async"):
            holders += i.writes()
        elif i.opcode in ("mov", "selp") and len(i.writes()) == 1:
            for source in i.reads():
                moved_to[source] += i.writes()
    found = dict.fromkeys(holders)
    while holders:
        for register in moved_to.pop(holders.pop(), []):
            if register not in found and register.type.endswith("32"):
                found[register] = None
                holders.append(register)
    return list(found)


def sums_leave_registers(function: Function) -> bool:
    """If the sums are kept in local memory, ptxas waits for each product at once. So do we."""
    holders = set(ticket_holders(function))
    return any(
        i.opcode == "st" and {"local", "param"} & set(i.modifiers) and holders & set(i.reads())
        for i in function.instructions()
    )


def names(registers: list[Register]) -> set[str]:
    return {register.name for register in registers}


def step_back(i: Instruction, live: set[str]) -> None:
    """Turns the registers that are live after an instruction into those that are live before it."""
    if not i.guard:
        live -= names(i.writes())
    live |= names(i.reads())


def live_after_waits(function: Function) -> dict[int, set[str]]:
    """By each wait's id, the registers that may be read after it before they are written."""
    at_start: list[set[str]] = [set() for _ in function.blocks]
    found, changed = {}, True
    while changed:
        changed = False
        for number, block in reversed(list(enumerate(function.blocks))):
            live = {name for later in block.successors for name in at_start[later]}
            for i in reversed(block.instructions):
                if i.name.startswith("wgmma.wait_group"):
                    found[id(i)] = set(live)
                step_back(i, live)
            changed |= live != at_start[number]
            at_start[number] = live
    return found


def chains(function: Function) -> dict[int, int]:
    """By a product's id, that of the next one, if it can take over the sums in d_part."""
    following = {}
    for block in function.blocks:
        last, sums = None, set[str]()
        for i in block.instructions:
            if i.name.startswith("wgmma.mma_async") and not i.guard:
                if last and last.operands[0] == i.operands[0]:
                    following[id(last)] = id(i)
                last, sums = i, names(i.writes())
            elif i.opcode in USE_D_PART or sums & names(i.reads() + i.writes()):
                last = None
    return following


@translates("wgmma.mma_async", f"sync aligned {SHAPE} {ELEMENT} satfinite and popc")
def start(w: Writer, i: Instruction) -> str:
    d_kind, a_kind, b_kind = i.types
    d, a, b, keeps, *numbers = i.operands
    a_sign, b_sign, *transposes = [constant(number) for number in numbers] or [1, 1]
    a_transposed, b_transposed = [0, 0, *transposes][-2:]
    following = w.remember(chains)
    code = "" if id(i) in following.values() else w.fill("d_part", items(d), "b32")
    if isinstance(a, Vector):
        code += w.fill("a_part", a.items, "b32")
    fields = {
        "product": product(i, d_kind, a_kind, b_kind, d_kind),
        "a_registers": "a_part" if isinstance(a, Vector) else 0,
        "a": 0 if isinstance(a, Vector) else w.get(a, "u64"),
        "b": w.get(b, "u64"),
        "a_transposed": a_transposed,
        "b_transposed": b_transposed,
        "keeps_sums": w.get(keeps, "pred"),
        "negates": int(a_sign != b_sign),
        "at_once": int(w.remember(sums_leave_registers)),
        "place": w.place(i),
    }
    request = ", ".join(f".{name} = {value}" for name, value in fields.items())
    code += f"ptx_wgmma_start((ptx_wgmma){{{request}}}, d_part); "
    return code if id(i) in following else code + w.unload("d_part", items(d), "b32")


@translates("wgmma.fence wgmma.commit_group", "sync aligned")
def commit(w: Writer, i: Instruction) -> str:
    return f"ptx_wgmma_commit({w.place(i)});" if "commit_group" in i.modifiers else ""


@translates("wgmma.wait_group", "sync aligned")
def wait(w: Writer, i: Instruction) -> str:
    live = w.remember(live_after_waits)[id(i)]
    holders = [register for register in w.remember(ticket_holders) if register.name in live]
    code = f"ptx_wgmma_wait({constant(i.operands[0])}, {w.place(i)}); "
    for first in range(0, len(holders), MOST_SUMS):
        some = holders[first : first + MOST_SUMS]
        code += w.fill("d_part", some, "b32") + f"ptx_wgmma_redeem(d_part, {len(some)}); "
        code += w.unload("d_part", some, "b32")
    return code
