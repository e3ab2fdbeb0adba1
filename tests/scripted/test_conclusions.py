import functools

from quantities import figure, size
from scripted import THREAD, Build, Case, plain

CASES = {
    "trip/bare": dict(headline="yes", unit="trip", serves="a switch"),
    "walk/deep": dict(headline="yes", unit="item", serves="a walk", expresses="recurse"),
    "lib/pull": dict(expresses="cross a library"),
    "crowd/10": dict(series="crowd", size=10, memory_unit="task", inspect="memory-for=10"),
    "crowd/1000": dict(series="crowd", size=1000, memory_unit="task", inspect="memory-for=1000"),
    # Its size is not a number of live tasks.
    "file/9999": dict(series="file", size=9999, memory_unit="parse"),
}
PROBES = [dict(probe="keeps", checks="addresses"), dict(probe="hazard", checks="hazard")]


def times(trip, walk, pull, bytes_each):
    return {"trip/bare": trip, "walk/deep": walk, "lib/pull": pull, "file/9999": "9 bytes=1",
            "crowd/10": "9 bytes=1", "crowd/1000": f"9 bytes={bytes_each * 1000}"}


class Field(Case):
    @classmethod
    @functools.lru_cache
    def field(cls):
        return Case().results(
            Build(CASES, PROBES)
            .backend("copy", times("20", "29,31", "50", 200), verdicts={"keeps": "fail"})
            .backend("flat", times("8", "90", "n/a", 50), "same-thread")
            .backend("hop", times("10", "30", "40", 4000), native="yes",
                     verdicts={"hazard": "fail"})
            .backend("narrow", times("1", "1", "skipped", 10), abi="-m32")
            .backend("own-tls", times("26", "60", "70", 9000), "stack migrates")
            .backend("park", times("3000", "3300", "5000", 12345), THREAD)
            .backend("posix", times("4000,5000,6000", "9000", "6000", 12345), THREAD,
                     role="threads")
            .baseline("direct", {"trip/bare": "2", "walk/deep": "3", "lib/pull": "30"}, role="call",
                      limits="cannot yield")
            .baseline("by-hand", {"walk/deep": "2"}))

    def test_the_headline_sets_the_thread_role_against_the_native_backend(self):
        run = self.field()
        self.assertEqual((run["threads"], run["against"]), ("posix", "hop"))
        self.assertEqual(run["headline"], [
            "The time of threads (posix) against that of coroutines (hop) is 500:1 on trip/bare "
            "(95% interval 400 to 600) and 300:1 on walk/deep (300 to 300). In a 2003 paper on "
            "markup processing, Sam Wilmott put threads at up to 12:1."])

    def test_the_first_table_ranks_and_marks_ties(self):
        self.assertEqual([row[:5] for row in self.field().table("summary")["rows"]], [
            ["narrow", "1.00", "0.10x", "1.00", "0.033x"],
            ["direct", "2.00", "0.20x", "3.00", "0.10x"],
            ["flat", "8.00", "0.80x", "90.0", "3.00x"],
            ["hop", "10.0", "1x", "30.0", "1x"],
            ["copy", "20.0", "2.00x", "29.0", "tie"],
            ["own-tls", "26.0", "2.60x", "60.0", "2.00x"],
            ["park", "3,000", "300x", "3,300", "110x"],
            ["posix", "5,000", "500x", "9,000", "300x"]])

    def test_the_advice_ranks_every_strategy_down_to_an_ordinary_backend(self):
        run = self.field()
        self.assertEqual(run.table("advice")["rows"], [
            ["a switch", "narrow 1.00 ns, then direct 2.00 ns, then flat 8.00 ns"],
            ["a walk", "narrow 1.00 ns, then by-hand 2.00 ns, then direct 3.00 ns, "
                       "then copy 29.0 ns or hop 30.0 ns (tie)"],
            ["the least memory", "narrow 10 B, then flat 50 B"],
            ["the least memory, in plain C", "narrow 10 B, then copy 200 B"],
            ["thread-locals of its own", "own-tls 26.0 ns"],
            ["a real thread each", "park 3,000 ns"]])
        self.assertEqual([run["advice"][3][key] for key in ("backend", "why")],
                         ["narrow", "10 B per task on crowd/1000"])
        self.assertEqual(run["decision"][5], "For a real thread each: park at 3,000 ns. "
                                             "That is per trip, on trip/bare.")

    def test_each_pick_has_its_own_limits(self):
        picks = {p["backend"]: p for a in self.field()["advice"] for p in a["picks"]}
        self.assertEqual(picks["direct"]["limits"], "cannot yield")
        self.assertEqual(picks["by-hand"]["limits"], "its limits are not stated")
        self.assertEqual([picks[name]["risks"] for name in ("copy", "hop", "flat", "direct")],
                         ["fails keeps", "fails hazard", "fails no probe that ran",
                          "not probed in this run"])
        self.assertRegex(picks["flat"]["limits"], "^has no stack;")
        self.assertIn("another ABI", picks["narrow"]["limits"])
        # Neither claims to keep addresses, but a probe saw that one of them does.
        self.assertEqual(["addresses" in picks[name]["limits"] for name in ("copy", "hop")],
                         [True, False])
        self.assertIn("direct: cannot yield.", self.field().table("advice")["notes"])

    def test_expressiveness_groups_backends_that_fared_alike(self):
        table = self.field().table("expressiveness")
        self.assertEqual([table["columns"], *table["rows"]], [
            ["it can", "narrow", "direct", "copy +4", "flat"],
            ["yield, and leave the consumer in charge", "yes", "no", "yes", "yes"],
            ["recurse (walk/deep)", "yes", "yes", "yes", "yes"],
            ["cross a library (lib/pull)", "skipped", "yes", "yes", "no"]])
        self.assertIn("Alike: copy, hop, own-tls, park and posix.", table["notes"])

    def test_a_pick_with_thread_locals_of_its_own_is_said_not_to_see_its_resumers(self):
        picks = {p["backend"]: p for a in self.field()["advice"] for p in a["picks"]}
        self.assertEqual({name for name, pick in picks.items()
                          if "does not see its resumer's thread-locals" in pick["limits"]},
                         {"own-tls", "park"})

    def test_a_pick_that_borrows_threads_is_given_with_the_memory_that_was_measured(self):
        notes = [note for note in self.field().table("advice")["notes"] if "memory" in note]
        self.assertEqual(len(notes), 1)
        self.assertRegex(notes[0], r"^own-tls: .*; each takes a thread's memory \(9,000 B\);")

    def test_that_memory_is_from_a_smaller_crowd_if_it_missed_the_largest(self):
        few = {**times("26", "60", "70", 0), "crowd/10": "9 bytes=70000", "crowd/1000": "skipped"}
        run = self.results(Build(CASES, PROBES)
                           .backend("hop", times("10", "30", "40", 4000), native="yes")
                           .backend("own-tls", few, "stack migrates"))
        self.assertIn("a thread's memory (7,000 B)", " ".join(run.table("advice")["notes"]))

    def test_tables_say_in_fields_what_a_page_needs(self):
        run = self.field()
        table = run.table("lib")
        self.assertEqual((table["family"], table["kinds"]),
                         ("lib", ["strategy", "number", "number"]))
        self.assertEqual({table["rows"][place["row"]][0]: (place["column"], place["verdict"])
                          for place in table["verdicts"]},
                         {"flat": (1, "n/a"), "narrow": (1, "skipped")})
        self.assertEqual([table["id"] for table in run["tables"] if table["leading"]],
                         ["summary", "safety-situations", "advice"])
        self.assertEqual([case["workload"] for case in run["workloads"] if case["x_counts"]],
                         ["crowd/10", "crowd/1000"])

    def test_python_writes_figures_as_the_driver_does(self):
        run = self.field()
        for case, strategy, ns, *_ in run.table("cells")["rows"]:
            self.assertEqual(ns, figure(run.cell(case, strategy)["ns"]))
        for row in run.table("crowd")["rows"]:
            self.assertEqual(row[6], size(run.cell("crowd/1000", row[0])["bytes"]))
        ratios = {r["backend"]: r["ratio"] for r in run["ratios"] if r["workload"] == "walk/deep"}
        self.assertEqual(figure(ratios["narrow"]), "0.033")


