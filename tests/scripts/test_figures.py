import made_up
from support import REFERENCE, ROOT, Case, script, stored

PAGES = ("README.md", "docs/speed.md", "docs/safety.md")


class Figures(Case):
    def rewritten(self, run, text):
        page = stored(b"") / "page.md"
        page.write_text(text, encoding="utf-8")
        self.succeeds(script("reference_figures", run, page))
        return page.read_text(encoding="utf-8")

    def test_the_manual_agrees_with_the_reference_run(self):
        for name in PAGES:
            text = (ROOT / name).read_text(encoding="utf-8")
            self.assertRegex(text, "<!-- (table|ns|safety) ")
            self.assertEqual(self.rewritten(REFERENCE, text), text,
                             f"run: scripts/reference_figures.py results/reference {name}")

    def test_each_kind_of_figure_is_rewritten(self):
        wanted = {"ns pingpong/bare pthread": "4,200", "bytes ring/100 asm_x64": "4,303",
                  "ratio pingpong/bare callback": "0.70", "inverse pingpong/bare callback": "1.43",
                  "quotient ring/10000 asm_x64 ring/100 asm_x64": "3.00", "crossing": "380"}
        self.assertEqual(
            self.rewritten(stored(made_up.small()),
                           "".join(f"is 9,999.9<!-- {what} -->:1\n" for what in wanted)),
            "".join(f"is {text}<!-- {what} -->:1\n" for what, text in wanted.items()))

    def test_a_table_is_replaced(self):
        self.assertEqual(
            self.rewritten(stored(made_up.small()), "<!-- table more -->\n| old |\n\nText.\n"),
            "<!-- table more -->\n| backend | ns | safety |\n|---|--:|---|\n"
            "| asm_x64 | 2.0 | pass |\n| pthread | 4,200 | fail |\n\nText.\n")

    def test_a_column_can_be_left_out(self):
        self.assertEqual(
            self.rewritten(stored(made_up.small()), "<!-- table more without ns -->\n"),
            "<!-- table more without ns -->\n| backend | safety |\n|---|---|\n"
            "| asm_x64 | pass |\n| pthread | fail |\n")

    def test_the_safety_summary_and_its_notes_are_replaced(self):
        mark = "<!-- safety safety-situations -->\n"
        text = self.rewritten(REFERENCE, f"{mark}| old |\n\n- An old note.\n\nText.\n")
        self.assertRegex(text, rf"^{mark}\| if \|.*\n(\|.*\n)+\n(- .*\n)+\nText.\n$")
        self.assertNotRegex(text, r"\| old|An old note")

    def test_a_figure_that_the_run_lacks_is_an_error(self):
        page = stored(b"") / "page.md"
        page.write_text("1<!-- ns tree/balanced asm_x64 -->")
        self.refuses(script("reference_figures", stored(made_up.small()), page), 2,
                     "has nothing for <!-- ns tree/balanced")
