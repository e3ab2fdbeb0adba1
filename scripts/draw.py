#!/usr/bin/env python3
"""usage: draw.py RUN

Draws the plots and the page of a run folder or a results file, for `corobench` to put in place.
Prints a record for each, in the format of docs/protocol.md: its `file` and its `text`.
Exit status: 0 done, 2 bad input or a failed write, 3 no matplotlib.
"""
from __future__ import annotations

import sys
from pathlib import Path

sys.dont_write_bytecode = True

import page
from load import BadInput, load
from output import fail, write

NO_MATPLOTLIB = 3


def record(name: str, text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace("\n", "\\n")
    return f"file={name}\ntext={escaped}\n\n"


def main(arguments: list[str]) -> None:
    if len(arguments) != 1 or not arguments[0]:
        fail("usage: draw.py RUN")
    try:
        run = load(Path(arguments[0]))
    except BadInput as error:
        fail(str(error))
    try:
        import plots
    except ImportError as error:
        fail("the plots and the page need matplotlib (package python3-matplotlib), "
             f"and {error.name or 'it'} cannot be imported", NO_MATPLOTLIB)
    drawn = plots.draw(run)
    write("".join(record(f"plots/{plot.name}.svg", plot.svg) for plot in drawn)
          + record("index.html", page.render(run, drawn)))


if __name__ == "__main__":
    main(sys.argv[1:])