class Picks(Case):
    def ranking(self, build):
        return self.results(build, "--quick").table("advice")["rows"][0][1]

    def test_our_own_backend_gets_no_head_start(self):
        build = (Build({"trip/bare": dict(headline="yes", serves="a switch")})
                 .backend("hop", {"trip/bare": "102"}, native="yes")
                 .backend("noisy", {"trip/bare": "60,170"})
                 .backend("other", {"trip/bare": "100"}).backend("slow", {"trip/bare": "120"}))
        self.assertEqual(self.ranking(build),
                         "other 100 ns or hop 102 ns (tie) or noisy 115 ns (unclear)")

    def test_a_rival_serves_a_need_that_a_plain_call_cannot(self):
        build = (Build({"trip/fp": dict(headline="yes", serves="a mode", needs="own-fp")})
                 .backend("hop", {"trip/fp": "14"}, native="yes")
                 .baseline("direct", {"trip/fp": "1"}, role="call")
                 .baseline("rival", {"trip/fp": "8"}, limits="no guard", offers="stack"))
        self.assertEqual(self.ranking(build), "rival 8.00 ns, then hop 14.0 ns")
        self.assertIn("rival: no guard; not probed.", self.results(build).table("advice")["notes"])


class Sweep(Case):
    def sweep(self, *flags):
        cases = {"work/0": dict(sweep="yes", headline="yes"), "work/1": dict(sweep="yes"),
                 "work/2": dict(sweep="yes"), "net/echo": dict(mark="yes", unit="request")}
        build = (Build(cases)
                 .backend("hop", dict(zip(cases, ("10", "100", "400", "1000"))))
                 .backend("posix", dict(zip(cases, ("9000", "2400", "2400", "9000"))), THREAD)
                 .baseline("direct", dict(zip(cases, ("1", "100", "400", "900"))), role="call")
                 .baseline("blocking", {"net/echo": "3000"}, role="threads"))
        return self.results(build, "--quick", *flags)

    def test_the_papers_ratio_is_found_between_two_amounts_of_work(self):
        run = self.sweep("--workloads=work,net")
        self.assertAlmostEqual(run["sweep"]["crossing_ns"], 200)  # half-way from 24:1 to 6:1
        self.assertIn("The ratio is 12:1 at about 200 ns of work per item.", run["headline"][1])
        self.assertEqual(run["headline"][2], "On net/echo, where each request takes 900 ns anyway, "
                                             "blocking against hop is 3.00:1 (3.00 to 3.00).")

    def test_a_sweep_that_stays_above_the_papers_ratio_says_so(self):
        run = self.sweep("--workloads=work/0,work/1")
        self.assertIsNone(run["sweep"]["crossing_ns"])
        self.assertIn("from 900:1 to 24.0:1, without falling through 12:1", run["headline"][1])

    def test_the_headline_names_a_baseline_that_stands_in_for_the_threads(self):
        self.assertIn("net/echo (95% interval 3.00 to 3.00, with blocking as the threads)",
                      self.sweep("--workloads=net")["headline"][0])

    def test_threads_are_not_set_against_threads(self):
        self.assertEqual(self.sweep("--against=posix")["headline"], [])


