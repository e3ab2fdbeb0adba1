"""Supplies the fields that release 0.1 did not write, as far as its files imply them."""
from __future__ import annotations

from dataclasses import replace

from model import VERDICTS, Finding, Run, Table

LONGEST_LABEL = 26
SHOWN_AS = {**{verdict: verdict for verdict in VERDICTS}, "FAIL": "fail", "failed": "fail"}


def completed(run: Run) -> Run:
    return replace(
        run,
        strategies={name: replace(strategy, variant=name.rpartition("-")[0] in run.strategies)
                    for name, strategy in run.strategies.items()},
        workloads={name: replace(case, x_counts=case.memory_unit if case.series else "")
                   for name, case in run.workloads.items()},
        findings={key: replace(finding, breaks_claim=_breaks_claim(run, finding))
                  for key, finding in run.findings.items()},
        tables=[_table(run, table) for table in run.tables])


def _breaks_claim(run: Run, finding: Finding) -> bool:
    claims = ("all", *run.strategies[finding.backend].capabilities)
    return finding.verdict == "fail" and run.probes[finding.probe].capability in claims


def _table(run: Run, table: Table) -> Table:
    return replace(
        table, family=table.id if table.section == "speed" else "",
        leading=table.section == "summary" and table.id in ("summary", "advice"),
        kinds=[_kind(run, [row[i] for row in table.rows], i) for i in range(len(table.columns))],
        verdicts={(i, j): SHOWN_AS[text] for i, row in enumerate(table.rows)
                  for j, text in enumerate(row) if text in SHOWN_AS})


def _kind(run: Run, texts: list[str], place: int) -> str:
    if all(text in run.strategies for text in texts):
        return "strategy"
    if any(len(text) > LONGEST_LABEL for text in texts):
        return "prose"
    return "number" if place and any(text[:1].isdigit() for text in texts) else "text"
