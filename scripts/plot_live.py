"""Time and memory against the number of things, such as coroutines, that are alive at once."""
from __future__ import annotations

from typing import Callable

from chart import Chart, Label, Scale
from model import Cell, Estimate, Run, Workload
from sheet import GAP, LINE, MARGIN, Box, Sheet
from styles import INK, style_of

HEIGHT = 260.0


def live(run: Run, series: str, cases: list[Workload]) -> Sheet:
    cells = [(case.x, cell) for case in sorted(cases, key=lambda case: case.x or 0) if case.x
             for cell in run.cells_of(case.name)]
    x = Scale.covering((count for count, _ in cells), "")
    thing = cases[0].x_counts
    panels = [(f"time per {run.unit_of(cases[0].name)}", " ns", _curves(cells, _time)),
              (f"memory per {thing}", " B", _curves(cells, _memory))]
    panels = [panel for panel in panels if panel[2]]

    sheet = Sheet()
    top = sheet.heading(
        f"{series}: time and memory against live {thing}s",
        "Log axes; times have 95% intervals. Where a backend has no point, it was not timed at "
        "that count or its memory was too little to measure: the tables say which.")
    pitch = (sheet.width - 2 * MARGIN + 2 * GAP) / len(panels)
    bottom = top
    for i, (title, unit, curves) in enumerate(panels):
        left, right = MARGIN + i * pitch, MARGIN + (i + 1) * pitch - 2 * GAP
        start = sheet.paragraph(left, right, top, title, INK, weight="bold") + LINE
        y = Scale.covering((end for points in curves.values() for _, value in points
                            for end in value.span), unit)
        # A leader from a line that stops early would look like more of the line.
        last = max(points[-1][0] for points in curves.values())
        labels = [Label(backend, points[-1][1].value, last if points[-1][0] == last else None,
                        style_of(run, backend)) for backend, points in curves.items()]
        chart = Chart(sheet, Box(left, start, right, start + HEIGHT), x, y, labels)
        for backend, points in curves.items():
            chart.curve(points, style_of(run, backend))
        bottom = max(bottom, chart.name_x(f"live {thing}s"))
    for note in dict.fromkeys(cell.note for _, cell in cells if cell.note):
        backends = dict.fromkeys(cell.backend for _, cell in cells if cell.note == note)
        bottom = sheet.paragraph(MARGIN, sheet.width - MARGIN, bottom + GAP / 2,
                                 f"{', '.join(backends)}: {note}.")
    return sheet.finish(bottom)


def _time(cell: Cell) -> Estimate | None:
    return cell.ns


def _memory(cell: Cell) -> Estimate | None:
    return Estimate(cell.memory, None) if cell.memory and cell.memory > 0 else None


def _curves(cells: list[tuple[float, Cell]], measure: Callable[[Cell], Estimate | None]
            ) -> dict[str, list[tuple[float, Estimate]]]:
    curves: dict[str, list[tuple[float, Estimate]]] = {}
    for count, cell in cells:
        value = measure(cell)
        if value:
            curves.setdefault(cell.backend, []).append((count, value))
    return curves