class Closeness(Case):
    def race(self, *flags, **rivals):
        build = plain("100", native="yes")
        for name, rounds in rivals.items():
            build.backend(name, {"trip/bare": rounds})
        run = self.results(build, *flags)
        return run, {row[0]: row[2] for row in run.table("summary")["rows"]}

    def test_only_a_narrow_interval_is_a_tie(self):
        run, shown = self.race("--quick", near="98,103", wide="60,170", far="106,170")
        self.assertEqual(shown, dict(hop="1x", near="tie", wide="unclear", far="1.38x"))
        self.assertEqual({r["backend"]: (r["tie"], r["unclear"]) for r in run["ratios"]},
                         dict(near=(True, False), wide=(False, True), far=(False, False)))
        self.assertIn("unclear: too noisy", run.table("summary")["notes"][0])
        self.assertEqual({len(cell["samples"]) for cell in run["cells"]}, {6})

    def test_an_unclear_ratio_gets_more_rounds_which_may_settle_it(self):
        run, shown = self.race(settles=",".join(["60"] * 4 + ["150"] * 251))
        ours, theirs = (run.cell("trip/bare", name) for name in ("hop", "settles"))
        if len(ours["samples"]) == len(theirs["samples"]) == 15:  # a slow machine takes fewer
            self.assertEqual(shown["settles"], "1.50x")
            self.assertEqual(len(ours["extra_samples"]), len(theirs["extra_samples"]))

    def test_extra_rounds_in_another_spell_of_noise_leave_the_times_alone(self):
        build = plain(",".join(["100"] * 15 + ["50"] * 240), native="yes")
        run = self.results(build.backend("wide", {"trip/bare": "60,170"}))
        self.assertEqual(run.cell("trip/bare", "hop")["ns"], 100)

    def test_far_slower_strategies_leave_early_and_crowds_spare_variants(self):
        cases = {"trip/bare": dict(headline="yes"), "trip/more": {},
                 "crowd/big": dict(warms_up="yes", size=1000)}
        build = (Build(cases).backend("hop", dict.fromkeys(cases, "100"), native="yes")
                 .backend("hop-old", dict.fromkeys(cases, "1000"), variant="old"))
        run = self.results(build)
        self.assertEqual(len(run.cell("trip/more", "hop-old")["samples"]), 6)
        self.assertEqual(run.cell("crowd/big", "hop-old")["status"], "skipped")
        run = self.results(build, "--workloads=crowd")
        self.assertEqual(run.cell("crowd/big", "hop-old")["status"], "ok")

    def test_noise_does_not_lift_a_pick_above_a_cheaper_one(self):
        case = "trip/bare"
        build = (Build({case: dict(headline="yes", serves="a switch")})
                 .baseline("call", {case: "100"}).backend("hop", {case: "120"}, native="yes")
                 .backend("wild", {case: "90,190,190"}))
        (row,) = self.results(build, "--quick").table("advice")["rows"]
        self.assertRegex(row[1], "^call 100 ns, then hop 120 ns or wild")

    def test_picks_are_ranked_round_by_round_and_not_by_their_medians(self):
        case = "trip/bare"
        build = (Build({case: dict(headline="yes", serves="a switch")})
                 .backend("hop", {case: "50,50,100,100,200,200"}, native="yes")
                 .baseline("slower", {case: "60,60,120,60,80,240"}))
        run = self.results(build, "--quick")
        self.assertLess(run.cell(case, "slower")["ns"], run.cell(case, "hop")["ns"])
        self.assertRegex(run.table("advice")["rows"][0][1], "^hop 100 ns or slower 120 ns")

    def test_a_clear_ratio_gets_no_more(self):
        run, _ = self.race(near="98,103", far="200")
        self.assertFalse(any("extra_samples" in cell for cell in run["cells"]))


