"""A figure that is laid out in points from its top left corner, and grows downwards.

Text is measured and given room before it is placed. That is what keeps labels apart, and it is far
quicker than matplotlib's layout engines.
"""
from __future__ import annotations

import functools
import io
import unicodedata
import warnings
from dataclasses import dataclass
from typing import Any, Sequence

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D

from styles import FAINT, INK, MUTED, RULE, Style

POINTS_PER_INCH = 72
WIDTH, MARGIN, GAP = 690.0, 8.0, 8.0
FONT_SIZE, TITLE_SIZE, LINE = 9.0, 11.5, 13.0

matplotlib.rcdefaults()  # so that the user's matplotlibrc changes nothing
matplotlib.rcParams.update({
    "svg.fonttype": "none", "svg.hashsalt": "corobench",
    "font.size": FONT_SIZE, "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": RULE,
    "axes.facecolor": "none", "axes.grid": True, "axes.axisbelow": True, "grid.color": FAINT,
    "xtick.bottom": False, "ytick.left": False, "xtick.color": MUTED, "ytick.color": MUTED,
    "xtick.major.size": 0, "ytick.major.size": 0,
})
# The viewer draws the text, and has more fonts than the one that it is measured in.
warnings.filterwarnings("ignore", message="Glyph .* missing|Matplotlib currently does not support")

_METRICS = TextToPath()


@functools.lru_cache(maxsize=None)
def _advance(letter: str, weight: str) -> float:
    """In ems. Taken between two bars, or a space would have no width."""
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.1
    font = FontProperties(size=1, weight=weight)
    outer, inner = (_METRICS.get_text_width_height_descent(text, font, False)[0]
                    for text in (f"|{letter}|", "||"))
    return float(outer - inner)


def width_of(text: str, size: float = FONT_SIZE, weight: str = "normal") -> float:
    return size * sum(_advance(letter, weight) for letter in text)


def shortened(text: str, room: float, size: float = FONT_SIZE, weight: str = "normal") -> str:
    if width_of(text, size, weight) <= room:
        return text
    kept = ""
    while width_of(text[:len(kept) + 1] + "…", size, weight) <= room:
        kept = text[:len(kept) + 1]
    return kept.rstrip() + "…"


def wrapped(text: str, room: float, size: float = FONT_SIZE, weight: str = "normal") -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size, weight) <= room:
            lines[-1] += " " + word
        else:
            lines.append(shortened(word, room, size, weight))
    return lines


def marker_options(style: Style) -> dict[str, Any]:
    return {"color": style.colour, "marker": style.marker, "clip_on": False, "zorder": 3,
            "markersize": 4.6 + (style.marker != "D"),
            "markerfacecolor": "white" if style.hollow else style.colour}


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Sheet:
    def __init__(self, width: float = WIDTH) -> None:
        self.width = width
        self.figure: Any = Figure(dpi=POINTS_PER_INCH)
        FigureCanvasSVG(self.figure)
        self._to_inches = Affine2D().scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
        self._to_display = self._to_inches + self.figure.dpi_scale_trans
        self._axes: list[tuple[Any, Box]] = []

    def text(self, x: float, y: float, text: str, align: str = "left", colour: str = INK,
             size: float = FONT_SIZE, weight: str = "normal") -> None:
        """`y` is the middle of the line."""
        not_math = text.replace("$", r"\$")
        self.figure.text(x, y + 0.35 * size, not_math, transform=self._to_display, ha=align,
                         color=colour, size=size, weight=weight)

    def paragraph(self, left: float, right: float, top: float, text: str, colour: str = MUTED,
                  size: float = FONT_SIZE, weight: str = "normal") -> float:
        """Returns where it ends, as do heading and the functions that draw a part of a plot."""
        height = LINE * size / FONT_SIZE
        for line in wrapped(text, right - left, size, weight):
            self.text(left, top + height / 2, line, "left", colour, size, weight)
            top += height
        return top

    def heading(self, title: str, subtitle: str) -> float:
        right = self.width - MARGIN
        top = self.paragraph(MARGIN, right, MARGIN, title, INK, TITLE_SIZE, "bold")
        return self.paragraph(MARGIN, right, top, subtitle) + GAP

    def leader(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        self.figure.add_artist(Line2D(xs, ys, transform=self._to_display, color=RULE,
                                      linewidth=0.6, zorder=-1))

    def marker(self, x: float, y: float, style: Style) -> None:
        self.figure.add_artist(Line2D([x], [y], transform=self._to_display, linestyle="none",
                                      **marker_options(style)))

    def fill(self, box: Box, colour: str) -> None:
        self.figure.add_artist(Rectangle((box.left, box.top), box.width, box.height, linewidth=0,
                                         transform=self._to_display, facecolor=colour))

    def axes(self, box: Box) -> Any:
        axes = self.figure.add_axes((0, 0, 1, 1))
        self._axes.append((axes, box))
        return axes

    def finish(self, bottom: float) -> Sheet:
        height = bottom + MARGIN
        self.figure.set_size_inches(self.width / POINTS_PER_INCH, height / POINTS_PER_INCH)
        self._to_inches.translate(0, height / POINTS_PER_INCH)
        for axes, box in self._axes:
            axes.set_position((box.left / self.width, 1 - box.bottom / height,
                               box.width / self.width, box.height / height))
        return self

    def svg(self) -> str:
        out = io.StringIO()
        self.figure.canvas.print_svg(out)
        return out.getvalue()
