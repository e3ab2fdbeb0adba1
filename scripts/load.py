"""Reads results.json into the model, checking every field that is used."""
from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Callable, TypeVar

import release_0_1
from fields import Damaged, Field, printable
from model import (COLUMN_KINDS, MARKERS, PERCENTILES, STATUSES, VERDICTS, Cell, Estimate, Finding,
                   Probe, Ratio, Run, Strategy, Sweep, SweepPoint, Table, Workload)

FORMAT = 1

T = TypeVar("T")


class BadInput(Exception):
    """Its text is one line for the user."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(printable(f"{path}: {problem}"))


def load(path: Path) -> Run:
    """`path` is a run folder or a results.json."""
    try:
        if path.is_dir():
            path /= "results.json"
        root = Field(json.loads(path.read_text(encoding="utf-8-sig", errors="replace")))
    except OSError as error:
        raise BadInput(path, f"cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(path, f"is damaged: not JSON ({error})") from error
    try:
        version = root["format"].number()
        if version > FORMAT:
            raise BadInput(path, f"has the newer format {version:g}, and this corobench reads "
                                 f"format {FORMAT}: use the corobench that wrote it")
        if version != FORMAT:
            root["format"].reject(str(FORMAT))
        run = _run(root)
        return release_0_1.completed(run) if root["programs"].value is None else run
    except Damaged as error:
        raise BadInput(path, f"is damaged: {error}") from error


def _run(root: Field) -> Run:
    cells = _grid(root["cells"], "workload", _cell)
    findings = _grid(root["safety"], "probe", _finding)

    strategies = dict(root["backends"].each_if_any(
        lambda backend: (backend["name"].text(), _strategy(backend))))
    workloads = {each.name: each for each in root["workloads"].each_if_any(_workload)}
    probes = dict(root["probes"].each_if_any(lambda probe: (probe["probe"].text(), _probe(probe))))
    # The format does not require those three descriptions, so the results have the last word.
    for workload, backend in cells:
        workloads.setdefault(workload, Workload(workload, _family(workload)))
        strategies.setdefault(backend, Strategy())
    for probe, backend in findings:
        probes.setdefault(probe, Probe())
        strategies.setdefault(backend, Strategy())

    return Run(
        started=root["started"].text_if_any(),
        mode=root["mode"].text_if_any(),
        against=root["against"].text_if_any(),
        threads=root["threads"].text_if_any(),
        ladder=root["ladder"].text_if_any(),
        paper_ratio=root["paper_ratio"].optional(Field.positive),
        machine={key: value.text_if_any() for key, value in root["machine"].members().items()},
        decision=root["decision"].each_if_any(Field.text),
        picked=root["picked"].each_if_any(Field.text),
        headline=root["headline"].each_if_any(Field.text),
        warnings=root["warnings"].each_if_any(Field.text),
        left_out=root["left_out"].each_if_any(Field.text),
        strategies=strategies,
        workloads=workloads,
        cells=cells,
        ratios=_grid(root["ratios"], "workload", _ratio),
        sweep=root["sweep"].optional(_sweep) or Sweep([], [], None),
        probes=probes,
        findings=findings,
        tables=root["tables"].each_if_any(_table),
        rate=root["model"].optional(lambda model: model["rate"].positive()),
    )


def _grid(entries: Field, row: str, read: Callable[[Field], T]) -> dict[tuple[str, str], T]:
    grid: dict[tuple[str, str], T] = {}
    for entry in entries.each(lambda entry: entry):
        key = entry[row].text(), entry["backend"].text()
        if key in grid:
            raise Damaged(f"{entry.path} repeats {key[0]} on {key[1]}")
        grid[key] = read(entry)
    return grid


def _strategy(entry: Field) -> Strategy:
    colour = entry["colour"].text_if_any()
    if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        entry["colour"].reject("six hexadecimal digits")
    return Strategy(entry["about"].text_if_any(), entry["baseline"].flag(), entry["variant"].flag(),
                    colour, entry["marker"].optional(lambda marker: marker.one_of(MARKERS)) or "",
                    tuple(entry["capabilities"].each_if_any(Field.text)))


def _family(workload: str) -> str:
    return workload.partition("/")[0]


def _workload(entry: Field) -> Workload:
    name = entry["workload"].text()
    return Workload(name, entry["family"].text_if_any() or _family(name),
                    entry["about"].text_if_any(), entry["note"].text_if_any(),
                    entry["series"].text_if_any(), entry["x"].optional(Field.number),
                    entry["memory_unit"].text_if_any(), entry["x_counts"].text_if_any())


def _interval(pair: Field) -> tuple[float, float]:
    ends = pair.each(Field.positive)
    if len(ends) != 2 or ends[0] > ends[1]:
        pair.reject("two numbers, the lower first")
    return ends[0], ends[1]


def _estimate(entry: Field, key: str, interval: str = "ci95") -> Estimate:
    return Estimate(entry[key].positive(), entry[interval].optional(_interval))


def _waits(entry: Field) -> tuple[Estimate, ...]:
    if all(entry[f"{name}_ns"].value is None for name in PERCENTILES):
        return ()
    return tuple(_estimate(entry, f"{name}_ns", f"{name}_ci95") for name in PERCENTILES)


def _cell(entry: Field) -> Cell:
    status = entry["status"].one_of(STATUSES)
    timed = status == "ok"
    return Cell(entry["workload"].text(), entry["backend"].text(), status,
                entry["reason"].text_if_any(), entry["note"].text_if_any(),
                entry["unit"].text_if_any(),
                _estimate(entry, "ns") if timed else None,
                entry["bytes"].optional(Field.number) if timed else None,
                _waits(entry) if timed else (), entry["keeps_up"].flag())


def _ratio(entry: Field) -> Ratio:
    return Ratio(entry["workload"].text(), entry["backend"].text(), entry["against"].text(),
                 _estimate(entry, "ratio"), entry["tie"].flag(), entry["unclear"].flag())


def _sweep_point(entry: Field) -> SweepPoint:
    return SweepPoint(entry["workload"].text(), entry["work_ns"].number(),
                      _estimate(entry, "ratio"))


def _sweep(entry: Field) -> Sweep:
    return Sweep(entry["points"].each_if_any(_sweep_point),
                 entry["marks"].each_if_any(_sweep_point),
                 entry["crossing_ns"].optional(Field.number))


def _probe(entry: Field) -> Probe:
    return Probe(entry["group"].text_if_any(), entry["capability"].text_if_any())


def _finding(entry: Field) -> Finding:
    return Finding(entry["probe"].text(), entry["backend"].text(),
                   entry["verdict"].one_of(VERDICTS), entry["detail"].text_if_any(),
                   entry["breaks_claim"].flag())


def _table(entry: Field) -> Table:
    columns = entry["columns"].each(Field.text)

    def row(cells: Field) -> list[str]:
        texts = cells.each(Field.text_if_any)
        if len(texts) > len(columns):
            cells.reject(f"at most {len(columns)} cells, as there are no more columns")
        return texts + [""] * (len(columns) - len(texts))

    # A later release may add kinds, and any column can be shown as text.
    kinds = [kind if kind in COLUMN_KINDS else "text"
             for kind in entry["kinds"].each_if_any(Field.text)] or ["text"] * len(columns)
    if len(kinds) != len(columns):
        entry["kinds"].reject("one for each column")
    verdicts = entry["verdicts"].each_if_any(lambda place: (
        (int(place["row"].number()), int(place["column"].number())),
        place["verdict"].one_of(VERDICTS)))
    return Table(entry["id"].text(), entry["section"].text(), entry["title"].text(), columns, kinds,
                 entry["rows"].each(row), entry["notes"].each_if_any(Field.text), dict(verdicts),
                 entry["family"].text_if_any(), entry["leading"].flag())
