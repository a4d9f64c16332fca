"""Draws how many times as fast we are, as SVG."""

from __future__ import annotations

from html import escape

from peers import Comparison

LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 250, 380, 26
COLOURS = {"llc": "#3b6ea5", "Khronos": "#c27c2c"}


def draw(comparisons: list[Comparison]) -> str:
    bars = [found for found in comparisons if found.peer in COLOURS]
    scale, height = LONGEST_BAR / max(found.speed for found in bars), ROW_HEIGHT * (len(bars) + 1) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABEL_WIDTH}" y="18" font-weight="bold">Times as fast as the peer (the line is 1)</text>',
    ]
    for position, found in enumerate(bars, 1):
        top, length = ROW_HEIGHT * position + 4, found.speed * scale
        parts += [
            f'<text x="{LABEL_WIDTH - 8}" y="{top + 14}" text-anchor="end">{escape(f"{found.work}; {found.peer}")}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length:.0f}" height="19" fill="{COLOURS[found.peer]}"/>',
            f'<text x="{LABEL_WIDTH + length + 6:.0f}" y="{top + 14}">{found.speed:.1f}</text>',
        ]
    parts.append(f'<path d="M{LABEL_WIDTH + scale:.0f} {ROW_HEIGHT}V{height}" stroke="black" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>", ""])
