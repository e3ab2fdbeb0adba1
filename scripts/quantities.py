"""Numbers as the driver's tables write them: times in ns, memory in bytes, and no exponents."""
from __future__ import annotations

import math
from decimal import Decimal


def figure(value: float) -> str:
    """Three significant digits from 1 up: 0.012, 0.86, 1.42, 61.3, 37,200."""
    if 0 < value < 0.095:
        return f"{value:.{1 - math.floor(math.log10(value))}f}"
    if value < 99.95:
        return f"{value:.{2 if value < 9.995 else 1}f}"
    step = 10 ** (math.floor(math.log10(max(value, 100))) - 2)
    return f"{math.floor(value / step + 0.5) * step:,}"


def exactly(value: float) -> str:
    """For a round number, such as a tick of an axis: 0.1, 12, 1,000."""
    return f"{Decimal(f'{value:.3g}'):,f}"


def duration(ns: float) -> str:
    return figure(ns) + " ns"


def size(count: float) -> str:
    return (f"{math.floor(count + 0.5):,}" if count < 10000 else figure(count)) + " B"


def times(ratio: float) -> str:
    return figure(ratio) + "x"


def to_one(ratio: float) -> str:
    return figure(ratio) + ":1"
