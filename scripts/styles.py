"""Colours and shapes. A backend gives its own or has them from its name, so they hold from run to
run."""
from __future__ import annotations

import colorsys
import zlib
from dataclasses import dataclass

from model import MARKERS, Run, Strategy

INK, MUTED, RULE, FAINT, ALARM = "#1c2128", "#59636e", "#b6bec7", "#e6e9ed", "#b3261e"

# Ink and paper. The word is always written too.
VERDICT_COLOURS = {
    "pass": ("#14532d", "#dcf2e0"),
    "refused": ("#123f73", "#dbeafb"),
    "fail": ("#ffffff", ALARM),
    "shared": ("#5c4400", "#fbf0cd"),
    "private": ("#46307a", "#ebe4f8"),
    "n/a": (MUTED, "#f3f4f6"),
    "skipped": (MUTED, "#f3f4f6"),
    "error": ("#ffffff", INK),
}


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str  # matplotlib's names, for this and the line
    line: str = "-"
    hollow: bool = False


def style_of(run: Run, name: str) -> Style:
    """Baselines are diamonds, grey unless they give a colour. A variant is hollow and dashed."""
    strategy = run.strategies.get(name, Strategy())
    if strategy.baseline:
        return Style(strategy.colour or MUTED, "D", ":")
    colour, marker = _from_hash(name.rpartition("-")[0] if strategy.variant else name)
    return Style(strategy.colour or colour, strategy.marker or marker,
                 "--" if strategy.variant else "-", strategy.variant)


def _from_hash(name: str) -> tuple[str, str]:
    rest, hue = divmod(zlib.crc32(name.encode()), 360)
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue / 360, 0.33, 0.7))
    return f"#{red:02x}{green:02x}{blue:02x}", MARKERS[rest % len(MARKERS)]
