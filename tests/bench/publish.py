#!/usr/bin/env python3
"""Puts the benchmark's results into docs/performance.md, and draws its chart.

usage: publish.py OUTPUT_WITH_GCC OUTPUT_WITH_CLANG
"""

import html
import math
import re
import sys
from collections import namedtuple
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
START, END = "<!-- ./dev figures writes from here -->\n", "<!-- to here -->\n"

TIME = r"([\d.]+ [num]s)"
ROW = re.compile(rf"(.+?) +{TIME}  (\S+) +{TIME} +([\d.]+)x +([\d.]+)x  (met|MISSED)")
Row = namedtuple("Row", "name time peer peer_time ratio target verdict")

LINE, TOP, BARS_START, WIDTH = 16, 52, 400, 860
OCTAVE, LEAST = 48, 1 / 4  # the width of a doubling, and the ratio at BARS_START
COLOURS = {"met": "#2f7d4f", "faster": "#d9a020", "slower": "#c4453a"}


def rows_of(text):
    matches = filter(None, map(ROW.match, text.splitlines()))
    return {match[1]: Row(*match.groups()) for match in matches}


def peer_of(row):
    return row.peer.replace("protobuf_c", "protobuf-c").replace("_", " ")


def table(rows, with_clang):
    lines = ["| Operation | refl | Peer | Its time | Ratio | Target | Ratio with Clang |"]
    lines.append("|---|--:|---|--:|--:|--:|--:|")
    for row in rows:
        ratio = row.ratio if row.verdict == "met" else f"**{row.ratio}, missed**"
        other = with_clang[row.name].ratio if row.name in with_clang else ""
        cells = [row.name, row.time, peer_of(row), row.peer_time, ratio, row.target, other]
        lines.append(f"| {' | '.join(cells)} |".replace(" us |", " µs |"))
    return "\n".join(lines) + "\n"


def x_of(ratio):
    return round(BARS_START + OCTAVE * math.log2(min(max(ratio, LEAST), 64) / LEAST), 1)


def bar(row, y):
    ratio = float(row.ratio)
    colour = COLOURS["met" if row.verdict == "met" else "faster" if ratio >= 1 else "slower"]
    left, right = sorted([x_of(1), x_of(ratio)])
    label = html.escape(f"{row.name} ({peer_of(row)})")
    target = x_of(float(row.target))
    return (
        f'<text x="{BARS_START - 8}" y="{y + 11}" text-anchor="end">{label}</text>'
        f'<rect x="{left}" y="{y + 2}" width="{right - left:.1f}" height="11" fill="{colour}"/>'
        f'<path d="M{target} {y + 1}v13" stroke="#111" stroke-width="1.5"/>'
        f'<text x="{max(right, target) + 5}" y="{y + 11}">{row.ratio}</text>'
    )


def chart(rows):
    height = TOP + LINE * len(rows) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="11" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        f'<text x="{WIDTH / 2}" y="20" text-anchor="middle" font-size="13">How many times as fast '
        "as the peer. The tick is the target: green meets it, amber and red do not.</text>",
    ]
    for ratio in (LEAST * 2**octave for octave in range(9)):
        colour = "#555" if ratio == 1 else "#ddd"
        parts.append(f'<path d="M{x_of(ratio)} {TOP - 4}V{height - 8}" stroke="{colour}"/>')
        parts.append(f'<text x="{x_of(ratio)}" y="{TOP - 8}" text-anchor="middle">{ratio:g}</text>')
    parts += [bar(row, TOP + LINE * i) for i, row in enumerate(rows)]
    return "\n".join(parts) + "\n</svg>\n"


def main(with_gcc, with_clang):
    rows = list(rows_of(with_gcc).values())
    if not rows or re.search(r" skipped$", with_gcc, re.MULTILINE):
        sys.exit("publish: the run has no rows, or lacks a peer")
    costs = with_gcc.split("\n\n", 1)[1]
    section = f"{table(rows, rows_of(with_clang))}\n## Costs\n\n```text\n{costs}```\n"
    page = DOCS / "performance.md"
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(before + START + section + END + rest.split(END)[1], encoding="utf-8")
    (DOCS / "images/ratios.svg").write_text(chart(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*(Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]))
