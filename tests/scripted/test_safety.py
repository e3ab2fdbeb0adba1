from scripted import THREAD, Build, Case

STAYING, MOVING = "coroutines stay on one thread", "they move between threads"
CXX, HOSTING = "the code is C++", "it forks, is profiled, or embeds a runtime"
PROBES = [
    dict(probe="latch", checks="hazard", situation="staying", symptom="latches leak"),
    dict(probe="old-a", checks="hazard", situation="moving", symptom="data goes stale"),
    dict(probe="old-b", checks="hazard", situation="moving", symptom="data goes stale"),
    dict(probe="self", checks="same-thread", situation="staying", trait="its own data"),
    dict(probe="split", checks="forks", situation="hosting", symptom="a child hangs"),
    dict(probe="throw", checks="all", situation="c++", symptom="throws are lost"),
]
SWITCHED = {"latch": "fail", "old-a": "fail", "old-b": "fail"}
STUCK = dict(status="n/a", reason="cannot move")


def field(probes=PROBES):
    return (Build({"trip/bare": dict(headline="yes", serves="a switch")}, probes)
            .backend("hop", {"trip/bare": "1"}, verdicts=SWITCHED, native="yes",
                     declares={"throw": dict(owed_to_layer="the catcher")})
            .backend("posix", {"trip/bare": "9"}, THREAD,
                     verdicts={"split": "fail", "self": "private"})
            .backend("slow", {"trip/bare": "5"}, verdicts={**SWITCHED, "split": "fail"})
            .backend("stuck", {"trip/bare": "3"}, verdicts={"latch": "fail", "throw": "skipped"},
                     declares={"old-a": STUCK, "old-b": STUCK,
                               "throw": dict(owed_to_layer="the catcher")}))


class Situations(Case):
    def summary(self, build, *flags, status=0):
        return self.results(build, *flags, status=status,
                            command="safety").table("safety-situations")

    def test_every_failure_is_listed_under_its_situation(self):
        self.assertEqual(self.summary(field())["rows"], [
            [STAYING, "latches leak", "hop, slow, stuck"],
            [MOVING, "data goes stale", "hop, slow"],
            ["", "untried: cannot move", "stuck"],
            [CXX, "untried: this machine lacks something", "stuck"],
            [HOSTING, "a child hangs", "posix, slow"]])

    def test_one_failure_of_a_backend_hides_no_other(self):
        run = self.results(field())
        self.assertEqual(run.table("safety-summary")["rows"], [
            ["hop", "fails latch", "fails old-a, old-b", "fails none of 1", "fails none of 1"],
            ["posix", "fails none of 2", "fails none of 2", "fails none of 1", "fails split"],
            ["slow", "fails latch", "fails old-a, old-b", "fails none of 1", "fails split"],
            ["stuck", "fails latch", "not probed", "not probed", "fails none of 1"]])
        self.assertIn(f"If {MOVING}: fails old-a, old-b.", run["backends"][0]["safety"])
        self.assertEqual(run["advice"][0]["risks"], "fails latch, old-a, old-b")

    def test_traits_and_what_only_our_layer_earns_are_noted(self):
        run = self.results(field(), command="safety")
        owed, traits = run.table("safety-situations")["notes"]
        self.assertRegex(owed, r"layer adds: the catcher \(hop\)\.$")
        self.assertRegex(traits, r"^Not faults.* its own data \(posix\)\.$")
        self.assertEqual([(f["probe"], f["backend"]) for f in run["safety"] if f["owed_to_layer"]],
                         [("throw", "hop")])

    def test_a_probe_that_names_no_situation_concerns_every_program(self):
        table = self.summary(field([dict(probe="latch", checks="hazard")]))
        self.assertEqual(table["rows"][0], [STAYING, "fails the probe latch", "hop, slow, stuck"])

    def test_a_few_probes_do_not_pass_for_all(self):
        table = self.summary(field(), "--probes=self")
        self.assertIn("from only 1 of the 6 probes", table["title"])
        self.assertEqual([row[1] for row in table["rows"]],
                         ["nothing, in the probes that ran"] + 3 * ["not probed in this run"])
        self.assertNotIn("only", self.summary(field())["title"])

    def test_a_quick_run_says_that_it_knows_nothing_of_safety(self):
        run = self.results(field(), "--quick")
        self.assertIn("says nothing about safety", run["left_out"][0])
        self.assertEqual(run["advice"][0]["risks"], "not probed in this run")

    def test_a_broken_probe_is_not_a_pass(self):
        build = field().backend("odd", {}, verdicts={"throw": "error"})
        self.assertIn(["", "unknown: a probe broke", "odd"],
                      [["", *row[1:]] for row in self.summary(build, status=2)["rows"]])

    def test_an_untried_backend_is_never_among_the_exceptions(self):
        def row(build, symptom, status=0):
            rows = self.summary(build, status=status)["rows"]
            return next(row[2] for row in rows if row[1] == symptom)

        def crowd(**last):
            build = field().backend("last", {}, **last)
            for name in "abc":
                build.backend(name, {}, verdicts=SWITCHED,
                              declares={"throw": dict(owed_to_layer="the catcher")})
            return build

        self.assertEqual(row(crowd(), "latches leak"), "all but posix, last")
        for verdict, status in ("skipped", 0), ("error", 2):
            self.assertEqual(row(crowd(verdicts={"latch": verdict}), "latches leak", status),
                             "all tried, except posix")
        self.assertEqual(row(crowd(verdicts={"old-b": "skipped"}), "data goes stale"),
                         "all tried, except posix")
        owed = self.summary(crowd(declares={"throw": dict(owed_to_layer="the catcher")}))
        self.assertRegex(owed["notes"][0], r"\(all tried, except posix, slow\)")

    def test_refusing_what_a_program_may_do_is_listed(self):
        probes = [dict(probe="split", checks="forks", symptom="no child", stop_is_a_limit="yes"),
                  dict(probe="twice", checks="all", symptom="misuse goes on")]
        refusing = {"split": "refused", "twice": "refused"}
        build = field(probes).backend("picky", {}, verdicts=refusing)
        run = self.results(build, command="safety")
        self.assertEqual(run.table("safety-situations")["rows"][0][1:],
                         ["no child", "posix, slow, picky"])
        self.assertIn(["picky", "refuses split"],
                      [row[:2] for row in run.table("safety-summary")["rows"]])

    def test_exceptions_are_named_where_that_is_shorter(self):
        build = field().backend("more", {}, verdicts=SWITCHED).backend("gone", {}, unavailable="no")
        table = self.summary(build)
        self.assertEqual(table["rows"][0][2], "all but posix")
        self.assertRegex(table["notes"][0], "^Not probed.*: gone")
