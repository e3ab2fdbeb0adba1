#!/usr/bin/env python3
"""usage: compare.py OLD NEW

Shows two stored runs side by side. Each is a run folder or a results.json.
Exit status: 0 whatever differs, 2 bad input.
"""
from __future__ import annotations

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from differences import describe
from fields import printable
from load import BadInput, load
from output import fail, write


def main(arguments: list[str]) -> None:
    if len(arguments) != 2 or not all(arguments):
        fail("compare needs two runs, OLD and NEW: folders or results.json files")
    try:
        old, new = (load(Path(argument)) for argument in arguments)
    except BadInput as error:
        fail(str(error))
    lines = [f"{side}: {printable(path)}  {run.started}".rstrip()
             for side, path, run in zip(("old", "new"), arguments, (old, new))]
    write("\n".join([*lines, "", *describe(old, new), ""]))


if __name__ == "__main__":
    main(sys.argv[1:])
