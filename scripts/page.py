"""index.html. Every text from the run goes through `escape` on its way in."""
from __future__ import annotations

from html import escape
from typing import Iterable

from model import Run, Table
from styles import ALARM, FAINT, INK, MUTED, RULE, VERDICT_COLOURS, style_of
from svg import Plot, family_plot

SECTIONS = {"summary": "The answer", "speed": "Speed", "safety": "Safety",
            "workloads": "Each workload", "set-up": "Set-up"}
INTRODUCTION = ("This run did the same jobs with different ways of switching between tasks in C, "
                "and with none. For each need, take the first choice whose limits you can accept. "
                "Times are in nanoseconds (ns) and memory is in bytes (B).")
MOST_ROWS_SHOWN = 60  # a longer table starts folded
MOST_ROOMY_COLUMNS = 10
SMALLEST_PLOT = 0.75  # of its own size: on a narrower screen it scrolls, to stay legible

STYLE = f"""
body {{ margin: 0 auto; max-width: 72rem; padding: 1rem 1rem 3rem; background: #fff; color: {INK};
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: break-word }}
h1 {{ margin: .5rem 0 0 }}
h2 {{ margin: 2.5rem 0 .75rem; border-bottom: 2px solid {INK} }}
h3 {{ margin: 1.75rem 0 .4rem; font-size: 1.05rem }}
p, li {{ max-width: 54rem; margin: .4rem 0 }}
ul {{ margin: 0; padding-left: 1.2rem }}
nav a {{ display: inline-block; margin-right: 1rem; color: #0059a0 }}
#summary h2 {{ margin-top: 1rem }}
.headline {{ font-size: 1.1rem }}
h2 + .headline {{ font-weight: 600 }}
ul + .headline {{ margin-top: 1.5rem }}
.note {{ color: {MUTED}; font-size: .875rem }}
.warnings {{ border-left: 4px solid {ALARM}; padding-left: 1rem }}
.scroll {{ overflow-x: auto }}
figure {{ margin: 1.5rem 0 }}
figure svg {{ display: block; width: 100%; height: auto }}
table {{ border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2rem .55rem; border-bottom: 1px solid {FAINT}; text-align: left;
  vertical-align: top; white-space: nowrap }}
thead th {{ border-color: {RULE}; vertical-align: bottom; white-space: normal }}
tbody th {{ font-weight: 500 }}
tr > :first-child:not(.prose) {{ position: sticky; left: 0; background: #fff }}
.dense {{ font-size: .8rem }}
.dense th, .dense td {{ padding: .2rem .35rem }}
.number {{ text-align: right }}
.prose {{ min-width: 11rem; white-space: normal; overflow-wrap: anywhere }}
.key {{ display: inline-block; box-sizing: border-box; width: .7em; height: .7em;
  margin-right: .45em; border: 2px solid; border-radius: 50%; background: currentColor }}
@media (min-width: 48rem) {{ .narrow {{ display: none }} }}
summary {{ cursor: pointer }}
.hollow {{ background: none }}
""" + "".join(f'[data-verdict="{verdict}"] {{ color: {ink}; background: {paper} }}\n'
              for verdict, (ink, paper) in VERDICT_COLOURS.items())


def render(run: Run, plots: list[Plot]) -> str:
    sections = _sections(run, plots)
    links = " ".join(f'<a href="#{key}">{SECTIONS[key]}</a>' for key in sections)
    about = " · ".join(filter(None, (run.machine.get("cpu"), run.machine.get("compiler"),
                                     run.mode and f"{run.mode} run", run.started)))
    return "\n".join([
        "<!DOCTYPE html>",
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy"'
        ' content="default-src \'none\'; style-src \'unsafe-inline\'">',
        f"<title>{escape(f'corobench {run.started}'.strip())}</title>",
        f"<style>{STYLE}</style></head><body>",
        f'<header><h1>corobench</h1><p class="note">{escape(about)}</p><nav>{links}</nav>',
        '<p class="note narrow">Wide tables and plots scroll sideways.</p></header>',
        "<main>",
        *(f'<section id="{key}"><h2>{SECTIONS[key]}</h2>\n{body}</section>'
          for key, body in sections.items()),
        "</main></body></html>\n"])


