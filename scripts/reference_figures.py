#!/usr/bin/env python3
"""usage: reference_figures.py RUN PAGE.md...

Rewrites the figures that the pages quote from a run. A comment after a figure says what it is:

    1.81<!-- ns CASE STRATEGY -->            a time; `bytes` gives memory
    5.84<!-- ratio CASE STRATEGY -->         against the run's reference; `inverse` the other way
    1.01<!-- quotient CASE STRATEGY CASE STRATEGY -->     one time over another
    351<!-- crossing -->                     the work per item at the paper's ratio

A table that follows the line <!-- table ID --> is replaced by the run's table with that id, and
after <!-- table ID without COLUMN --> by the same less one column. <!-- safety ID --> takes a
table, with its notes, from the run of the probes in results/safety.json.
"""
from __future__ import annotations

import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from load import BadInput, load
from model import Run, Table
from output import fail
from quantities import figure, size

FIGURE = re.compile(r"[\d.,]*(<!-- (ns|bytes|ratio|inverse|quotient|crossing)\b(.*?) -->)")
TABLE = re.compile(r"^(<!-- table (\S+)(?: without (\S+))? -->\n)(?:\|.*\n)*", re.MULTILINE)
SAFETY = re.compile(r"^(<!-- safety (\S+) -->\n)(?:\|.*\n)*(?:\n(?:- .*\n)+)?", re.MULTILINE)
SAFETY_RUN = Path(__file__).resolve().parents[1] / "results" / "safety.json"


def present(value: float | None) -> float:
    if value is None:
        raise LookupError
    return value


def time(run: Run, case: str, strategy: str) -> float:
    ns = run.cells[case, strategy].ns
    return present(ns.value if ns else None)


def figure_text(run: Run, kind: str, names: list[str]) -> str:
    if kind == "crossing":
        return figure(present(run.sweep.crossing_ns))
    case, strategy = names[0], names[1]
    if kind == "bytes":
        return size(present(run.cells[case, strategy].memory)).removesuffix(" B")
    if kind in ("ratio", "inverse"):
        return figure(run.ratios[case, strategy].ratio.value ** (1 if kind == "ratio" else -1))
    below = time(run, names[2], names[3]) if kind == "quotient" else 1
    return figure(time(run, case, strategy) / below)


def table_named(run: Run, name: str) -> Table:
    return {table.id: table for table in run.tables}[name]


def table_text(table: Table, without: str | None = None) -> str:
    kept = [i for i, title in enumerate(table.columns) if title != without]
    head, *rows = (f"| {' | '.join(row[i] for i in kept)} |\n"
                   for row in (table.columns, *table.rows))
    rule = "".join("|--:" if table.kinds[i] == "number" else "|---" for i in kept)
    return f"{head}{rule}|\n{''.join(rows)}"


def safety_text(name: str) -> str:
    table = table_named(load(SAFETY_RUN), name)
    notes = "".join(f"- {note}\n" for note in table.notes)
    return table_text(table) + (notes and f"\n{notes}")


def rewritten(run: Run, page: Path) -> str:
    def replacement(found: re.Match[str]) -> str:
        try:
            if found.re is TABLE:
                return found[1] + table_text(table_named(run, found[2]), found[3])
            if found.re is SAFETY:
                return found[1] + safety_text(found[2])
            return figure_text(run, found[2], found[3].split()) + found[1]
        except LookupError:
            fail(f"{page}: the run has nothing for {found[1].strip()}")

    text = page.read_text(encoding="utf-8")
    for pattern in (FIGURE, TABLE, SAFETY):
        text = pattern.sub(replacement, text)
    return text


def main(arguments: list[str]) -> None:
    if len(arguments) < 2:
        fail("usage: reference_figures.py RUN PAGE.md...")
    try:
        run = load(Path(arguments[0]))
        texts = {page: rewritten(run, page) for page in map(Path, arguments[1:])}
        for page, text in texts.items():
            page.write_text(text, encoding="utf-8")
    except (BadInput, OSError) as error:
        fail(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
