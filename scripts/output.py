"""How a script gives its result, or gives up."""
from __future__ import annotations

import signal
import sys
from typing import NoReturn

ERROR = 2  # the exit status


def fail(message: str, status: int = ERROR) -> NoReturn:
    print(f"corobench: {message}", file=sys.stderr)
    sys.exit(status)


def write(text: str) -> None:
    """To standard output, as UTF-8 whatever the locale."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends it quietly
    try:
        with open(1, "wb", closefd=False) as out:
            out.write(text.encode())
    except OSError as error:
        fail(f"cannot write the output: {error.strerror}")
