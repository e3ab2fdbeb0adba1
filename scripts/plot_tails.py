"""A model's waits from ready to running: a row for each strategy, the shortest p99 first."""
from __future__ import annotations

from chart import NAME_ROOM, Scale
from model import PERCENTILES, Cell, Run
from plot_cells import write_columns
from quantities import figure
from sheet import GAP, LINE, MARGIN, Box, Sheet, shortened, width_of
from styles import ALARM, INK, style_of

PITCH = 1.5 * LINE
SHAPES = ({"marker": "|", "markersize": 9, "markeredgewidth": 1.8},
          {"marker": "o", "markersize": 6.5},
          {"marker": "o", "markersize": 5.5, "markerfacecolor": "white"})
BAND = 4.5
LEGEND = ("The bar is p50, the dot p99 and the ring p99.9. Each is a median of rounds, with its "
          "95% interval as a band, on a log axis. Further left is better.")
BEHIND = "cannot keep up with this rate, so its waits grow for as long as it lasts"


def tails(run: Run, cells: list[Cell]) -> Sheet:
    steady = sorted((cell for cell in cells if cell.keeps_up), key=lambda cell: cell.waits[1].value)
    names = {cell.backend: shortened(cell.backend, NAME_ROOM)
             + (" (now)" if cell.backend == run.against else "") for cell in cells}
    scale = Scale.covering((end for cell in steady for wait in cell.waits for end in wait.span),
                           " ns")
    sheet = Sheet()
    rate = f", at {figure(run.rate)} turns a second" if run.rate else ""
    bottom = sheet.heading(f"The wait from ready to running{rate}", LEGEND)
    left = MARGIN + GAP + max(scale.widest_label / 2,
                              *(width_of(name, weight="bold") for name in names.values()))

    def name(cell: Cell, y: float) -> None:
        sheet.text(left - GAP, y, names[cell.backend], "right", INK,
                   weight="bold" if cell.backend == run.against else "normal")

    if steady:
        top = bottom + LINE
        middles = [top + (i + 0.5) * PITCH for i in range(len(steady))]
        room = Box(left, top, sheet.width - MARGIN, top + PITCH * len(steady))
        columns = {f"{title}, ns": [figure(cell.waits[i].value) for cell in steady]
                   for i, title in enumerate(PERCENTILES.values())}
        box = Box(left, top, write_columns(sheet, room, middles, columns), room.bottom)
        axes = sheet.axes(box)
        scale.along_x(axes, box.width)
        axes.set(ylim=(box.bottom, box.top), yticks=[])
        for cell, y in zip(steady, middles):
            name(cell, y)
            colour = style_of(run, cell.backend).colour
            axes.plot([wait.value for wait in cell.waits], [y] * len(cell.waits), color=colour,
                      linewidth=0.7)
            for wait, shape in zip(cell.waits, SHAPES):
                axes.plot(wait.span, [y, y], color=colour, alpha=0.25, linewidth=BAND,
                          solid_capstyle="butt")
                axes.plot(wait.value, y, color=colour, linestyle="none", clip_on=False, zorder=3,
                          **shape)
        bottom = box.bottom + LINE + GAP / 2
    for cell in cells:
        if not cell.keeps_up:
            name(cell, bottom + LINE / 2)
            sheet.text(left, bottom + LINE / 2, BEHIND, colour=ALARM)
            bottom += LINE
    return sheet.finish(bottom)
