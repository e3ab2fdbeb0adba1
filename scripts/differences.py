"""Two runs side by side, as lines of plain text."""
from __future__ import annotations

from typing import Collection, Iterable, Iterator, TypeVar

from model import PERCENTILES, Cell, Run, Strategy
from quantities import duration, figure, size, times

K = TypeVar("K")

CAUTION = [
    "Times from separate runs are weaker evidence than times from one run: their rounds were not",
    "interleaved, so a busier or different machine looks like a change in the code. This gates",
    "nothing. To judge a change, measure both builds together: make bench BASE=dir.",
]
ABSENT = "(absent)"


def describe(old: Run, new: Run) -> Iterator[str]:
    yield from CAUTION
    sections = {
        "Set-up": _set_up(old, new),
        "Warnings of the old run": old.warnings,
        "Warnings of the new run": new.warnings,
        "Times": _times(old, new),
        "Waits": _waits(old, new),
        "Memory": _memory(old, new),
        "Statuses": _statuses(old, new),
        "Verdicts": _verdicts(old, new),
        "Only in the old run": _only(old, new),
        "Only in the new run": _only(new, old),
    }
    for title, lines in sections.items():
        if lines:
            yield from ("", title, *(f"  {line}".rstrip() for line in lines))


def _aligned(alignments: str, rows: list[list[str]]) -> list[str]:
    widths = [max(len(row[i]) for row in rows) for i in range(len(alignments))]
    return ["  ".join(f"{text:{alignment}{width}}"
                      for text, alignment, width in zip(row, alignments, widths)) for row in rows]


def _unique(items: Iterable[K]) -> list[K]:
    return list(dict.fromkeys(items))


def _facts(run: Run, other: Run) -> dict[str, str]:
    """A workload's note names its input, such as the XML file."""
    facts = {**run.machine, "mode": run.mode, "ratios against": run.against}
    facts.update((f"backend {name}", strategy.about) for name, strategy in run.strategies.items()
                 if strategy.about and other.strategies.get(name, Strategy()).about)
    facts.update((f"workload {name}", case.note) for name, case in run.workloads.items()
                 if name in other.workloads)
    return facts


def _set_up(old: Run, new: Run) -> list[str]:
    before, after = _facts(old, new), _facts(new, old)
    rows, same = [], []
    for key in _unique([*before, *after]):
        was, now = before.get(key) or ABSENT, after.get(key) or ABSENT
        if was != now:
            rows += [[key, "old: " + was], ["", "new: " + now]]
        elif key in old.machine:
            same.append(key)
    lines = _aligned("<<", rows) if rows else ["No difference."]
    return lines + ([f"The same: {', '.join(same)}."] if same else [])


def _pairs(old: Run, new: Run) -> list[tuple[Cell, Cell]]:
    return [(old.cells[key], cell) for key, cell in new.cells.items() if key in old.cells]


def _times(old: Run, new: Run) -> list[str]:
    rows = []
    for was, now in _pairs(old, new):
        if not (was.ns and now.ns):
            continue
        change = times(now.ns.value / was.ns.value)
        if was.unit != now.unit:
            change, remark = "", f"per {was.unit or 'unit'}, then per {now.unit or 'unit'}"
        elif old.rate and old.workloads[now.workload].note != new.workloads[now.workload].note:
            remark = "another load"
        elif not (was.ns.interval and now.ns.interval):
            remark = "no interval"
        elif now.ns.span[0] > was.ns.span[1]:
            remark = "slower"
        else:
            remark = "faster" if now.ns.span[1] < was.ns.span[0] else ""
        rows.append([now.workload, now.backend, duration(was.ns.value), duration(now.ns.value),
                     change, *_ratios(old, new, now), remark])
    if not rows:
        return ["No cell was timed in both runs."]
    remarks = [row[-1] for row in rows]
    head = ["workload", "backend", "old", "new", "new/old", "old ratio", "new ratio", ""]
    return _aligned("<<>>>>><", [head, *rows]) + [
        "", f"{len(rows)} timed in both: {remarks.count('slower')} slower, "
            f"{remarks.count('faster')} faster, {remarks.count('')} with 95% intervals that "
            "overlap.",
        "A ratio is to the reference backend within one run, so it depends less on the machine."]


def _ratios(old: Run, new: Run, cell: Cell) -> list[str]:
    was, now = (run.ratios.get((cell.workload, cell.backend)) for run in (old, new))
    if was and now and was.against == now.against:
        return [times(was.ratio.value), times(now.ratio.value)]
    return ["", ""]


def _waits(old: Run, new: Run) -> list[str]:
    rows = [[now.backend, *(figure(cell.waits[i].value) if cell.keeps_up else "behind"
                            for i in range(len(PERCENTILES)) for cell in (was, now))]
            for was, now in _pairs(old, new) if was.waits and now.waits]
    if not (rows and old.rate and new.rate):
        return []
    head = ["backend", *(f"{side} {title}" for title in PERCENTILES.values()
                         for side in ("old", "new"))]
    return _aligned("<>>>>>>", [head, *rows]) + [
        "", f"In ns. Each run sets its own rate: {figure(old.rate)} turns a second in the old, and "
            f"{figure(new.rate)} in the new."]


def _memory(old: Run, new: Run) -> list[str]:
    rows = [[now.workload, now.backend,
             *(ABSENT if cell.memory is None else size(cell.memory) for cell in (was, now)),
             times(now.memory / was.memory) if was.memory and now.memory is not None else ""]
            for was, now in _pairs(old, new)
            if was.ns and now.ns and (was.memory, now.memory) != (None, None)]
    head = ["workload", "backend", "old", "new", "new/old"]
    return _aligned("<<>>>", [head, *rows]) if rows else []


def _changes(row_title: str, rows: list[list[str]], compared: int) -> list[str]:
    if not compared:
        return ["None is in both runs."]
    table = _aligned("<<<<<", [[row_title, "backend", "old", "new", ""], *rows]) if rows else []
    return table + [f"{len(rows)} of {compared} changed."]


def _statuses(old: Run, new: Run) -> list[str]:
    pairs = _pairs(old, new)
    return _changes("workload", [
        [now.workload, now.backend, was.status, now.status, now.reason or was.reason]
        for was, now in pairs if was.status != now.status], len(pairs))


def _verdicts(old: Run, new: Run) -> list[str]:
    pairs = [(old.findings[key], now) for key, now in new.findings.items() if key in old.findings]
    return _changes("probe", [
        [now.probe, now.backend, was.verdict, now.verdict, now.detail]
        for was, now in pairs if was.verdict != now.verdict], len(pairs))


def _only(run: Run, other: Run) -> list[str]:
    return (_unmatched("workload", run.cells, other.cells)
            + _unmatched("probe", run.findings, other.findings))


def _unmatched(noun: str, here: Collection[tuple[str, str]],
               there: Collection[tuple[str, str]]) -> list[str]:
    """Names a whole row or backend once, rather than each of its cells."""
    rows, backends = {row for row, _ in there}, {backend for _, backend in there}
    lists = {
        f"{noun}s": [row for row, _ in here if row not in rows],
        f"{noun}s of the backends": [backend for row, backend in here
                                     if row in rows and backend not in backends],
        "single cells": [f"{row} on {backend}" for row, backend in here
                         if row in rows and backend in backends and (row, backend) not in there]}
    return [f"{title}: {', '.join(_unique(names))}" for title, names in lists.items() if names]
