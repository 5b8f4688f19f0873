"""One or two sentences on what to try. A fault is named only where it feeds the bound."""

from __future__ import annotations

from ..model.bounds import BOUNDS, COMPUTE
from ..model.gpu import Gpu
from ..model.predict import Prediction
from ..model.record import WARP, Launch
from .findings import Finding, totals
from .words import counted, place

COSTLY = 0.15  # the share of the time from which a line is worth mending

REMEDIES = {
    "uncoalesced": "The accesses at {place} are not coalesced. Let neighbouring threads touch "
    "neighbouring addresses, if need be by way of a tile in shared memory.",
    "bank_conflict": "The accesses at {place} have bank conflicts. Pad the array's rows, or index "
    "it so that neighbouring threads touch neighbouring words.",
    "contention": "The atomics at {place} contend for few addresses. Combine values within the "
    "warp or the block first (privatisation), and update the result once.",
    "constant": "Lanes read different addresses of constant memory at {place}, and are served one "
    "at a time. Keep that table in shared or global memory.",
    "local": "The array at {place} is in local memory, because it is indexed at run time or "
    "registers have spilled. Unroll its loops, so that every index is a constant.",
    "divergence": "Warps diverge: few lanes are active at {place}. Arrange the work so that the 32 "
    "threads of a warp take the same path, and loop equally long.",
}
RELAY = (
    "Each block waits for the flag of the one before, so they start in turn. Use fewer and larger "
    "blocks, or let each publish what it can before it waits, as a look-back does."
)
MEMORY_FAULTS = ("uncoalesced", "local", "contention")
FAULTS_BEHIND = {
    "l1": ("bank_conflict", *MEMORY_FAULTS),
    "latency": ("bank_conflict", "constant", *MEMORY_FAULTS),
    "constant": ("constant",),
    "atomics": ("contention",),
    **dict.fromkeys(("crossbar", "l2", "dram", "pcie"), MEMORY_FAULTS),
    **dict.fromkeys(COMPUTE, ("divergence",)),
}
# By the keys of Prediction.slow_operations.
SLOW_OPERATIONS = {
    "slow path": "Division or a square root at {place} meets zeros, or numbers at the ends of the "
    "range, which take a far slower path. Skip those, or check that the data is what you meant.",
    "integer division": "Integer division and % at {place} take some 20 instructions each, or 80 "
    "in 64 bits. Divide by a constant, or take the index from a 2D grid.",
    "division": "Division and square roots at {place} take many instructions each. Multiply by a "
    "reciprocal computed once, or use __fdividef or rsqrtf if their accuracy will do.",
    "double": "{place} computes in double. If float will do, write constants as 1.0f and call "
    "sinf, expf and sqrtf.",
}
GENERAL = {
    "dram": "The kernel runs near the speed of DRAM, so only moving fewer bytes will help: fuse "
    "it with its neighbours, or use narrower types.",
    "l2": "Much of its data comes from L2. Reuse it within a block, from registers or shared "
    "memory, or give each block a larger tile.",
    "l1": "Loads and stores themselves are the limit, even those that hit. Keep values in "
    "registers, by giving each thread several outputs, or load 16 bytes at a time.",
    "atomics": REMEDIES["contention"],
    "pcie": "The kernel reads or writes host memory across PCIe. Copy the data to the device, "
    "unless each byte is used only once.",
    "xu": "Special functions and conversions at {place} run at an eighth of the rate of other "
    "arithmetic. Take them out of the loop where you can.",
    "tensor": "The tensor cores are the limit, as they should be.",
    "barriers": "Do more work between two barriers, or finish a reduction with shuffles.",
    "blocks": "The blocks are so brief that starting them is the limit. Use larger blocks, or give "
    "each thread several items.",
    "launch": "The kernel is too small to outlast its own launch. Give one launch more work, fuse "
    "kernels, or replay them as a CUDA graph.",
}
GENERAL["crossbar"] = GENERAL["l2"]


def _shape(launch: Launch, gpu: Gpu) -> str:
    """What is wrong with the grid and the block themselves."""
    threads = launch.blocks * launch.threads_in_block
    room = int(gpu.sms * gpu.sm["threads"])
    if launch.threads_in_block < WARP:
        return (
            f"A block of {counted(launch.threads_in_block, 'thread')} leaves most of its warp's "
            f"{WARP} lanes idle: use 128 or 256."
        )
    if launch.blocks < 0.75 * gpu.sms or threads < room / 8:
        return (
            f"The grid is too small: {counted(launch.blocks, 'block')} and "
            f"{counted(threads, 'thread')}, for {gpu.sms} SMs that hold {room:,} threads. "
            "Share the work among more threads."
        )
    return ""


