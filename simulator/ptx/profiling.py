"""What only a program that is built for the profiler announces.

Its observed code, which runs a sample of the blocks, says when an operation takes a slow path. Its
plain code, which runs the others, counts the runs of basic blocks in loops: one thread with a long
loop can set the time of a whole launch, and a sample is likely to miss it.
"""

from .loops import enclosing_loops
from .syntax import Function, Instruction
from .writer import Writer


def announce_operands(w: Writer, i: Instruction) -> str:
    """ptxas expands these operations into a few instructions, and a call for the rare cases."""
    is_expanded = i.opcode in ("div", "rcp", "sqrt") and "rn" in i.modifiers
    if not (w.profiled and w.places and is_expanded):
        return ""
    (kind,) = i.types
    operands = w.sources(i, kind)
    values = [*operands, " / ".join(operands)] if i.opcode == "div" else operands
    tests = [f"ptx_is_extreme_{kind}({value})" for value in values]
    tests += [f"{operands[0]} < 0"] if i.opcode == "sqrt" else []
    runs = f"if ({w.get(i.guard, 'pred')}) " if i.guard else ""
    return f"{runs}sim_observe_operands({' || '.join(tests)}, {w.place(i)});"


def _lines_in_loops(function: Function) -> list[int]:
    loops = enclosing_loops([block.successors for block in function.blocks])
    in_loops = (block for block, loop in zip(function.blocks, loops, strict=True) if loop)
    return [block.instructions[0].line for block in in_loops if block.instructions]


class LoopCounter:
    """Gives the C for one function. A basic block is known by its first line of PTX.

    `runs` counts all that the thread has run in loops. Only past the usual number does it also
    count each basic block apart, so most threads pay an addition and a comparison.
    """

    def __init__(self, w: Writer) -> None:
        lines = _lines_in_loops(w.function) if w.profiled and not w.places else []
        self.numbers = {line: number for number, line in enumerate(lines)}

    def only_if_counting(self, code: str) -> str:
        return code if self.numbers else ""

    def declare(self) -> str:
        return self.only_if_counting(f"PTX_LOOP_COUNTS({', '.join(map(str, self.numbers))});")

    def count(self, line: int) -> str:
        return f"PTX_COUNT_RUN({self.numbers[line]});" if line in self.numbers else ""

    def report(self, runs: str) -> str:
        return self.only_if_counting(f"PTX_REPORT_RUNS({runs});")
