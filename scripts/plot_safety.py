"""The safety matrix: a row for each probe, by group, and a column for each backend."""
from __future__ import annotations

from chart import NAME_ROOM
from model import VERDICTS, Run
from sheet import FONT_SIZE, GAP, LINE, MARGIN, WIDTH, Box, Sheet, shortened, width_of
from styles import INK, MUTED, VERDICT_COLOURS, style_of

Columns = dict[str, tuple[float, float]]  # each backend's left and right

ROW, SIZE = 14.5, 8.0
PARTS = {False: "What a backend can promise",
         True: "Hazards, which no backend is asked to promise against"}
LEGEND = ("pass: the property held. refused: stopped with a clear message. fail: a wrong value, a "
          "hang or a crash. FAIL: the same, where the backend claims otherwise. shared, private: "
          "whether that state is the thread's or the coroutine's; neither is a failure. n/a: the "
          "strategy cannot do it. skipped: this machine lacks something. error: the probe itself "
          "broke.")


def safety(run: Run) -> Sheet:
    probed = {probe for probe, _ in run.findings}
    left = MARGIN + max(width_of(shortened(probe, NAME_ROOM)) for probe in probed) + GAP
    columns: Columns = {}
    for backend in run.strategies:
        if any((probe, backend) in run.findings for probe in probed):
            width = max(width_of(text, SIZE) for text in (*VERDICTS, *_name_lines(backend))) + 6
            columns[backend] = left, left + width
            left += width

    sheet = Sheet(max(WIDTH, left + MARGIN))
    right = sheet.width - MARGIN
    top = sheet.heading("The safety matrix", LEGEND)
    for hazard, title in PARTS.items():
        groups: dict[str, list[str]] = {}
        for name, probe in run.probes.items():
            if name in probed and hazard == (not probe.capability):
                groups.setdefault(probe.group, []).append(name)
        if groups:
            top = sheet.paragraph(MARGIN, right, top + GAP, title, INK, FONT_SIZE + 1, "bold")
            top = _backend_names(sheet, run, columns, top + GAP / 2)
        for group, names in groups.items():
            top = sheet.paragraph(MARGIN, right, top + GAP / 2, group, MUTED, weight="bold")
            for name in names:
                top = _row(sheet, run, name, columns, top)
        top += GAP
    return sheet.finish(top - GAP)


def _backend_names(sheet: Sheet, run: Run, columns: Columns, top: float) -> float:
    for backend, (left, right) in columns.items():
        middle = (left + right) / 2
        sheet.marker(middle, top + LINE / 2, style_of(run, backend))
        for i, line in enumerate(_name_lines(backend)):
            sheet.text(middle, top + 1.5 * LINE + i * (SIZE + 2), line, "center", size=SIZE)
    return top + 2 * LINE + SIZE


def _name_lines(backend: str) -> list[str]:
    name, dash, variant = backend.partition("-")
    return [shortened(line, NAME_ROOM, SIZE) for line in (name, dash + variant)]


def _row(sheet: Sheet, run: Run, probe: str, columns: Columns, top: float) -> float:
    sheet.text(MARGIN, top + ROW / 2, shortened(probe, NAME_ROOM))
    for backend, (left, right) in columns.items():
        finding = run.findings.get((probe, backend))
        if finding:
            ink, paper = VERDICT_COLOURS[finding.verdict]
            sheet.fill(Box(left + 0.7, top + 0.7, right - 0.7, top + ROW - 0.7), paper)
            text = "FAIL" if finding.breaks_claim else finding.verdict
            sheet.text((left + right) / 2, top + ROW / 2, text, "center", ink, SIZE)
    return top + ROW
