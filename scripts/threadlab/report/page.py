"""Lays the report out as one HTML page that needs no other file."""

import base64
import io
import os
import platform
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from pathlib import Path

from threadlab.lessons import ROOT, Json
from threadlab.report import charts
from threadlab.report.runs import HOMEWORK


def picture(data: bytes, kind: str, title: str, caption: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return (
        f'<figure><h3>{escape(title)}</h3><img alt="{escape(title)}" src="{source}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def drawn(chart: charts.Chart) -> str:
    svg = io.BytesIO()
    chart.figure.savefig(svg, format="svg", metadata={"Creator": None, "Date": None})
    return picture(svg.getvalue(), "svg+xml", chart.title, chart.caption)


def section(heading: str, figures: Iterable[str], lead: str = "") -> str:
    body = "\n".join(figures)
    return f'<h2>{heading}</h2>{lead}<div class="grid">{body}</div>' if body else ""


def run_line(result: Json) -> str:
    where = {"cpu": "CPU", "gpu": "GPU", "sim": "simulator"}.get(result.get("backend", ""), "")
    notes = [
        f"{r['name']} is skipped: {r['reason']}" for r in result["rows"] if r["status"] == "skipped"
    ]
    note = escape(str(result.get("reason", " ".join(dict.fromkeys(notes)))))
    command, status = escape(result.get("command") or result["lesson"]), escape(result["status"])
    return (
        f"<tr><td><code>{command}</code><small>{note}</small></td>"
        f'<td>{where}</td><td class="{status}">{status}</td></tr>'
    )


def machine(results: Sequence[Json]) -> str:
    devices = [
        f"{result['device']} ({result['threads']} threads)"
        if result["backend"] == "cpu"
        else result["device"]
        for result in results
        if "device" in result and result["status"] != "skipped"
    ]
    statuses = [result["status"] for result in results]
    tally = ", ".join(f"{statuses.count(s)} {s}" for s in dict.fromkeys(statuses))
    return escape(
        f"Run on {'; '.join(dict.fromkeys(devices))}. Of {len(results)} runs: {tally}. Drawn on "
        f"{date.today()}, under {platform.system()} on {os.cpu_count()} {platform.machine()} cores."
    )


def render(results: Sequence[Json]) -> str:
    curves = [
        draw(results)
        for draw in (charts.speedup, charts.staircase, charts.roofline, charts.homework)
    ]
    own_chart = (HOMEWORK, "openmp/scaling", "openmp/cache", "cuda/roofline")
    ladders = [charts.ladder(r) for r in results if not r["lesson"].startswith(own_chart)]
    key = "".join(f'<b style="background:{c}">{role}</b> ' for role, c in charts.COLOURS.items())
    lead = (
        f"<p>{key}A step is ours, a bug is broken on purpose, a peer is a vendor's library and a "
        "limit is a measured ceiling. Only rows that gave the right answer are drawn.</p>"
    )
    gallery = [
        picture(path.read_bytes(), "png", f"cuda/{path.stem}", "")
        for path in sorted((ROOT / "docs/gallery").glob("*.png"))
    ]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Threadlab report</title>',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<style>{(Path(__file__).parent / 'style.css').read_text()}</style>",
            f"<h1>Threadlab report</h1><p>{machine(results)}</p>",
            section("Curves", map(drawn, filter(None, curves))),
            section("Ladders", map(drawn, filter(None, ladders)), lead),
            section("Gallery", gallery, "<p><code>make gallery</code> draws these again.</p>"),
            "<h2>Commands</h2><table><tr><th>Command</th><th>On</th><th>Status</th></tr>",
            *map(run_line, results),
            "</table></html>\n",
        ]
    )
