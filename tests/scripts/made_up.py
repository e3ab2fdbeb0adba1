"""Made-up results.json contents, with the size and shape of a real run's. Nothing is measured."""
import random

BACKENDS = {"asm_x64": 2, "asm_x64-ret": 16, "asm_x86": 2.1, "asm_x86-ret": 17, "asm_arm64": None,
            "copy_x64": 9, "boost": 11, "setjmp": 19, "ucontext": 580, "duff": 2, "futex": 3000,
            "pthread": 4200, "pthread-spread": 37000}
BASELINES = {"callback": 1.4, "boost-raw": 10.5}
WORK = (0, 10, 100, 1000, 10000)
CASES = {
    "pingpong": {"bare": 0, "own-fp": 5},
    "prodcons": {f"work-{work}": work for work in WORK},
    "xml": {"pull": 86},
    "io": {"echo": 3000},
    "ring": {"100": 1, "10000": 7, "1000000": 55, "100-shuffled": 1, "10000-shuffled": 12},
}
PROBES = {"tls-identity": "Thread-locals", "tls-2003": "Thread-locals", "overflow": "Stacks",
          "fp-mode": "State", "cxx-catch": "C++"}
HAZARDS = ("tls-2003", "cxx-catch")
VERDICTS = ("pass", "refused", "fail", "shared", "private", "n/a", "skipped", "error")
AWKWARD = '<script>alert(1)</script> $\\frac{$ & "q" ]]> 漢字'


def estimate(key, value):
    return {key: value, "ci95": [value * 0.97, value * 1.08]}


def cell(workload, backend, ns):
    entry = {"workload": workload, "backend": backend, "unit": "item"}
    if ns is None:
        return {**entry, "status": "skipped", "reason": "runs only under an emulator here"}
    if (workload, backend) == ("xml/pull", "duff"):
        return {**entry, "status": "n/a", "reason": "cannot yield through expat's frames"}
    if workload == "ring/1000000" and ns > 3000:
        return {**entry, "status": "failed", "reason": "ran out of threads " * 9}
    if workload.startswith("ring/"):
        entry["bytes"] = 128 if backend in ("duff", "copy_x64") else 4300 + ns
        entry["note"] = "the kernel's share is missing" if "pthread" in backend else None
    return {**entry, "status": "ok", **estimate("ns", ns)}


def workload(family, case):
    ring = family == "ring"
    return {"workload": f"{family}/{case}", "family": family, "unit": "item", "note": None,
            "about": f"made-up {family}, " + "described at enough length to wrap " * 3,
            "series": ("ring-shuffled" if "shuffled" in case else "ring") if ring else None,
            "x": int(case.split("-")[0]) if ring else None,
            "x_counts": "coroutine" if ring else None}


def point(name, work):
    return {"workload": name, "work_ns": work, **estimate("ratio", (4200 + work) / (2 + work))}


def table(name, section):
    return {"id": name, "section": section, "title": f"Title of {name}",
            "columns": ["backend", "ns", "safety"], "notes": [f"Note on {name}"],
            "kinds": ["strategy", "number", "text"], "leading": name in ("summary", "advice"),
            "family": name if name in CASES else None,
            "verdicts": [{"row": 1, "column": 2, "verdict": "fail"}],
            "rows": [["asm_x64", "2.0", "pass"], ["pthread", "4,200", "fail"]]}


def full(costs=None, cases=CASES):
    costs = {**BACKENDS, **BASELINES} if costs is None else costs
    cells = [cell(f"{family}/{case}", backend, cost and cost + work)
             for family in cases for case, work in cases[family].items()
             for backend, cost in costs.items()]
    chance = random.Random(1)
    return {
        "format": 1, "started": "2020-01-02T10:00:00Z", "mode": "full", "against": "asm_x64",
        "threads": "pthread", "ladder": "pingpong/bare", "paper_ratio": 12,
        "machine": {"cpu": "Some CPU", "kernel": "6.1", "libc": "glibc 2.36",
                    "compiler": "gcc 12", "cflags": "-O2"},
        "headline": ["The first sentence.", "The second sentence."],
        "warnings": ["A warning."], "left_out": ["Something left out."],
        "advice": [{"need": "speed", "backend": "asm_x64", "why": "fastest", "risks": "some"}],
        "backends": [{"name": name, "about": f"About {name}", "baseline": name in BASELINES,
                      "variant": name.rpartition("-")[0] in costs} for name in costs],
        "programs": [],
        "workloads": [workload(family, case) for family in cases for case in cases[family]],
        "cells": cells,
        "ratios": [{"workload": each["workload"], "backend": each["backend"], "against": "asm_x64",
                    "tie": each["ns"] == 2, **estimate("ratio", each["ns"] / 2)}
                   for each in cells if "ns" in each and each["backend"] != "asm_x64"],
        "sweep": {"points": [point(f"prodcons/work-{work}", work) for work in WORK],
                  "marks": [point("xml/pull", 86), point("io/echo", 3000)], "crossing_ns": 380},
        "probes": [{"probe": probe, "group": group, "capability": None if probe in HAZARDS else "a"}
                   for probe, group in PROBES.items()],
        "safety": [{"probe": probe, "backend": backend, "verdict": chance.choice(VERDICTS),
                    "detail": "what was seen"}
                   for probe in PROBES for backend in costs if backend not in BASELINES],
        "tables": [table("summary", "summary"), table("advice", "summary"),
                   table("more", "summary"), table("ring", "speed"), table("times", "speed"),
                   table("matrix", "safety"), table("list", "set-up")],
    }


def small():
    return full({"asm_x64": 2, "pthread": 4200, "callback": 1.4},
                {"pingpong": {"bare": 0}, "ring": {"100": 1, "10000": 7}})


def model(rate=700000, slowest=5e6):
    """Each strategy's waits are longer than the last one's. The threads do not keep up."""
    run = full(cases={"model": {"load": 2000}})
    for i, each in enumerate(each for each in run["cells"] if each["status"] == "ok"):
        each["keeps_up"] = "pthread" not in each["backend"]
        for name, wait in (("p50", 100 + i), ("p99", 9000 + 500 * i), ("p999", slowest + i)):
            each.update({f"{name}_ns": wait, f"{name}_ci95": [wait * 0.9, wait * 1.2]})
    return {**run, "mode": "model", "against": "ucontext", "ladder": None, "sweep": None,
            "model": {"rate": rate}}


def minimal():
    """Only what the format requires."""
    run = small()
    return {key: run[key] for key in ("format", "machine", "cells", "ratios", "safety")}


def safety_only():
    return {**small(), "mode": "safety", "cells": [], "ratios": [], "workloads": [], "sweep": None,
            "ladder": None, "against": None, "threads": None}


def awkward(value, names=("asm_x64", "pingpong", "tls-2003")):
    """A run, or part of one, with AWKWARD in some names and in every other free text."""
    if isinstance(value, list):
        return [awkward(item) for item in value]
    if isinstance(value, dict):
        return {key: item if key in ("status", "verdict", "section", "id", "series")
                else awkward(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    return AWKWARD + value if " " in value or value.startswith(names) else value
