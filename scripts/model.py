"""The parts of a stored run that the scripts use. Text that is absent is empty."""
from __future__ import annotations

from dataclasses import dataclass, field

STATUSES = ("ok", "n/a", "skipped", "failed")
VERDICTS = ("pass", "refused", "fail", "shared", "private", "n/a", "skipped", "error")
COLUMN_KINDS = ("text", "strategy", "number", "prose")
PERCENTILES = {"p50": "p50", "p99": "p99", "p999": "p99.9"}  # in a file, and for a reader
MARKERS = tuple("os^v<>phPX*Hd")  # by matplotlib's names


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None

    @property
    def span(self) -> tuple[float, float]:
        ends = (self.value, *(self.interval or ()))
        return min(ends), max(ends)


@dataclass(frozen=True)
class Strategy:
    about: str = ""
    baseline: bool = False
    variant: bool = False
    colour: str = ""
    marker: str = ""
    capabilities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Workload:
    name: str
    family: str
    about: str = ""
    note: str = ""
    series: str = ""
    x: float | None = None
    memory_unit: str = ""
    x_counts: str = ""  # what there are x of, alive at once


@dataclass(frozen=True)
class Cell:
    workload: str
    backend: str
    status: str
    reason: str
    note: str
    unit: str
    ns: Estimate | None  # None unless the status is ok
    memory: float | None  # bytes
    waits: tuple[Estimate, ...] = ()  # in a model: one for each of PERCENTILES
    keeps_up: bool = False  # with the model's rate


@dataclass(frozen=True)
class Ratio:
    workload: str
    backend: str
    against: str
    ratio: Estimate
    tie: bool
    unclear: bool


@dataclass(frozen=True)
class SweepPoint:
    workload: str
    work_ns: float
    ratio: Estimate


@dataclass(frozen=True)
class Sweep:
    points: list[SweepPoint]
    marks: list[SweepPoint]
    crossing_ns: float | None


@dataclass(frozen=True)
class Probe:
    group: str = ""
    capability: str = ""  # that it checks; none for a hazard


@dataclass(frozen=True)
class Finding:
    probe: str
    backend: str
    verdict: str
    detail: str
    breaks_claim: bool


@dataclass(frozen=True)
class Table:
    id: str
    section: str
    title: str
    columns: list[str]
    kinds: list[str]  # of the columns
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    verdicts: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    family: str = ""
    leading: bool = False


@dataclass(frozen=True)
class Run:
    started: str
    mode: str
    against: str
    threads: str
    ladder: str
    paper_ratio: float | None
    machine: dict[str, str]
    decision: list[str]
    picked: list[str]
    headline: list[str]
    warnings: list[str]
    left_out: list[str]
    strategies: dict[str, Strategy]
    workloads: dict[str, Workload]
    cells: dict[tuple[str, str], Cell]  # by workload and backend
    ratios: dict[tuple[str, str], Ratio]  # likewise
    sweep: Sweep
    probes: dict[str, Probe]
    findings: dict[tuple[str, str], Finding]  # by probe and backend
    tables: list[Table]
    rate: float | None = None  # in a model: the turns that arrive in a second

    def cells_of(self, workload: str) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.workload == workload]

    def unit_of(self, workload: str) -> str:
        return next((cell.unit for cell in self.cells_of(workload) if cell.unit), "unit")
