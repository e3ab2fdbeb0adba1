import tempfile
from pathlib import Path

from scripted import THREAD, Build, Case
from support import needs_matplotlib

CASES = {"trip/bare": dict(headline="yes", serves="a switch", unit="trip"), "walk/deep": {}}
PROBES = [dict(probe="latch", checks="hazard", symptom="latches leak")]


def field():
    return (Build(CASES, PROBES)
            .backend("hop", dict.fromkeys(CASES, "10"), verdicts={"latch": "fail"}, native="yes")
            .backend("posix", dict.fromkeys(CASES, "900"), THREAD))


def with_a_fuller_trip(more_backends=0):
    cases = {**CASES, "trip/full": dict(like_for_like="A bare trip leaves things out."),
             "tree/balanced": dict(headline="yes"), "xml/pull": dict(headline="yes")}
    times = dict.fromkeys(cases, "10")
    build = (Build(cases, PROBES)
             .backend("hop", {**times, "trip/full": "60"}, verdicts={"latch": "fail"}, native="yes")
             .backend("posix", dict.fromkeys(cases, "900"), THREAD)
             .baseline("direct", dict.fromkeys(cases, "1"), role="call")
             .baseline("rival", dict.fromkeys(cases, "40"), role="coroutines"))
    for number in range(more_backends):
        build.backend(f"more{number}", dict.fromkeys(cases, "n/a"))
    return build


class Screen(Case):
    def printed(self, build, *flags, status=0):
        done = build.run("bench", *flags)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def in_order(self, text, *wanted):
        self.assertEqual(sorted(wanted, key=text.index), list(wanted))

    def test_it_has_the_answer_and_where_the_rest_is(self):
        text = self.printed(field())
        self.in_order(text, "What each strategy costs", "latches leak", "Which to pick", "90.0:1",
                      "Written to", "--print-all")
        self.assertNotIn("walk, in ns", text)

    def test_a_flag_prints_the_rest_before_the_answer(self):
        self.in_order(self.printed(field(), "--print-all"), "walk, in ns", "Safety: hazards",
                      "about hop", "What each strategy costs", "Which to pick")

    def test_a_named_workload_gets_its_table(self):
        self.assertIn("walk, in ns", self.printed(field(), "--quick", "--workloads=walk"))

    def test_a_threads_memory_is_said_though_the_run_measured_none(self):
        build = field().backend("lent", dict.fromkeys(CASES, "30"), "stack migrates")
        self.assertRegex(" ".join(self.printed(build).split()),
                         r"- lent: [^.]*; each takes a thread's memory;")

    def test_no_crowd_of_backends_or_warnings_makes_it_longer_than_80_lines(self):
        build = field()
        for number in range(45):
            build.backend(f"broken{number}", {}, error="a mistake " * 12)
            build.backend(f"absent{number}", {}, unavailable="it needs a package")
        text = self.printed(build, "--workloads=trip,walk", status=2)
        self.assertLessEqual(len(text.splitlines()), 80)
        self.in_order(text, "\nhop ", "latches leak", "Which to pick", "90.0:1", "Warning: ",
                      "Written to")
        self.assertRegex(text, r"Warning: \d+ more in results.md")

    LIKE_FOR_LIKE = ("A bare trip leaves things out. Like for like, on trip/full, hop takes "
                     "60.0 ns: 1.50 times rival's 40.0 ns.")

    def test_the_like_for_like_case_stands_beside_its_headline_even_in_a_quick_run(self):
        run = self.results(with_a_fuller_trip(), "--quick")
        first = run.table("summary")
        self.assertEqual(first["columns"][:5],
                         ["strategy", "trip/bare", "ratio", "full", "tree/balanced"])
        self.assertIn(["hop", "10.0", "1x", "60.0"], [row[:4] for row in first["rows"]])
        self.assertEqual(run["headline"][0], self.LIKE_FOR_LIKE)

    def test_a_full_screen_keeps_it_and_the_threads_ratio(self):
        text = self.printed(with_a_fuller_trip(60))
        self.assertLessEqual(len(text.splitlines()), 80)
        self.in_order(" ".join(text.split()), " hop 10.0", self.LIKE_FOR_LIKE, "latches leak",
                      "Which to pick", "90.0:1")
        self.assertEqual(text.count("Like for like"), 1)

    def test_variants_give_way_before_a_pick_loses_its_limits(self):
        build = field()
        for number in range(70):
            build.backend(f"hop-{number}", dict.fromkeys(CASES, "n/a"), variant=number + 1)
        text = self.printed(build, "--quick")
        self.assertNotRegex(text, r"\nhop-\d+ +n/a")
        self.in_order(text, "\nposix ", "70 more in results.md", "Which to pick", "  - hop: ")

    def test_picks_go_with_their_limits_before_any_hazard_does(self):
        cases = {f"job/{n}": dict(serves=f"need{n}.", headline="yes" * (n == 0)) for n in range(26)}
        probes = [dict(probe=f"p{n}", checks="hazard", symptom=f"symptom{n}.") for n in range(22)]
        build = Build(cases, probes).backend("hop", dict.fromkeys(cases, "10"), native="yes",
                                             verdicts={p["probe"]: "fail" for p in probes[1:]})
        for n, case in enumerate(cases):
            build.baseline(f"way{n}", {case: "1"}, limits=f"limit{n}. " + "and so on " * 8)
        text = self.printed(build)
        self.assertLessEqual(len(text.splitlines()), 80)
        self.assertEqual(text.count("symptom"), 21)
        shown = [n for n in range(26) if f"need{n}." in text]
        self.assertEqual(shown, [n for n in range(26) if f"limit{n}." in text])
        self.assertIn(len(shown), range(3, 26))

    def test_long_cells_are_folded_and_lose_no_word(self):
        symptom = " ".join(f"word{number}" for number in range(40))
        build = Build(CASES, [dict(PROBES[0], symptom=symptom)]).backend(
            "hop", dict.fromkeys(CASES, "10"), verdicts={"latch": "fail"})
        text = self.printed(build)
        self.assertLessEqual(max(map(len, text.splitlines())), 120)
        self.assertEqual([word for word in text.split() if word.startswith("word")],
                         symptom.split())

    @needs_matplotlib
    def test_the_page_opens_with_the_decision_and_introduces_the_paper(self):
        out = Path(tempfile.mkdtemp())
        self.assertEqual(field().run("bench", f"--out={out}", draws=True).returncode, 0)
        page = (out / "index.html").read_text(encoding="utf-8").partition("<main>")[2]
        self.in_order(page, "For a switch: hop at 10.0 ns.", "hop (about hop): ",
                      "The time of threads", "<table", "latches leak", "<svg")
        self.assertEqual(page.index("2003"), page.index("2003 paper on markup processing"))
