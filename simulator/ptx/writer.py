"""What the translation of every instruction needs: C for its operands, addresses and place."""

import os
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from .specials import SPECIALS
from .syntax import (
    BITS,
    Address,
    Function,
    Instruction,
    Integer,
    Module,
    Operand,
    Pair,
    Place,
    Real,
    Register,
    Special,
    Symbol,
    Variable,
    Vector,
)

T = TypeVar("T")
DISCARD = Symbol("_")
SPACES = ("global", "shared", "local", "const", "param")


class Lacking(Exception):
    """Raised for a form of an instruction that we cannot translate. It may say which part."""


def c_type(kind: str) -> str:
    """C has float and double. A value of any smaller real type is kept as its bits."""
    if kind == "pred":
        return "bool"
    if kind in ("f32", "f64", "s8", "s16", "s32", "s64"):
        return kind
    return f"u{max(BITS[kind], 8)}"


def c_name(prefix: str, name: str) -> str:
    return prefix + "_" + name.replace("%", "P").replace("$", "_S").replace("#", "_in")


def c_string(text: str) -> str:
    def escape(match: re.Match[bytes]) -> bytes:
        return b"\\n" if match[0] == b"\n" else b"\\%03o" % match[0][0]

    return '"' + re.sub(rb'[^ -~]|["\\?]', escape, os.fsencode(text)).decode() + '"'