def _latency(launch: Launch, prediction: Prediction, where: str) -> str:
    occupancy = prediction.occupancy
    if prediction.imbalance > 2:
        return (
            f"The longest block takes {prediction.imbalance:,.0f} times the mean, mostly at "
            f"{where}, and the rest wait for it. Share the work more evenly."
        )
    if occupancy.theoretical <= 0.5 and occupancy.waves >= 1:
        limit = "small blocks" if occupancy.limited_by == "blocks" else occupancy.limited_by
        return (
            f"Occupancy is held to {occupancy.theoretical:.0%} by {limit}, which leaves too few "
            f"warps to hide the latency at {where}. Raise it, or give each thread independent work."
        )
    stall = max(prediction.stalls, key=prediction.stalls.__getitem__)
    if stall == "Long Scoreboard":
        return (
            f"Too few bytes are in flight to hide the latency of the loads at {where}. Let each "
            "thread load several items, or wider ones, before it uses the first."
        )
    if len(launch.basic_blocks) > 1 and prediction.phases > 4:
        return (
            "Warps do little between two barriers. Give each thread several items, or use shuffles."
        )
    return f"Each instruction at {where} waits for the one before. Give a thread independent work."


def _arithmetic(prediction: Prediction, where: str) -> str:
    for operation, (source, share) in prediction.slow_operations.items():
        if share >= COSTLY:
            return SLOW_OPERATIONS[operation].format(place=place(source))
    if prediction.bound in GENERAL:
        return GENERAL[prediction.bound].format(place=where)
    if prediction.bounds.get("fma", 0) > 0.6 * prediction.seconds:
        return "Most instructions are arithmetic on floats: it is near the limit of the CUDA cores."
    return (
        f"Only fewer instructions will help, above all at {where}. Give each thread several items, "
        "so that indices and addresses are worked out once; or call the fast __expf and __sinf."
    )


def _fault(found: list[Finding], kinds: tuple[str, ...], prediction: Prediction) -> str:
    shares = prediction.line_shares
    suspects = [f for f in found if f.kind in kinds and shares.get(f.source, 0) >= COSTLY]
    worst = max(suspects, key=lambda finding: shares[finding.source], default=None)
    return REMEDIES[worst.kind].format(place=place(worst.source)) if worst else ""


def advice(launch: Launch, prediction: Prediction, found: list[Finding], gpu: Gpu) -> str:
    bound, shares = prediction.bound, prediction.line_shares
    where = place(max(shares, key=shares.__getitem__)) if shares else "its start"
    kinds = FAULTS_BEHIND.get(bound, ())
    if bound == "dram" and prediction.dram_bytes < 1.2 * totals(launch).bytes_used:
        kinds = ()  # whatever one request wastes, the caches give to another
    fault = _fault(found, kinds, prediction)
    if prediction.waiting_for_blocks > 0.5:
        return RELAY
    in_an_sm = bound not in ("launch", "dram", "l2", "atomics", "pcie")
    if shape := _shape(launch, gpu) if in_an_sm else "":
        return f"{shape} {fault.partition('. ')[0]}." if fault else shape
    if fault:
        return fault
    if bound == "latency":
        return _latency(launch, prediction, where)
    if bound in COMPUTE and totals(launch).active_lanes < WARP / 2:
        return REMEDIES["divergence"].format(place=where)
    if bound in COMPUTE:
        return _arithmetic(prediction, where)
    return GENERAL.get(bound, f"The limit is the {BOUNDS[bound].title}.").format(place=where)


def verdict(launch: Launch, found: list[Finding], gpu: Gpu) -> str:
    """From the counts alone."""
    whole = totals(launch)
    work = whole.global_sectors + whole.shared_wavefronts + whole.atomics
    serious = [
        finding
        for finding in found
        if finding.waste >= COSTLY * (whole.basic_blocks if finding.kind == "divergence" else work)
    ]
    fault = REMEDIES[serious[0].kind].format(place=place(serious[0].source)) if serious else ""
    sound = "The counts show no fault: accesses are coalesced and free of conflicts, and the grid "
    return f"{_shape(launch, gpu)} {fault}".strip() or sound + "fills the GPU."
