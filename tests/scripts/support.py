"""What the tests share: run folders, and the scripts as a user starts them."""
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from load import load

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "results" / "reference"
# Format 1, as commit ee50133 wrote it. It must open whole in every release.
RUN_OF_0_1 = ROOT / "tests" / "release-0.1"
WITHOUT_PACKAGES = ("-S",)  # leaves Python its standard library only

needs_matplotlib = unittest.skipUnless(importlib.util.find_spec("matplotlib"),
                                       "needs python3-matplotlib")


def stored(run):
    """A new run folder, in TMPDIR. `run` is the file's bytes, or what they should encode."""
    folder = Path(tempfile.mkdtemp())
    (folder / "results.json").write_bytes(run if isinstance(run, bytes)
                                          else json.dumps(run).encode())
    return folder


def loaded(run):
    return load(stored(run))


def script(name, *arguments, flags=(), folder=ROOT / "scripts", env=None, **options):
    inherited = {key: value for key, value in os.environ.items()
                 if key not in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")}
    return subprocess.run([sys.executable, *flags, folder / f"{name}.py", *arguments],
                          env={**inherited, **(env or {})}, capture_output=True,
                          encoding="utf-8", check=False, **options)


def drawn(done):
    """The files that draw.py printed, by name."""
    unescape = {"\\n": "\n", "\\\\": "\\"}
    return {name: re.sub(r"\\.", lambda found: unescape[found[0]], text)
            for name, text in re.findall("^file=(.*)\ntext=(.*)$", done.stdout, re.MULTILINE)}


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in folder.rglob("*")}


class Case(unittest.TestCase):
    def succeeds(self, done):
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def refuses(self, done, status, pattern):
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertRegex(done.stderr, pattern)
