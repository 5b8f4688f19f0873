"""The profile as one page that needs no network. page.js draws it from the data gathered here."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..model.bounds import BOUNDS
from ..model.gpu import Gpu
from ..model.record import LINE, SECTOR, WARP, Access, BasicBlock, SourceLine
from ..results import Configuration, Profile
from . import findings, text, words

CONTEXT = 4  # lines of source around those that cost something
MOST_CONFIGURATIONS = 8  # of one kernel
MOST_ACCESSES = 4  # on one line

Data = dict[str, Any]


def _access_view(copies: list[Access]) -> Data:
    """Addresses count from the start of a line, as a script cannot hold all of their bits."""
    access, requests = copies[0], sum(copy.requests for copy in copies)
    lowest = min(access.addresses) // LINE * LINE
    if access.is_cached:
        unit, costs = "sectors", [(c.sectors, findings.ideal_sectors(c)) for c in copies]
    else:
        unit = "wavefronts" if access.space == "shared" else "addresses"
        costs = [(copy.wavefronts, copy.ideal_wavefronts) for copy in copies]
    actual, ideal = (words.few(sum(column) / requests) for column in zip(*costs, strict=True))
    verdict = "as few as can be" if actual == ideal else f"where {ideal} would do"
    what = f"{access.space} {access.operation}"
    return {
        "label": what.removeprefix("global "),
        "picture": "banks" if access.space == "shared" else "sectors",
        "title": f"{what.capitalize()}, {words.counted(access.width, 'byte')} for each lane",
        "summary": f"{words.amount(requests)} requests. {unit.capitalize()} a request: {actual}, "
        f"{verdict}.",
        "faulty": bool(findings.of_access(access)),
        "width": access.width,
        "addresses": [None if address is None else address - lowest for address in access.example],
    }


def _branch_view(block: BasicBlock) -> Data:
    def way(lane: int) -> int:
        return (
            0 if not block.example_lanes >> lane & 1 else 1 if block.example_part >> lane & 1 else 2
        )

    divergent = min(1.0, block.divergent_runs / block.runs)
    return {
        "label": "branch",
        "picture": "lanes",
        "title": "Branch",
        "summary": f"Warps reach it {words.amount(block.runs)} times, with "
        f"{words.few(block.lanes / block.runs)} of {WARP} lanes active on average. "
        f"It diverges {divergent:.0%} of the time.",
        "faulty": divergent > 0.25,
        "ways": [way(lane) for lane in range(WARP)],
    }


def _choices(configuration: Configuration) -> dict[SourceLine, list[Data]]:
    """An unrolled loop has many copies of one access or branch. The busiest stands for them."""
    launch, prediction = configuration.launch, configuration.prediction
    copies: dict[tuple[object, ...], list[Access]] = defaultdict(list)
    accesses = prediction.accesses if prediction else launch.accesses
    for a in sorted(accesses, key=lambda a: -max(a.sectors, a.wavefronts)):
        copies[a.source, a.space, a.operation, a.array, a.stride].append(a)
    views: dict[SourceLine, list[Data]] = defaultdict(list)
    for alike in copies.values():
        if len(views[alike[0].source]) < MOST_ACCESSES:
            views[alike[0].source].append(_access_view(alike))

    branches: dict[SourceLine, BasicBlock] = {}
    for block in sorted(launch.basic_blocks, key=lambda b: (-b.divergent_runs, -b.runs)):
        source = prediction.branches.get(block.ptx_line) if prediction else None
        if source or (not prediction and block.divergent_runs):
            branches.setdefault(source or block.source, block)
    for source, block in branches.items():
        views[source].append(_branch_view(block))
    return views


def _listings(configuration: Configuration, entry: Data) -> list[Data]:
    costs = {SourceLine(line["file"], line["line"]): line for line in entry["lines"]}
    choices = _choices(configuration)
    listings = []
    for file in dict.fromkeys(source.file for source in (*costs, *choices) if source.file):
        lines = words.source_lines(file)
        marked = {source.line for source in (*costs, *choices) if source.file == file}
        near = {line + step for line in marked for step in range(-CONTEXT, CONTEXT + 1)}
        rows = [
            {
                "number": number,
                "text": words.printable(lines[number - 1]) if 0 < number <= len(lines) else "",
                "share": costs.get(SourceLine(file, number), {}).get("share", 0),
                "choices": choices.get(SourceLine(file, number), []),
            }
            for number in sorted(marked | {n for n in near if 0 < n <= len(lines)})
        ]
        listings.append({"file": words.printable(file), "rows": rows})
    return listings


def _roofline(entry: Data, gpu: Gpu) -> Data:
    """Against DRAM, or against L2 if the data stay there. Without floats, instructions count."""
    lane_rate = gpu.sms * gpu.clock_hz * WARP
    peaks = {
        "fma": ("FP32", 2 * lane_rate / gpu.cycles["fp32"]),
        "fp64": ("FP64", 2 * lane_rate / gpu.cycles["fp64"]),
        "tensor": ("Tensor cores", 2 * lane_rate / WARP * max(gpu.tensor.values())),
    }
    flops = entry["flops"]
    roof, peak = peaks[max(flops, key=flops.get)] if flops else ("Issue", 4 * lane_rate)
    work = sum(flops.values()) or entry["instructions"] * entry["active_lanes"]
    in_dram = entry["dram_bytes"] >= max(1.0, 0.001 * entry["l2_bytes"])
    return {
        "unit": "FLOP" if flops else "instruction",
        "roof": roof,
        "peak": peak,
        "level": "DRAM" if in_dram else "L2",
        "bandwidth": gpu.dram["copy_rate"] if in_dram else SECTOR / gpu.l2["read_sector"],
        "intensity": work / max(entry["dram_bytes" if in_dram else "l2_bytes"], SECTOR),
        "rate": work / entry["described_seconds"],
    }


def _sheet(kernel: Data, entry: Data, configuration: Configuration, gpu: Gpu) -> Data:
    sheet = {
        "name": text.short_name(kernel["full_name"], 80),
        "shape": f"{entry['shape']}, {words.counted(entry['launches'], 'launch', 'launches')}",
        "advice": entry["advice"],
        "facts": [["Totals", text.totals_of(entry)], ["Memory", text.memory_of(entry)]],
        "listings": _listings(configuration, entry),
    }
    if not configuration.prediction:
        return sheet
    duration = [text.duration_of(entry)]
    if "measured_seconds" in kernel:
        duration.append(f"{words.duration(kernel['measured_seconds'])} measured, over all launches")
    facts = [["Duration", duration], ["Occupancy", [text.occupancy_of(entry)]]]
    facts += [["Registers", [text.registers_of(entry)]], ["Memory", text.memory_of(entry)]]
    bounds = [
        {**BOUNDS[bound]._asdict(), "part": min(1.0, seconds / entry["described_seconds"])}
        for bound, seconds in list(entry["bounds"].items())[:7]
    ]
    return sheet | {
        "time": words.duration(entry["predicted_seconds"]),
        "total": configuration.total_seconds,
        "facts": facts,
        "bounds": bounds,
        "roofline": _roofline(entry, gpu),
    }


def page(profile: Profile, summary: Data) -> str:
    sheets = [
        _sheet(entry, part, configuration, profile.gpu)
        for kernel, entry in zip(profile.kernels.values(), summary["kernels"], strict=True)
        for configuration, part in zip(
            kernel.configurations[:MOST_CONFIGURATIONS], entry["configurations"], strict=False
        )
    ]
    notes = [text.heading(summary), *([] if summary["results_valid"] else [text.SAMPLE_ONLY])]
    data = {"notes": notes, "sheets": sheets, "copies": list(text.copies_table(summary))[1:]}
    folder = Path(__file__).parent
    # With no "<" in the data, nothing in a user's source can end the element that holds it.
    parts = {"DATA": json.dumps(data).replace("<", "\\u003c")}
    parts |= {
        name: (folder / name).read_text("utf-8") for name in ("page.css", "pictures.js", "page.js")
    }
    template = (folder / "page.html").read_text("utf-8")
    return re.sub(r"/\* (DATA|\w+\.\w+) \*/", lambda marker: parts[marker[1]], template)
