"""Log axes, and a log-log chart whose lines and points are named in its right margin."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Iterable, Sequence

from model import Estimate
from quantities import exactly
from sheet import GAP, LINE, Box, Sheet, marker_options, shortened, width_of
from styles import INK, Style

NAME_ROOM = 120.0  # for a backend's name; a longer one is shortened
LEADER, KEY = 16.0, 12.0


@dataclass(frozen=True)
class Scale:
    """A log scale from one power of ten to another."""
    first: int
    last: int
    unit: str  # written after each tick
    starts_at_none: bool = False  # its first tick stands for zero

    @staticmethod
    def covering(values: Iterable[float], unit: str) -> Scale:
        powers = [math.log10(value) for value in values] or [0]
        first = math.floor(min(powers))
        return Scale(first, max(math.ceil(max(powers)), first + 1), unit)

    def label(self, tick: float) -> str:
        none = self.starts_at_none and tick == self.decades[0]
        return "none" if none else exactly(tick) + self.unit

    @property
    def decades(self) -> list[float]:
        return [10.0 ** power for power in range(self.first, self.last + 1)]

    @property
    def widest_label(self) -> float:
        return max(width_of(self.label(tick)) for tick in self.decades)

    def fraction(self, value: float) -> float:
        return (math.log10(value) - self.first) / (self.last - self.first)

    def along_x(self, axes: Any, length: float) -> None:
        axes.set(xscale="log", xlim=(self.decades[0], self.decades[-1]))
        self._ticks(axes.xaxis, length, self.widest_label + GAP / 2)

    def along_y(self, axes: Any, length: float) -> None:
        axes.set(yscale="log", ylim=(self.decades[0], self.decades[-1]))
        self._ticks(axes.yaxis, length, LINE)

    def _ticks(self, axis: Any, length: float, label_room: float) -> None:
        every = math.ceil(label_room * (self.last - self.first) / length)
        axis.set_ticks(self.decades)
        axis.set_ticklabels([self.label(tick) if i % every == 0 else ""
                             for i, tick in enumerate(self.decades)])
        axis.set_ticks([], minor=True)


def with_gaps(pairs: Iterable[tuple[float, float]]) -> list[float]:
    """One coordinate of many separate strokes, so that they can be drawn as a single line."""
    return [value for pair in pairs for value in (*pair, math.nan)]


def spread(wanted: Sequence[float], low: float, high: float) -> list[float]:
    """Moves ascending positions a line apart, as little as possible, within low and high."""
    # Take a line off for each earlier position and "a line apart" becomes "ascending", for which
    # the least-squares answer is to give neighbours that are out of order their mean.
    blocks: list[tuple[float, int]] = []
    for i, position in enumerate(wanted):
        total, count = position - i * LINE, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier = blocks.pop()
            total, count = total + earlier[0], count + earlier[1]
        blocks.append((total, count))
    highest = high - (len(wanted) - 1) * LINE
    means = [max(low, min(total / count, highest)) for total, count in blocks for _ in range(count)]
    return [mean + i * LINE for i, mean in enumerate(means)]


@dataclass(frozen=True)
class Label:
    text: str
    y: float
    from_x: float | None  # where its leader starts, if it has one
    style: Style | None = None


class Chart:
    def __init__(self, sheet: Sheet, room: Box, x: Scale, y: Scale, labels: list[Label],
                 label_room: float = NAME_ROOM) -> None:
        """`room` holds the axes and all that is beside them. It grows if the labels need it."""
        self.sheet, self.x, self.y = sheet, x, y
        texts = [shortened(label.text, label_room) for label in labels]
        margin = LEADER + KEY + max(map(width_of, texts), default=0)
        self.box = Box(room.left + max(y.widest_label + GAP, x.widest_label / 2), room.top,
                       room.right - max(margin, x.widest_label / 2),
                       room.top + max(room.height, LINE * len(labels)))
        self.axes = sheet.axes(self.box)
        x.along_x(self.axes, self.box.width)
        y.along_y(self.axes, self.box.height)
        self.axes.tick_params(pad=GAP)
        self._label(sorted(zip(labels, texts), key=lambda pair: -pair[0].y))

    def across(self, x: float) -> float:
        return self.box.left + self.x.fraction(x) * self.box.width

    def down(self, y: float) -> float:
        return self.box.bottom - self.y.fraction(y) * self.box.height

    def curve(self, points: Sequence[tuple[float, Estimate]], style: Style) -> None:
        self.axes.plot(with_gaps((x, x) for x, _ in points), with_gaps(y.span for _, y in points),
                       color=style.colour, linewidth=1, clip_on=False)
        self.axes.plot([x for x, _ in points], [y.value for _, y in points], linewidth=1.2,
                       linestyle=style.line, **marker_options(style))

    def name_x(self, name: str) -> float:
        y = self.box.bottom + GAP + 1.6 * LINE
        self.sheet.text((self.box.left + self.box.right) / 2, y, name, "center", INK)
        return y + LINE / 2

    def _label(self, labels: list[tuple[Label, str]]) -> None:
        edge = self.box.right
        wanted = [self.down(label.y) for label, _ in labels]
        given = spread(wanted, self.box.top, self.box.bottom - LINE / 2)
        for (label, text), start, end in zip(labels, wanted, given):
            if label.from_x is not None:
                self.sheet.leader([self.across(label.from_x), edge + 3, edge + LEADER - 2],
                                  [start, start, end])
            if label.style:
                self.sheet.marker(edge + LEADER + KEY / 3, end, label.style)
            self.sheet.text(edge + LEADER + (KEY if label.style else 0), end, text)
