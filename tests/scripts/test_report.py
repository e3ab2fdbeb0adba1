import hashlib
import json
import re
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import made_up
from support import (ROOT, RUN_OF_0_1, WITHOUT_PACKAGES, Case, drawn, needs_matplotlib, script,
                     stored)


class Page(HTMLParser):
    def __init__(self, files):
        super().__init__()
        self.source = files["index.html"]
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def plots_in(files):
    return sorted(name[len("plots/"):-len(".svg")] for name in files if name != "index.html")


class WithoutMatplotlib(Case):
    def test_without_matplotlib_it_names_the_package(self):
        self.refuses(script("draw", stored(made_up.small()), flags=WITHOUT_PACKAGES), 3,
                     "python3-matplotlib")


@needs_matplotlib
class Report(Case):
    def report(self, run, **options):
        done = script("draw", stored(run), **options)
        self.succeeds(done)
        return drawn(done)

    def test_a_full_run_gets_every_plot_on_a_page_that_loads_nothing(self):
        files = self.report(made_up.full())
        self.assertEqual(plots_in(files), [
            "ladder", "live-ring", "live-ring-shuffled", "safety", "sweep",
            *sorted(f"workload-{family}" for family in made_up.CASES)])
        page = Page(files)
        self.assertEqual(page.tags.count("svg"), len(plots_in(files)))
        self.assertFalse({"script", "link", "img", "image", "iframe", "object"} & set(page.tags))
        self.assertNotIn("@import", page.source)
        ids = page.values("id")
        self.assertEqual(len(ids), len(set(ids)))
        targets = page.values("href", "src") + re.findall(r"url\((.*?)\)", page.source)
        self.assertGreater(len(targets), 100)
        self.assertLessEqual(set(targets), {"#" + name for name in ids})

    def test_the_page_leads_with_the_answer(self):
        source = Page(self.report(made_up.small())).source
        order = ["The first sentence.", "Title of summary", "Title of advice", "A warning.",
                 "Title of more", "Something left out.", "<svg", "Title of times",
                 "Title of matrix", "Times in ring", "Title of ring", "glibc 2.36"]
        self.assertEqual(sorted(order, key=source.index), order)

    def test_partial_runs_get_the_plots_that_they_can(self):
        untimed = made_up.full({"asm_arm64": None}, {"pingpong": {"bare": 0}, "ring": {"100": 1}})
        for run, expected in (
                ({**made_up.full(), "mode": "quick"}, ["ladder"]),
                (made_up.safety_only(), ["safety"]),
                (made_up.minimal(), ["safety", "workload-pingpong", "workload-ring"]),
                ({**untimed, "sweep": None, "safety": []},
                 ["ladder", "workload-pingpong", "workload-ring"]),
                ({**made_up.minimal(), "cells": [], "safety": []}, [])):
            self.assertEqual(plots_in(self.report(run)), expected)

    def test_users_text_stays_text(self):
        files = self.report(made_up.awkward(made_up.small()))
        page = Page(files)
        self.assertNotIn("script", page.tags)
        for text in ("The first sentence.", "Title of summary", "Note on times", "A warning.",
                     "gcc 12", "asm_x64"):
            self.assertIn(made_up.AWKWARD + text, page.texts)
        plots = {name: " ".join(ElementTree.fromstring(text).itertext())
                 for name, text in files.items() if name.endswith(".svg")}
        self.assertIn(made_up.AWKWARD + "made-up ring",
                      " ".join(plots["plots/workload-ring.svg"].split()))

    def test_a_cell_is_styled_by_the_tables_fields_and_not_by_its_text(self):
        run = made_up.small()
        run["tables"] = [{**made_up.table("t", "summary"),
                          "rows": [["pthread", "x", "asm_x64"], ["pthread", "pass", "anything"]]}]
        source = Page(self.report(run)).source
        for cell in ('<td class="number">x</td>', '<td class="text">asm_x64</td>',
                     '<td class="number">pass</td>',
                     '<td class="text" data-verdict="fail">anything</td>', '</i>pthread</th>'):
            self.assertIn(cell, source)

    def test_a_series_name_cannot_choose_another_file(self):
        run = made_up.small()
        for case in run["workloads"]:
            case["series"] = case["series"] and "../up"
        self.assertRegex(" ".join(plots_in(self.report(run))), r"\blive-\w{6} ")

    def test_a_family_name_cannot_choose_another_file(self):
        families = ("../up", "ladder", "é" * 200, "é" * 201)
        run = made_up.full({"duff": 2}, {family: {"bare": 0} for family in families})
        files = self.report({**run, "sweep": None, "safety": []})
        self.assertEqual([name[:9] for name in plots_in(files)], ["workload-"] * len(families))

    def test_the_same_input_gives_the_same_bytes_whatever_the_users_settings(self):
        settings = stored(b"")
        (settings / "matplotlibrc").write_text("font.size: 30\ntext.usetex: True\n")
        first = self.report(made_up.small(), env={"PYTHONHASHSEED": "1"})
        second = self.report(made_up.small(), env={"PYTHONHASHSEED": "2", "LC_ALL": "C"},
                             cwd=settings)
        self.assertEqual(first, second)

    def test_the_scripts_run_from_a_copy_and_leave_no_cache(self):
        copy = stored(made_up.safety_only())
        for source in (ROOT / "scripts").glob("*.py"):
            shutil.copy(source, copy)
        self.succeeds(script("draw", copy, folder=copy))
        self.succeeds(script("compare", copy, copy, folder=copy))
        self.assertFalse((copy / "__pycache__").exists())

    def test_a_run_of_release_0_1_opens_whole(self):
        content = (RUN_OF_0_1 / "results.json").read_bytes()
        files, run = self.report(content), json.loads(content)
        self.assertEqual(hashlib.sha256(content).hexdigest()[:16], "0ccb5f972c6d7af4")
        self.assertEqual(plots_in(files),
                         sorted(path.stem for path in (RUN_OF_0_1 / "plots").iterdir()))
        expected = {*run["headline"], *run["warnings"], *run["left_out"]}
        for table in run["tables"]:
            expected.update([table["title"]], table["columns"], table["notes"], *table["rows"])
        self.assertEqual(expected - {""} - set(Page(files).texts), set())
        # It lacks the fields that say how to show a table, and is shown as it was then.
        then = Page({"index.html": (RUN_OF_0_1 / "index.html").read_text(encoding="utf-8")})
        self.assertEqual(Page(files).values("data-verdict"), then.values("data-verdict"))
        self.assertEqual(re.findall("<h3>.*?</h3>", Page(files).source),
                         re.findall("<h3>.*?</h3>", then.source))
