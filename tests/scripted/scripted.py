"""Build folders with the real driver and scripted programs, so that every conclusion is known.

No name here is one of the project's own, so a driver that goes by names fails these tests.
"""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ["BUILD"])
LAYOUTS = 4
COROUTINE, THREAD = "stack same-thread", "stack kernel-thread"


def records(*each):
    return "".join("".join(f"{key.replace('_', '-')}={value}\n" for key, value in fields.items())
                   + "\n" for fields in each)


def install(path, description, script):
    """`script` maps a subject and a strategy to the rest of a line of program.sh's script."""
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "program.sh", path)
    Path(f"{path}.describe").write_text(description)
    Path(f"{path}.script").write_text("".join(f"{subject} {strategy} {rest}\n"
                                              for (subject, strategy), rest in script.items()))
    Path(f"{path}.layouts").mkdir(exist_ok=True)
    for number in range(1, LAYOUTS + 1):
        shutil.copy(path, f"{path}.layouts/{number}")
    return path


def entry(case, times, **more):
    status = times if times in ("n/a", "skipped") else "ok"
    return dict(entry=case, status=status, reason="as scripted", **more)


def lacking_python():
    """A folder for PATH whose python3 draws nothing, since drawing takes seconds."""
    python = Path(tempfile.mkdtemp(), "python3")
    python.write_text("#!/bin/sh\necho 'not drawn in this test' >&2\nexit 1\n")
    python.chmod(0o755)
    return python.parent


class Build:
    def __init__(self, cases, probes=()):
        """`cases` maps a name to its fields. Those of `inspect` go under that key, as one text."""
        self.folder = Path(tempfile.mkdtemp())
        self.cases, self.probes = cases, probes
        self.manifest, self.baselines = [], {}
        shutil.copy(BUILD / "corobench", self.folder)
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        self.program("baselines", "baselines")
        self.write_baselines()

    def program(self, name, kind, **fields):
        self.manifest.append({"program": name, "kind": kind, "compiler": "cc 1", "cflags": "-O2",
                              "commit": "abc", **fields})

    def describe(self, head, entries):
        cases = [{"pattern" if "most" in fields else "case": name, "knows_answer": "yes", **fields}
                 for name, fields in self.cases.items()]
        return records(dict(protocol=1, **head), *cases, *entries)

    def write_baselines(self):
        script = {(case, "inspect"): "- " + fields.get("inspect", "")
                  for case, fields in self.cases.items()}
        entries = []
        for name, (times, fields) in self.baselines.items():
            entries += [entry(case, times[case], strategy=name, **fields) for case in times]
            script.update({(case, name): times[case] for case in times})
        install(self.folder / "baselines", self.describe({}, entries), script)

    def baseline(self, name, times, **fields):
        self.baselines[name] = times, fields
        self.write_baselines()
        return self

    def backend(self, name, times, capabilities=COROUTINE, verdicts=(), built=(), script=(),
                word_bits=64, declares=(), **fields):
        self.manifest.append(dict(backend=name, about=f"about {name}", **fields))
        head, own = dict(capabilities=capabilities), self.folder / "backends" / name
        install(own / "worker",
                self.describe(dict(head, word_bits=word_bits),
                              [entry(case, times[case]) for case in times]),
                {**{(case, "-"): times[case] for case in times}, **dict(script)})
        probes = [{"group": "all", "property": "It holds.", "advice": "Mend it.", **probe,
                   **dict(declares).get(probe["probe"], {})} for probe in self.probes]
        install(own / "prober", records(dict(head, protocol=1, malloc="(libc)"), *probes),
                {(probe["probe"], "-"):
                 f"- verdict={dict(verdicts).get(probe['probe'], 'pass')} detail=seen"
                 for probe in probes})
        install(own / "conformance", "", {})
        for kind in ("worker", "prober", "conformance"):
            self.program(f"backends/{name}/{kind}", kind, **{"for": name}, **dict(built))
        return self

    def finish(self):
        (self.folder / "programs.manifest").write_text("".join(
            "".join(f"{key}={value}\n" for key, value in fields.items()) + "\n"
            for fields in self.manifest))
        return self.folder

    def run(self, *arguments, draws=False, **options):
        path = os.environ["PATH"] if draws else f"{lacking_python()}:{os.environ['PATH']}"
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   "env": {**os.environ, "PATH": path}, **options}
        return subprocess.run([self.finish() / "corobench", *arguments], encoding="utf-8",
                              check=False, **options)


def plain(times="10", **backend):
    """One backend on one case."""
    return Build({"trip/bare": {"headline": "yes"}}).backend("hop", {"trip/bare": times}, **backend)


class Results(dict):
    def cell(self, case, strategy):
        (found,) = (cell for cell in self["cells"]
                    if (cell["workload"], cell["backend"]) == (case, strategy))
        return found

    def table(self, name):
        (found,) = (table for table in self["tables"] if table["id"] == name)
        return found

    def sentences(self, key):
        """Without those that depend on the machine."""
        return [text for text in self[key] if "noisy" not in text and "governor" not in text
                and "CPU is emulated" not in text and "skewed" not in text]


class Case(unittest.TestCase):
    def results(self, build, *flags, status=0, command="bench"):
        out = Path(tempfile.mkdtemp())
        done = build.run(command, f"--out={out}", *flags)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return Results(json.loads((out / "results.json").read_bytes()))

    def refuses(self, done, pattern):
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, pattern)