class Verdicts(Case):
    def test_a_failure_breaks_a_claim_only_where_one_was_made(self):
        failing = {"keeps": "fail", "hazard": "fail"}
        build = (Build({"trip/bare": {}}, PROBES)
                 .backend("honest", {"trip/bare": "5"}, verdicts=failing)
                 .backend("boastful", {"trip/bare": "1"}, "stack addresses", verdicts=failing))
        run = self.results(build, status=2)
        self.assertEqual([(f["probe"], f["backend"]) for f in run["safety"] if f["breaks_claim"]],
                         [("keeps", "boastful")])
        self.assertEqual({f["verdict"] for f in run["safety"]}, {"fail"})
        self.assertEqual(run.cell("trip/bare", "boastful")["status"], "failed")
        self.assertEqual(run.table("safety-matrix")["rows"][1], ["keeps", "fail", "FAIL"])

    def test_any_probe_can_answer_a_question_on_the_2003_crash(self):
        probes = [dict(probe=name, checks="hazard", question=f"{name}?", question_order=order,
                       if_none_fail=f"No {name}.", if_some_fail=f"Some {name}")
                  for name, order in (("a", 2), ("b", 1))]
        build = (Build({}, probes).backend("hop", {}, verdicts={"a": "fail"}).backend("skip", {})
                 .backend("posix", {}, THREAD, verdicts={"b": "fail"}))
        table = self.results(build, command="safety").table("safety-2003")
        self.assertEqual(table["rows"], [["b?", "b", "no", "0 of 2"], ["a?", "a", "yes", "1 of 2"]])
        self.assertEqual(table["notes"][:2], ["No b.", "Some a on hop. Seen on hop: seen."])


class Machine(Case):
    def test_workers_get_the_cpus_that_the_run_records(self):
        build = plain()
        machine = self.results(build, "--quick")["machine"]
        self.assertEqual((build.folder / "backends/hop/worker.cpus").read_text().split(),
                         [machine["pinned_to"], machine["cpus_used"]])
        self.assertRegex(machine["cpu_quota"], r"^(none|[\d.]+)$")
        self.assertIn(machine["huge_pages"], ("always", "madvise", "never", "unknown"))


class Builds(Case):
    def test_programs_that_agree_give_the_run_their_flags(self):
        run = self.results(plain().backend("unused", {}, built={"cflags": "-O0"}), "--quick",
                           "--backends=hop")
        self.assertEqual([run["machine"][key] for key in ("compiler", "cflags", "commit")],
                         ["cc 1", "-O2", "abc"])
        self.assertEqual(run.sentences("warnings"), [])

    def test_programs_that_differ_are_named(self):
        for key in ("compiler", "cflags", "ldflags", "commit"):
            run = self.results(plain().backend("odd", {"trip/bare": "5"}, built={key: "other"}),
                               "--quick")
            (warning,) = run.sentences("warnings")
            self.assertIn('"other" for backends/odd/worker, backends/odd/conformance;', warning)
            self.assertTrue(key == "ldflags" or run["machine"][key].startswith("mixed"))
            programs = {program["program"]: program for program in run["programs"]}
            self.assertEqual([programs[run.cell("trip/bare", name)["program"]][key] == "other"
                              for name in ("hop", "odd")], [False, True])

    def test_sources_that_could_not_be_built_are_named(self):
        build = plain(built={"left_out": "mine.cc"})
        sentence = "On hop: mine.cc, as C++ does not build there (package g++)."
        self.assertIn(sentence, self.results(build, "--quick")["left_out"])
        self.assertIn(sentence, build.run("bench", "--workloads=mine").stderr)
        self.assertIn(sentence, build.run("list").stdout)
