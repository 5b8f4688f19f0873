"""The small CUDA programs of the simulator's tests, and the marks in their comments."""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
CONFORMANCE = sorted(HERE.glob("conformance/*.cu"))
FAULTY = sorted(HERE.glob("faults/*.cu"))
CORRECT = sorted(HERE.glob("faults/correct/*.cu"))


def setting(source, name):
    """The words of a line such as `// Flags: -rdc=true`."""
    return " ".join(re.findall(rf"^// {name}: (.*)", source.read_text(), re.M)).split()


def marks(source, severity):
    """The lines that end in `// error: KIND` or `// warning: KIND`, as {number: kind}."""
    lines = enumerate(source.read_text().splitlines(), 1)
    return {n: m[1] for n, line in lines if (m := re.search(rf"// {severity}: (.*)", line))}
