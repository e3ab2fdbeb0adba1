"""Times as rows of dots, fastest first: the ladder, and a panel for each case of a family."""
from __future__ import annotations

import math
from typing import Sequence

from chart import NAME_ROOM, Scale, with_gaps
from model import Cell, Run, Workload
from quantities import duration, figure, times
from sheet import GAP, LINE, MARGIN, Box, Sheet, marker_options, shortened, width_of
from styles import ALARM, FAINT, INK, MUTED, style_of

BAND = 5.0  # half its height
LEGEND = "Medians, with 95% intervals as bands, on a log axis. Further left is faster."
BASELINES = " Diamonds are baselines and rivals, which do not use the coroutine interface."


def ladder(run: Run) -> Sheet:
    cells = _fastest_first(run, run.ladder)
    timed = [cell for cell in cells if cell.ns]
    columns = {"time": [_time(cell) for cell in timed],
               "95% interval, ns": [_interval(cell) for cell in timed]}
    ratios = [_ratio(run, cell) for cell in timed]
    if run.against and any(ratios):
        columns["to " + shortened(run.against, NAME_ROOM)] = ratios

    sheet = Sheet()
    top = sheet.heading(f"The ladder: time per {run.unit_of(run.ladder)} in {run.ladder}",
                        _legend(run, cells))
    room = Box(MARGIN, top + LINE, sheet.width - MARGIN, top + LINE + 1.35 * LINE * len(cells))
    return sheet.finish(_panel(sheet, run, room, cells, _scale(cells), columns))


def family(run: Run, name: str, cases: list[Workload]) -> Sheet:
    panels = [(case, _fastest_first(run, case.name)) for case in cases]
    every_cell = [cell for _, cells in panels for cell in cells]
    scale = _scale(every_cell)

    sheet = Sheet()
    top = sheet.heading(": ".join(filter(None, (name, cases[0].about))), _legend(run, every_cell))
    across = min(2, len(panels))
    pitch = (sheet.width - 2 * MARGIN + 3 * GAP) / across
    for first in range(0, len(panels), across):
        row = [(MARGIN + i * pitch, MARGIN + (i + 1) * pitch - 3 * GAP, case, cells)
               for i, (case, cells) in enumerate(panels[first:first + across])]
        top = max(_caption(sheet, run, left, right, top, case) for left, right, case, _ in row)
        top = GAP + max(
            _panel(sheet, run, Box(left, top, right, top + LINE * len(cells)), cells, scale,
                   {"": [_time(cell) for cell in cells if cell.ns]})
            for left, right, _, cells in row)
    return sheet.finish(top - GAP)


def _fastest_first(run: Run, workload: str) -> list[Cell]:
    return sorted(run.cells_of(workload), key=lambda cell: cell.ns.value if cell.ns else math.inf)


def _scale(cells: Sequence[Cell]) -> Scale:
    return Scale.covering((end for cell in cells if cell.ns for end in cell.ns.span), " ns")


def _legend(run: Run, cells: Sequence[Cell]) -> str:
    has_baselines = any(cell.ns and run.strategies[cell.backend].baseline for cell in cells)
    return LEGEND + (BASELINES if has_baselines else "")


def _time(cell: Cell) -> str:
    return duration(cell.ns.value) if cell.ns else ""


def _interval(cell: Cell) -> str:
    return " to ".join(map(figure, cell.ns.interval)) if cell.ns and cell.ns.interval else ""


def _ratio(run: Run, cell: Cell) -> str:
    found = run.ratios.get((cell.workload, cell.backend))
    if not found or found.against != run.against:
        return ""
    remark = "tie, " if found.tie else "unclear, " if found.unclear else ""
    return remark + times(found.ratio.value)


def _caption(sheet: Sheet, run: Run, left: float, right: float, top: float,
             case: Workload) -> float:
    title = f"{case.name}, per {run.unit_of(case.name)}"
    top = sheet.paragraph(left, right, top, title, INK, weight="bold")
    return sheet.paragraph(left, right, top, case.note) + GAP / 2


def _panel(sheet: Sheet, run: Run, room: Box, cells: list[Cell], scale: Scale,
           columns: dict[str, list[str]]) -> float:
    """Each column has a text for each timed cell. The other cells go below the axis."""
    step = room.height / len(cells)
    names = {cell.backend: shortened(cell.backend, NAME_ROOM) for cell in cells}
    left = room.left + max(scale.widest_label / 2, *map(width_of, names.values())) + GAP
    timed = [(cell.backend, cell.ns) for cell in cells if cell.ns]
    middles = [room.top + (i + 0.5) * step for i in range(len(timed))]
    bottom = room.top + step * len(timed)

    if timed:
        right = write_columns(sheet, room, middles, columns)
        box = Box(left, room.top, min(right, room.right - scale.widest_label / 2), bottom)
        axes = sheet.axes(box)
        scale.along_x(axes, box.width)
        axes.set(ylim=(box.bottom, box.top), yticks=[])
        axes.plot(with_gaps((scale.decades[0], ns.value) for _, ns in timed),
                  with_gaps(zip(middles, middles)), color=FAINT, linewidth=0.8, clip_on=False)
        for (backend, ns), y in zip(timed, middles):
            style = style_of(run, backend)
            sheet.text(left - GAP, y, names[backend], "right")
            # Taller than the marker, which is wider than most intervals.
            axes.fill([*ns.span, *ns.span[::-1]], [y - BAND, y - BAND, y + BAND, y + BAND],
                      color=style.colour, alpha=0.45, linewidth=0.7, clip_on=False, zorder=2.5)
            axes.plot(ns.value, y, linestyle="none", **marker_options(style))
        bottom += LINE + GAP / 2

    for cell in cells:
        if not cell.ns:
            why = f"{cell.status}: {cell.reason}" if cell.reason else cell.status
            sheet.text(left - GAP, bottom + LINE / 2, names[cell.backend], "right", MUTED)
            sheet.text(left, bottom + LINE / 2, shortened(why, room.right - left),
                       colour=ALARM if cell.status == "failed" else MUTED)
            bottom += LINE
    return bottom


def write_columns(sheet: Sheet, room: Box, middles: list[float],
                  columns: dict[str, list[str]]) -> float:
    """Writes them against the right edge, with their titles above the room. Returns their left."""
    right = room.right
    for title, texts in reversed(columns.items()):
        sheet.text(right, room.top - LINE / 2, title, "right", MUTED)
        for y, text in zip(middles, texts):
            sheet.text(right, y, text, "right")
        right -= max(map(width_of, [title, *texts])) + 1.5 * GAP
    return right
