"""Which plots a run gets, in the order of the page."""
from __future__ import annotations

from typing import Iterator

import plot_cells
import plot_live
import plot_safety
import plot_sweep
import plot_tails
from model import Run, Workload
from sheet import Sheet
from svg import Plot, family_plot, file_safe, tidied


def draw(run: Run) -> list[Plot]:
    return [tidied(sheet.svg(), name, section, title)
            for name, section, title, sheet in sheets(run)]


def sheets(run: Run) -> Iterator[tuple[str, str, str, Sheet]]:
    """Each with its file name, its section of the page and its title."""
    waited = [cell for cell in run.cells.values() if cell.waits]
    if waited:
        yield "tails", "summary", "The wait from ready to running", plot_tails.tails(run, waited)

    if run.cells_of(run.ladder):
        yield "ladder", "speed", f"The ladder: times in {run.ladder}", plot_cells.ladder(run)
        if run.mode == "quick":
            return

    if run.sweep.points or run.sweep.marks:
        yield "sweep", "speed", "Threads:coroutines by work per item", plot_sweep.sweep(run)

    for series in dict.fromkeys(case.series for case in run.workloads.values() if case.x_counts):
        cases = [case for case in run.workloads.values()
                 if case.series == series and case.x_counts and case.x and case.x > 0
                 and any(cell.ns for cell in run.cells_of(case.name))]
        if len(cases) > 1:
            yield ("live-" + file_safe(series), "speed",
                   f"{series}: time and memory by live {cases[0].x_counts}s",
                   plot_live.live(run, series, cases))

    families: dict[str, list[Workload]] = {}
    for case in run.workloads.values():
        if run.cells_of(case.name):
            families.setdefault(case.family, []).append(case)
    for family, cases in families.items():
        yield (family_plot(family), "workloads", f"Times in {family}",
               plot_cells.family(run, family, cases))

    if run.findings:
        yield "safety", "safety", "The safety matrix", plot_safety.safety(run)
