"""Which unit of the SM an instruction uses, for how long, and how long its result takes."""

from __future__ import annotations

import re
from typing import NamedTuple

from .gpu import Gpu
from .machine_code import Instruction
from .occupancy import SCHEDULERS
from .record import WARP


class Use(NamedTuple):
    unit: str  # a bound of the model; empty if it takes only an issue slot
    cycles: float  # of the whole SM
    latency: float  # if a scoreboard has to wait for it
    flops: float = 0  # for each lane
    issue: float = 1 / SCHEDULERS  # cycles of the whole SM, likewise


# Opcodes by their unit, and by the name of their constants in a GPU's file.
CLASSES = {
    opcode: unit_and_constant
    for unit_and_constant, opcodes in {
        ("fma", "fp32"): "FFMA FMUL FADD",
        ("fma", "fp16"): "HFMA2 HMUL2 HADD2",
        ("imad", "multiply"): "IMAD IDP",
        ("fp64", "fp64"): "DFMA DMUL DADD DSETP",
        ("xu", "special"): "MUFU FCHK",
        ("xu", "convert"): "F2I I2F F2F FRND POPC FLO BREV",
        ("l1", "shuffle"): "SHFL MATCH",
        ("alu", "alu"): "IADD3 LOP3 PLOP3 SHF LEA ISETP FSETP FSET FMNMX IMNMX VIMNMX VIMNMX3 SEL"
        " FSEL VIADDMNMX MOV PRMT IABS I2FP F2FP P2R R2P BMSK SGXT VABSDIFF VABSDIFF4 VOTE HSETP2"
        " HMNMX2 CS2R",
    }.items()
    for opcode in opcodes.split()
}
FLOPS = {"FFMA": 2, "FMUL": 1, "FADD": 1, "DFMA": 2, "DMUL": 1, "DADD": 1}
FLOPS |= {"HFMA2": 4, "HMUL2": 2, "HADD2": 2}
WARP_MMA, WARPGROUP_MMA = ("HMMA", "IMMA", "DMMA"), ("HGMMA", "IGMMA", "QGMMA")


def _tensor(instruction: Instruction, gpu: Gpu) -> Use:
    """The first modifier is the shape: 16816 for mma, and 64x256x16 for four warps' wgmma."""
    shape, opcode = instruction.modifiers[0], instruction.opcode
    parts = re.fullmatch(r"(\d+)x(\d+)x(\d+)", shape) or re.fullmatch(r"(16|8)(8)(\d+)", shape)
    m, n, k = map(int, parts.groups()) if parts else (16, 8, 16)
    is_group = opcode in WARPGROUP_MMA
    work = m * n * k / (4 if is_group else 1)
    rate = gpu.tensor["wgmma" if is_group else "mma"]
    if opcode == "DMMA":
        rate = 2 * WARP / gpu.cycles["fp64"]
    elif opcode[0] != "H":  # bytes
        rate *= 2
    elif "TF32" in instruction.modifiers:
        rate /= 2
    return Use("tensor", work / rate, gpu.latency["shuffle"], 2 * work / WARP)


def use_of(instruction: Instruction, gpu: Gpu) -> Use:
    opcode, modifiers = instruction.opcode, instruction.modifiers
    if opcode in WARP_MMA or opcode in WARPGROUP_MMA:
        return _tensor(instruction, gpu)
    if opcode == "BAR":
        return Use("barriers", gpu.cycles["barrier"], gpu.latency["barrier"])
    if opcode == "MEMBAR" and "CTA" not in modifiers:
        return Use("", 0, gpu.latency["fence"])
    if opcode not in CLASSES:  # such as S2R, which goes the way of a shuffle
        return Use("", 0, gpu.latency["shuffle"])
    unit, constant = CLASSES[opcode]
    if opcode == "IMAD" and ("WIDE" in modifiers or "HI" in modifiers):
        constant = "wide_multiply"
    is_move = opcode == "HFMA2" and "-RZ, RZ" in instruction.operands
    flops = 0 if is_move else FLOPS.get(opcode, 0)
    issue = gpu.cycles.get(f"{constant}_issue", 1 / SCHEDULERS)
    return Use(unit, gpu.cycles[constant], gpu.latency[constant], flops, issue)