def real_bits(value: Real, width: int) -> int:
    if value.width == width:
        return value.bits
    formats = {32: "<f", 64: "<d"}
    (number,) = struct.unpack(formats[value.width], value.bits.to_bytes(value.width // 8, "little"))
    return int.from_bytes(struct.pack(formats[width], number), "little")


def reinterpret(expression: str, old: str, new: str) -> str:
    """The same bits in another C type. Integers are cut, or widened as their own type says."""
    if old == new:
        return expression
    if old[0] == "f":
        return reinterpret(f"bits_of_{old}({expression})", "u" + old[1:], new)
    return f"as_{new}({expression})" if new[0] == "f" else f"({new})({expression})"


def typed(buffer: str, kind: str) -> str:
    return f"(({c_type(kind)} *){buffer})"


def space_of(instruction: Instruction) -> str:
    """The state space that an access names: cluster for shared::cluster, generic for none."""
    for modifier in instruction.modifiers:
        space, _, part = modifier.partition("::")
        if space in SPACES:
            return "cluster" if part == "cluster" else space
    return "generic"


def items(operand: Operand) -> tuple[Operand, ...]:
    return operand.items if isinstance(operand, Vector) else (operand,)


def results(operand: Operand) -> tuple[Operand, Operand]:
    """The d and the p of d|p, of which p is optional."""
    return (operand.first, operand.second) if isinstance(operand, Pair) else (operand, DISCARD)


def constant(operand: Operand) -> int:
    if not isinstance(operand, Integer):
        raise Lacking("with a register where a number must stand")
    return operand.value


def address_of(module: Module, name: str) -> str:
    """Of a function, or of a variable in global or constant memory."""
    name = module.aliases.get(name, name)
    if name in module.functions:
        return f"(u64)&{c_name('ptx_symbol', name)}"
    if name not in module.variables:
        raise Lacking(f"with the operand {name}")
    if module.variables[name].linkage:  # the linker chooses one of the files that define it
        return f"(u64){c_name('ptx_symbol', name)}.start"
    return f"(u64){c_name('room', name)}.bytes"


class PlaceTable:
    """The module's records of places, which observed code hands to the observer."""

    def __init__(self) -> None:
        self.rows: list[str] = []
        self.known: dict[tuple[Place | None, int], str] = {}

    def pointer(self, place: Place | None, number: int) -> str:
        if (place, number) not in self.known:
            known = place or Place("?", 0)
            caller = self.pointer(known.inlined_at, 0) if known.inlined_at else "0"
            self.known[place, number] = f"&places[{len(self.rows)}]"
            file = c_string(os.path.normpath(known.file))
            self.rows.append(f"{{{file}, {known.line}, {number}, {caller}}}")
        return self.known[place, number]


@dataclass
class Writer:
    """One function that is being translated."""

    module: Module
    function: Function
    shared: dict[str, str]  # C for the offset of each shared variable
    places: PlaceTable | None  # None for plain code, which announces nothing
    profiled: bool = False
    variables: dict[str, Variable] = field(init=False)  # the function's own
    can_wait: bool = True  # false in a loop over threads
    known_pointers: dict[Register, str] = field(default_factory=dict)  # checked for alignment
    analyses: dict[object, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        own = self.function.parameters + self.function.results + self.function.variables
        self.variables = {variable.name: variable for variable in own}

    @property
    def version(self) -> str:
        return "observed" if self.places else "plain"

    def remember(self, analysis: Callable[[Function], T]) -> T:
        """Works something out about the whole function, once."""
        if analysis not in self.analyses:
            self.analyses[analysis] = analysis(self.function)
        return cast(T, self.analyses[analysis])

    def place(self, instruction: Instruction) -> str:
        return self.places.pointer(instruction.place, instruction.line) if self.places else "0"

    def symbol(self, name: str) -> str:
        """A shared variable's address is a 32-bit offset. Any other address is a pointer."""
        if name in self.shared:
            return self.shared[name]
        if name in self.variables:
            return f"(u64){c_name('own', name)}"
        return address_of(self.module, name)

    def get(self, operand: Operand, kind: str) -> str:
        """An expression for the operand's value, of the C type that stands for `kind`."""
        wanted = c_type(kind)
        if isinstance(operand, Register) and not operand.selector:
            name = "!" * operand.negated + c_name("r", operand.name)
            return reinterpret(name, c_type(operand.type), wanted)
        if isinstance(operand, Integer):
            return f"({wanted}){operand.value % 2**64:#x}ull"
        if isinstance(operand, Real) and BITS[kind] in (32, 64):
            return reinterpret(f"{real_bits(operand, BITS[kind]):#x}u", f"u{BITS[kind]}", wanted)
        if isinstance(operand, Symbol):
            return f"({wanted})({self.symbol(operand.name)} + {operand.offset})"
        if isinstance(operand, Special) and operand.name in SPECIALS:
            return f"({wanted})({SPECIALS[operand.name]})"
        if isinstance(operand, Vector) and len(operand.items) == 1:
            return self.get(operand.items[0], kind)
        named = operand.name if isinstance(operand, Special) else ""
        raise Lacking(f"with the register {named}" if named else "with these operands")

    def set(self, operand: Operand, kind: str, value: str) -> str:
        """A statement that gives a register this value."""
        if operand == DISCARD:
            return f"(void)({value});"
        if isinstance(operand, Vector) and len(operand.items) == 1:
            return self.set(operand.items[0], kind, value)
        if not isinstance(operand, Register) or operand.selector:
            raise Lacking("with this destination")
        typed = reinterpret(f"({c_type(kind)})({value})", c_type(kind), c_type(operand.type))
        return f"{c_name('r', operand.name)} = {typed};"

    def sources(self, instruction: Instruction, kind: str) -> list[str]:
        return [self.get(operand, kind) for operand in instruction.operands[1:]]

    def array(self, name: str, operands: Sequence[Operand], kind: str) -> str:
        """Declares a C array that holds these operands."""
        values = ", ".join(self.get(operand, kind) for operand in operands)
        return f"{c_type(kind)} {name}[] = {{{values}}};"

    def fill(self, buffer: str, operands: Sequence[Operand], kind: str) -> str:
        """Puts operands in one of the buffers of PTX_PROLOGUE.

        An array for each instruction would take the C compiler minutes in an unrolled kernel.
        """
        cells = typed(buffer, kind)
        return "".join(f"{cells}[{i}] = {self.get(x, kind)}; " for i, x in enumerate(operands))

    def unload(self, name: str, operands: Sequence[Operand], kind: str) -> str:
        return " ".join(self.set(to, kind, f"{name}[{i}]") for i, to in enumerate(operands))

    def pointer(self, operand: Operand, space: str) -> str:
        """An expression of type char * for an address in a state space."""
        if not isinstance(operand, Address):
            raise Lacking("with an address that is not in brackets")
        base = operand.base
        if isinstance(base, Register) and base in self.known_pointers:
            return f"({self.known_pointers[base]} + {operand.offset})"
        if space == "shared" or (isinstance(base, Symbol) and base.name in self.shared):
            return f"(shared + {self.get(base, 's32')} + {operand.offset})"
        if space == "cluster":
            return f"ptx_cluster_pointer({self.get(base, 'u32')} + {operand.offset})"
        return f"((char *){self.get(base, 'u64')} + {operand.offset})"
