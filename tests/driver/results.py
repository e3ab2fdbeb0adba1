"""Checks on a run folder: results.py FOLDER CHECK ARGUMENT..."""
import csv
import json
import re
import statistics
import sys
from html.parser import HTMLParser
from math import isclose
from pathlib import Path

FOLDER = Path(sys.argv[1])


def text(name):
    return (FOLDER / name).read_text(encoding="utf-8")


def csv_rows():
    with open(FOLDER / "results.csv", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, strict=True)
    assert rows and all(len(row) == len(header) for row in rows), rows
    return [dict(zip(header, row)) for row in rows]


RUN = json.loads(text("results.json"))
CELLS = {(cell["workload"], cell["backend"]): cell for cell in RUN["cells"]}


def cells(workload, backend, status, reason=""):
    """All that match the patterns have this status, and a time in each file only if it is ok."""
    chosen = [key for key in CELLS if re.fullmatch(workload, key[0])
              and re.fullmatch(backend, key[1])]
    assert chosen, list(CELLS)
    rows = {(row["workload"], row["backend"]): row for row in csv_rows()}
    exported = {entry["name"] for entry in json.loads(text("benchmark.json"))["benchmarks"]}
    for key in chosen:
        cell, timed = CELLS[key], status == "ok"
        assert cell["status"] == rows[key]["status"] == status, cell
        assert re.search(reason, cell.get("reason", "")), cell
        assert ("ns" in cell) == ("samples" in cell) == bool(rows[key]["ns"]) == timed, cell
        assert ("/".join(key) in exported) == timed, cell
        assert timed or all((r["workload"], r["backend"]) != key for r in RUN["ratios"]), cell


def sentence(field, pattern):
    """One of the run's `headline`, `warnings` or `left_out` matches."""
    assert any(re.search(pattern, text) for text in RUN[field]), RUN[field]


def table(name, pattern):
    """A row of that table, with spaces between its cells, or a note matches."""
    (found,) = (table for table in RUN["tables"] if table["id"] == name)
    lines = [" ".join(row).strip() for row in found["rows"]] + found["notes"]
    assert any(re.search(pattern, line) for line in lines), lines


def outcome(finding):
    return "FAIL" if finding["breaks_claim"] else finding["verdict"]


def verdict(probe, wanted, detail=""):
    """On every backend. FAIL stands for a failure that breaks a claim."""
    found = [finding for finding in RUN["safety"] if finding["probe"] == probe]
    assert found, RUN["safety"]
    for finding in found:
        assert re.fullmatch(wanted, outcome(finding)), finding
        assert re.search(detail, finding["detail"]), finding


def probes_with(wanted, kind="any"):
    """Prints their names. `kind` may be `hazard`, or `check` for the rest."""
    kinds = {p["probe"]: "check" if p["capability"] else "hazard" for p in RUN["probes"]}
    for finding in RUN["safety"]:
        if re.fullmatch(wanted, outcome(finding)) and kind in ("any", kinds[finding["probe"]]):
            print(finding["probe"])


def agrees_with(stored):
    """Each verdict that the manual's summary rests on is this run's too, in the same words."""
    then = json.loads(Path(stored).read_text(encoding="utf-8"))
    for key in ("situation", "symptom"):
        assert ({p["probe"]: p[key] for p in RUN["probes"]}
                == {p["probe"]: p[key] for p in then["probes"]}), key
    earlier = {(f["probe"], f["backend"]): f for f in then["safety"]}
    assert RUN["safety"]
    for finding in RUN["safety"]:
        before = earlier[finding["probe"], finding["backend"]]
        assert finding["verdict"] == "skipped" or all(
            finding[key] == before[key] for key in ("verdict", "owed_to_layer")), (finding, before)


def program(name, key, pattern):
    (found,) = (program for program in RUN["programs"] if program["program"] == name)
    assert re.fullmatch(pattern, found[key]), found


def ratios(against):
    assert RUN["ratios"] and RUN["against"] == against
    for ratio in RUN["ratios"]:
        pair = (CELLS[ratio["workload"], name] for name in (ratio["backend"], against))
        above, below = (cell["samples"] + cell.get("extra_samples", []) for cell in pair)
        expected = statistics.median(a / b for a, b in zip(above, below))
        assert ratio["against"] == against and isclose(ratio["ratio"], expected, rel_tol=1e-4)
        assert ratio["ci95"][0] <= ratio["ratio"] <= ratio["ci95"][1], ratio


def fields():
    assert RUN["format"] == 1
    assert all(RUN["machine"][key] for key in ("cpu", "kernel", "libc", "compiler"))
    assert "cflags" in RUN["machine"]
    assert len(csv_rows()) == len(CELLS) == len(RUN["cells"])
    assert {"ok", "n/a"} <= {cell["status"] for cell in CELLS.values()}
    for cell in CELLS.values():
        if cell["status"] != "ok":
            assert cell["status"] in ("n/a", "skipped") and cell["reason"], cell
            continue
        assert cell["unit"] and len(cell["samples"]) >= 6, cell
        assert isclose(cell["ns"], statistics.median(cell["samples"]), rel_tol=1e-4), cell
        assert 0 < cell["ci95"][0] <= cell["ns"] <= cell["ci95"][1], cell
        assert "bytes" in cell or not cell["workload"].startswith("ring/"), cell
        assert cell["program"] in {program["program"] for program in RUN["programs"]}, cell
    assert RUN["safety"]
    assert all({"probe", "backend", "verdict", "detail"} <= set(f) for f in RUN["safety"])


def google_benchmark():
    export = json.loads(text("benchmark.json"))
    assert export["context"]["date"] and export["context"]["num_cpus"] >= 1
    timed = {"/".join(key): cell for key, cell in CELLS.items() if cell["status"] == "ok"}
    assert timed and sorted(entry["name"] for entry in export["benchmarks"]) == sorted(timed)
    for entry in export["benchmarks"]:
        assert entry["run_name"] == entry["name"] and entry["run_type"] == "iteration"
        assert isinstance(entry["iterations"], int) and entry["iterations"] > 0
        assert entry["real_time"] == timed[entry["name"]]["ns"] and entry["cpu_time"] >= 0
        assert entry["time_unit"] == "ns"


def legible(given):
    return given.encode(errors="replace").decode()


def stays_text(file_name, cflags):
    name = legible(file_name)
    assert RUN["machine"]["cflags"] == legible(cflags), RUN["machine"]
    assert RUN["workloads"][0]["note"].startswith(name), RUN["workloads"]
    assert all(row["input"].startswith("'" + name) for row in csv_rows())
    markdown = text("results.md")
    assert "<" not in markdown and not re.search(r"(?<!\\)[`$]", markdown)
    assert "&lt;script&gt;" in markdown
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        assert len({re.sub(r"\\.", "", row).count("|") for row in table.splitlines()}) == 1, table


def page_shows(*texts):
    tags, shown = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = shown.append
    parser.feed(text("index.html"))
    assert "script" not in tags
    for wanted in texts:
        assert " ".join(legible(wanted).split()) in " ".join("".join(shown).split()), wanted


globals()[sys.argv[2]](*sys.argv[3:])
