import copy
import json
import random

import differences
import made_up
import page
from load import BadInput, load
from support import Case, loaded, needs_matplotlib, script, stored

JUNK = (None, True, -1, 0, 1e-300, 1e17, 1e308, 10 ** 400, float("nan"), "", "x", [], [None], {})


def with_cell(**fields):
    run = made_up.small()
    run["cells"][1].update(fields)
    return run


def places(value):
    """Each container, with one of its keys."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutants(count):
    """Those that load, of so many runs with one value replaced by junk."""
    chance = random.Random(1)
    for _ in range(count):
        run = copy.deepcopy(made_up.small())
        part = chance.choice(list(run))
        container, key = chance.choice([(run, part), *places(run[part])])
        container[key] = chance.choice(JUNK)
        try:
            yield loaded(run)
        except BadInput:
            pass


class Load(Case):
    def test_damage_is_named(self):
        twice = made_up.small()
        twice["cells"].append(twice["cells"][0])
        for content, message in (
                (b"", "not JSON"),
                (json.dumps(made_up.small()).encode()[:500], "not JSON"),
                (b"[" * 100000, "not JSON"),
                ([], "the file should be an object"),
                ({}, "format is missing"),
                ({"format": 0}, "format should be 1"),
                ({"format": 1}, "cells is missing"),
                (with_cell(ns="4"), r"cells\[1\].ns should be a number"),
                (with_cell(ns=0), r"cells\[1\].ns should be above zero"),
                (with_cell(ns=float("inf")), "should be a finite number"),
                (with_cell(ci95=[2, 1]), "ci95 should be two numbers, the lower first"),
                (with_cell(status="fine"), "status should be one of ok, n/a"),
                ({**made_up.small(), "backends": [{"name": "a", "colour": '"><b>'}]},
                 "colour should be six hexadecimal digits"),
                (twice, "repeats pingpong/bare on asm_x64")):
            with self.subTest(message), self.assertRaisesRegex(BadInput, "is damaged.*" + message):
                loaded(content)

    def test_both_scripts_refuse_a_missing_damaged_or_newer_file(self):
        good = stored(made_up.small())
        for folder, message in ((good / "no\nwhere", "no where: cannot be read: No such file"),
                                (stored(b"{"), "results.json: is damaged"),
                                (stored({"format": 2, "cells": 0}), "newer format 2")):
            self.refuses(script("draw", folder), 2, message)
            self.refuses(script("compare", good, folder), 2, message)
            self.refuses(script("compare", folder, good), 2, message)

    def test_both_scripts_refuse_missing_arguments(self):
        self.refuses(script("draw"), 2, "draw.py RUN")
        self.refuses(script("compare", "", ""), 2, "OLD and NEW")

    def test_a_folder_a_file_and_a_bom_are_all_the_same(self):
        folder = stored(made_up.small())
        self.assertEqual(load(folder), load(folder / "results.json"))
        self.assertEqual(load(folder), loaded(json.dumps(made_up.small()).encode("utf-8-sig")))

    def test_the_required_fields_are_enough(self):
        run = loaded(made_up.minimal())
        self.assertEqual(list(run.strategies), ["asm_x64", "pthread", "callback"])
        self.assertEqual(run.workloads["ring/100"].family, "ring")
        self.assertEqual(list(run.probes), list(made_up.PROBES))

    def test_unprintable_text_is_replaced(self):
        content = json.dumps(with_cell(reason="a\nb\x1b[0m\ud800@")).encode().replace(b"@", b"\xe9")
        self.assertEqual(loaded(content).cells["pingpong/bare", "pthread"].reason,
                         "a b\ufffd[0m\ufffd\ufffd")

    def test_junk_is_refused_or_compared(self):
        sound, runs = loaded(made_up.small()), list(mutants(600))
        self.assertTrue(50 < len(runs) < 550)
        for run in runs:
            self.assertIn("Times", list(differences.describe(sound, run)))
            self.assertIn("Times", list(differences.describe(run, sound)))

    @needs_matplotlib
    def test_junk_is_refused_or_drawn(self):
        import plots
        runs = list(mutants(100))
        self.assertGreater(len(runs), 10)
        for run in runs:
            self.assertIn("<svg", page.render(run, plots.draw(run)))