def _sections(run: Run, plots: list[Plot]) -> dict[str, str]:
    parts: dict[str, list[str]] = {key: [] for key in SECTIONS}
    if run.decision:
        parts["summary"] += [f"<p>{INTRODUCTION}</p>",
                             _list("Which to pick, the cheapest first", run.decision),
                             _list("What those are, and their limits", run.picked)]
    findings = run.headline[:1] if run.rate else run.headline  # a verdict has its details in a list
    parts["summary"] += [f'<p class="headline">{escape(line)}</p>' for line in findings]
    if run.headline != findings:
        parts["summary"].append(_list("Each move, and the hazards", run.headline[1:]))
    parts["summary"] += [_table(run, table) for table in run.tables if table.leading]
    if run.warnings:
        parts["summary"].append(f'<div class="warnings">{_list("Warnings", run.warnings)}</div>')

    waiting = [table for table in run.tables if not table.leading]
    for plot in plots:
        own = [table for table in waiting
               if table.family and family_plot(table.family) == plot.name]
        parts[plot.section] += [_figure(plot), *(_table(run, table) for table in own)]
        waiting = [table for table in waiting if table not in own]
    for table in waiting:
        parts[table.section if table.section in parts else "set-up"].append(_table(run, table))

    if run.left_out:
        parts["summary"].append(_list("Left out of this run", run.left_out))
    if run.machine and ("set-up", "machine") not in {(t.section, t.id) for t in run.tables}:
        facts = [[key, value] for key, value in run.machine.items()]
        parts["set-up"].append(_table(run, Table("machine", "set-up", "The machine",
                                                 ["what", "value"], ["text", "prose"], facts)))
    return {key: "\n".join(items) for key, items in parts.items() if items}


def _list(title: str, items: Iterable[str]) -> str:
    return f"<h3>{title}</h3><ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"


def _figure(plot: Plot) -> str:
    return (f'<figure class="scroll" tabindex="0"><div style="max-width: {1.1 * plot.width:.0f}pt; '
            f'min-width: {SMALLEST_PLOT * plot.width:.0f}pt">{plot.svg}</div></figure>')


def _table(run: Run, table: Table) -> str:
    head = "".join(f'<th class="{kind}">{escape(title)}</th>'
                   for kind, title in zip(table.kinds, table.columns))
    rows = ["".join(_cell(run, table, row, column) for column in range(len(table.columns)))
            for row in range(len(table.rows))]
    dense = ' class="dense"' if len(table.columns) > MOST_ROOMY_COLUMNS else ""
    body = "\n".join([
        f'<div class="scroll" tabindex="0"><table{dense}><thead><tr>{head}</tr></thead><tbody>',
        *(f"<tr>{row}</tr>" for row in rows),
        "</tbody></table></div>",
        *(f'<p class="note">{escape(note)}</p>' for note in table.notes)])
    title = f"<h3>{escape(table.title)}</h3>"
    if len(rows) > MOST_ROWS_SHOWN:
        return f"{title}<details><summary>{len(rows)} rows</summary>{body}</details>"
    return title + body


def _cell(run: Run, table: Table, row: int, column: int) -> str:
    text, kind, tag = table.rows[row][column], table.kinds[column], "td" if column else "th"
    verdict = table.verdicts.get((row, column))
    attributes = f' class="{kind}"' + (f' data-verdict="{verdict}"' if verdict else "")
    key = ""
    if kind == "strategy" and text:
        style = style_of(run, text)
        hollow = " hollow" if style.hollow else ""
        key = f'<i class="key{hollow}" style="color: {style.colour}"></i>'
    return f"<{tag}{attributes}>{key}{escape(text)}</{tag}>"
