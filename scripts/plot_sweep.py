"""Threads:coroutines against the work per item."""
from __future__ import annotations

from chart import Chart, Label, Scale
from model import Run
from quantities import duration, exactly, to_one
from sheet import LINE, MARGIN, Box, Sheet, width_of
from styles import INK, MUTED, Style, style_of

HEIGHT, LABEL_ROOM = 250.0, 190.0
MARK_SHAPES = "sD^v"


def sweep(run: Run) -> Sheet:
    points = sorted(run.sweep.points, key=lambda point: point.work_ns)
    marks = [(mark, Style(INK, MARK_SHAPES[i % len(MARK_SHAPES)], hollow=True))
             for i, mark in enumerate(run.sweep.marks)]
    x = _work_scale(run)
    y = Scale.covering([1, run.paper_ratio or 1, *(end for point in points + run.sweep.marks
                                                   for end in point.ratio.span)], ":1")
    style = style_of(run, run.threads)

    def at(work_ns: float) -> float:
        return max(work_ns, x.decades[0])

    labels = [Label(f"{mark.workload}, {to_one(mark.ratio.value)}", mark.ratio.value,
                    at(mark.work_ns), shape) for mark, shape in marks]
    if points:
        case = run.workloads.get(points[-1].workload)
        labels.append(Label(case.family if case else points[-1].workload, points[-1].ratio.value,
                            at(points[-1].work_ns), style))
    if run.paper_ratio:
        labels.append(Label(f"the 2003 paper's {exactly(run.paper_ratio)}:1", run.paper_ratio,
                            x.decades[-1]))

    sheet = Sheet()
    top = LINE + sheet.heading(
        "Threads:coroutines against the work per item",
        f"The line is how many times as long {run.threads or 'a thread'} takes as "
        f"{run.against or 'a coroutine'}. Black marks are threads:coroutines in other workloads. "
        "Medians and their 95% intervals, on log axes.")
    chart = Chart(sheet, Box(MARGIN, top, sheet.width - MARGIN, top + HEIGHT), x, y, labels,
                  LABEL_ROOM)
    chart.curve([(at(point.work_ns), point.ratio) for point in points], style)
    for mark, shape in marks:
        chart.curve([(at(mark.work_ns), mark.ratio)], shape)
    if run.paper_ratio:
        chart.axes.axhline(run.paper_ratio, color=INK, linestyle="--", linewidth=0.9)
        if run.sweep.crossing_ns is not None:
            _crossing(chart, at(run.sweep.crossing_ns),
                      f"{exactly(run.paper_ratio)}:1 at {duration(run.sweep.crossing_ns)}")
    return sheet.finish(chart.name_x("work per item"))


def _work_scale(run: Run) -> Scale:
    """A log axis has no zero, so no work at all gets a tick of its own at the left end."""
    works = [point.work_ns for point in run.sweep.points + run.sweep.marks]
    if run.sweep.crossing_ns is not None:
        works.append(run.sweep.crossing_ns)
    scale = Scale.covering((work for work in works if work > 0), " ns")
    return scale if min(works) > 0 else Scale(scale.first - 1, scale.last, scale.unit, True)


def _crossing(chart: Chart, work_ns: float, text: str) -> None:
    chart.axes.axvline(work_ns, color=MUTED, linestyle=":", linewidth=0.9)
    half = width_of(text) / 2
    middle = min(max(chart.across(work_ns), chart.box.left + half), chart.box.right - half)
    chart.sheet.text(middle, chart.box.top - 0.7 * LINE, text, "center")
