import json

import made_up
from support import RUN_OF_0_1, WITHOUT_PACKAGES, Case, script, stored


class Compare(Case):
    def compare(self, old, new, **options):
        return self.succeeds(script("compare", stored(old), stored(new) / "results.json",
                                    flags=WITHOUT_PACKAGES, **options))

    def test_a_run_does_not_differ_from_itself(self):
        text = self.compare(made_up.small(), made_up.small())
        for expected in ("weaker evidence", "gates nothing", "No difference.", "0 of 9 changed",
                         "9 timed in both: 0 slower, 0 faster, 9 with", "0 of 10 changed"):
            self.assertIn(expected, " ".join(text.split()))
        self.assertNotIn("Only in", text)

    def test_two_models_show_their_waits_and_rates(self):
        text = self.compare(made_up.model(), made_up.model(rate=350000, slowest=7e6))
        self.assertRegex(text, r"asm_x64 +100 +100 +9,000 +9,000 +5,000,000 +7,000,000\n")
        self.assertRegex(text, r"pthread( +behind){6}\n")
        self.assertIn("700,000 turns a second in the old, and 350,000 in the new", text)
        self.assertNotIn("Waits", self.compare(made_up.small(), made_up.model()))

    def test_a_lighter_load_is_not_called_faster(self):
        lighter = made_up.model()
        lighter["workloads"][0]["note"] = "fewer tasks"
        lighter["cells"][0].update(ns=1, ci95=[1, 1])
        self.assertRegex(self.compare(made_up.model(), lighter), r"asm_x64 .* another load\n")

    def test_the_set_up_shows_both_sides(self):
        new = made_up.small()
        new["machine"].update(compiler="clang 19", smt="off")
        new["workloads"][0]["note"] = "other.xml"
        text = self.compare(made_up.small(), new)
        self.assertRegex(text, r"compiler +old: gcc 12\n +new: clang 19\n")
        self.assertRegex(text, r"smt +old: \(absent\)\n +new: off\n")
        self.assertRegex(text, r"workload pingpong/bare +old: .*\n +new: other.xml\n")
        self.assertIn("Warnings of the new run\n  A warning.", text)
        self.assertIn("The same: cpu, kernel, libc, cflags.", text)

    def test_only_intervals_that_are_apart_make_a_difference(self):
        new = made_up.small()
        for cell, factor in zip(new["cells"], (2, 0.5, 1.05)):
            cell.update(made_up.estimate("ns", cell["ns"] * factor))
        new["ratios"][0].update(made_up.estimate("ratio", 525))
        text = self.compare(made_up.small(), new)
        self.assertRegex(text, r"bare +asm_x64 +2.00 ns +4.00 ns +2.00x +slower\n")
        self.assertRegex(text, r"bare +pthread +4,200 ns +2,100 ns +0.50x +2,100x +525x +faster\n")
        self.assertRegex(text, r"bare +callback +1.40 ns +1.47 ns +1.05x +0.70x +0.70x\n")
        self.assertIn("1 slower, 1 faster, 7 with", text)

    def test_different_units_and_references_are_not_compared(self):
        new = made_up.small()
        new["cells"][1]["unit"] = "batch"
        new["ratios"][0]["against"] = "boost"
        self.assertRegex(self.compare(made_up.small(), new),
                         r"bare +pthread +4,200 ns +4,200 ns +per item, then per batch\n")

    def test_memory_statuses_and_verdicts_that_changed_are_shown(self):
        old, new = made_up.small(), made_up.small()
        old["cells"][3]["bytes"], new["cells"][3]["bytes"] = 100, 300
        new["cells"][0].update(status="failed", reason="crashed")
        old["safety"][0]["verdict"] = "pass"
        new["safety"][0].update(verdict="fail", detail="stale")
        text = self.compare(old, new)
        self.assertRegex(text, r"ring/100 +asm_x64 +100 B +300 B +3.00x\n")
        self.assertRegex(text, r"bare +asm_x64 +ok +failed +crashed\n +1 of 9 changed")
        self.assertRegex(text, r"tls-identity +asm_x64 +pass +fail +stale\n +1 of 10 changed")

    def test_what_is_on_one_side_only_is_listed(self):
        old = made_up.small()
        del old["cells"][0]
        new = made_up.full({"asm_x64": 2, "boost": 9}, {"pingpong": {"bare": 0}, "io": {"echo": 1},
                                                        "ring": {"100": 1}})
        only_old, only_new = self.compare(old, new).split("Only in the ")[1:]
        self.assertIn("workloads: ring/10000\n", only_old)
        self.assertIn("workloads of the backends: pthread, callback\n", only_old)
        self.assertIn("workloads: io/echo\n", only_new)
        self.assertIn("probes of the backends: boost\n", only_new)
        self.assertIn("single cells: pingpong/bare on asm_x64\n", only_new)

    def test_a_minimal_run_and_one_without_cells_can_be_compared(self):
        text = self.compare(made_up.minimal(), made_up.safety_only())
        self.assertIn("No cell was timed in both runs.", text)
        self.assertIn("0 of 10 changed", text)

    def test_awkward_text_is_printed_in_any_locale(self):
        text = self.compare(made_up.small(), made_up.awkward(made_up.small()),
                            env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
        self.assertIn("new: " + made_up.AWKWARD + "gcc 12", text)

    def test_a_run_of_release_0_1_opens_whole(self):
        run = json.loads((RUN_OF_0_1 / "results.json").read_bytes())
        text = self.succeeds(script("compare", RUN_OF_0_1, RUN_OF_0_1))
        self.assertIn(f" {sum(cell['status'] == 'ok' for cell in run['cells'])} timed in", text)
        self.assertIn(f"0 of {len(run['cells'])} changed", text)
        self.assertIn(f"0 of {len(run['safety'])} changed", text)
