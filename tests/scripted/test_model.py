"""What `corobench model` concludes from made-up samples. Times are per turn."""
import csv
import json
import os
import tempfile
import unittest
from pathlib import Path

from scripted import THREAD, Build, Case

LOAD = "model/load"
MOVER = "stack same-thread threads migrates"
MIB = 1 << 20
PROBES = [
    dict(probe="latch", checks="hazard", situation="staying", symptom="latches leak"),
    dict(probe="place", checks="hazard", situation="staying", symptom="pointers dangle"),
    dict(probe="stale", checks="hazard", situation="moving", symptom="data goes stale"),
    dict(probe="mask", checks="hazard", situation="staying", trait="its own mask"),
    dict(probe="split", checks="hazard", situation="hosting", symptom="a child hangs"),
]


def sample(times, p99=9000, mib=100, late=0, more=""):
    return {LOAD: f"{times} p50-ns=500 p99-ns={p99} p999-ns={2 * p99} last-due-ns=1000 "
                  f"last-started-ns={1000 + late} bytes={mib * MIB} {more}"}


def server(now=None, inspect="memory-for=10000 steps=7", **usual):
    """`old`, at 1,000 ns a turn, is what the user has."""
    return (Build({LOAD: dict(memory_unit="task", warms_up="yes", inspect=inspect)}, PROBES)
            .backend("old", now or sample(1000), MOVER, role="usual", **usual))


class Model(Case):
    def model(self, build, *flags, status=0, probes=False):
        return self.results(build, "--threads=1", *([] if probes else ["--quick"]), *flags,
                            command="model", status=status)

    def picks(self, build, *flags):
        return self.model(build, *flags)["model"]["picks"]

    def refuses_in_a_line(self, build, pattern, *flags):
        done = build.run("model", *flags)
        self.refuses(done, pattern)
        self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1), done.stderr)


class Verdict(Model):
    def test_a_clear_gain_is_a_move(self):
        run = self.model(server().backend("hop", sample(800, p99=4500, mib=90), MOVER))
        self.assertEqual((run["model"]["verdict"], run["model"]["picks"]), ("move", ["hop"]))
        self.assertEqual(run["headline"][:2], [
            "Verdict: move from old to hop, for 25% more turns a second.",
            "Coroutines with stacks, in turns a second: hop +25%. It has a p99 wait of 4,500 ns "
            "(now 9,000), and takes 90 MiB (now 100 MiB)."])
        self.assertEqual(run.table("model")["rows"], [
            ["hop", "1,250,000", "+25%", "0.00", "9,437 B", "500", "4,500", "9,000"],
            ["old", "1,000,000", "now", "0.00", "10,500 B", "500", "9,000", "18,000"]])

    def test_a_small_gain_is_not_unless_the_user_says_so(self):
        build = server().backend("hop", sample(930), MOVER)
        run = self.model(build)
        self.assertEqual(run["model"]["verdict"], "stay")
        self.assertRegex(run["headline"][0],
                         "^Verdict: stay with old. No move clearly gains over 10%")
        self.assertIn("hop +8%", run["headline"][1])
        self.assertEqual(self.picks(build, "--threshold=5"), ["hop"])

    def test_an_unclear_gain_is_not(self):
        run = self.model(server().backend("hop", sample("700,700,1100"), MOVER))
        self.assertRegex(run["headline"][0],
                         "^Verdict: stay .* with hop may be more, but that is unclear")

    def test_rivals_that_are_level_are_named_with_the_native_backend(self):
        build = (server().backend("hop", sample(800), MOVER, native="yes")
                 .backend("lag", sample(880), MOVER)
                 .baseline("raw", sample(820), offers=MOVER, role="coroutines"))
        self.assertEqual(self.model(build)["headline"][0],
                         "Verdict: move from old to hop or raw, for 22% to 25% more turns a "
                         "second. Those are too close to rank, so choose by the hazards.")

    def test_a_rewrite_is_advised_only_where_nothing_else_gains(self):
        build = server().baseline("flat", sample(500), offers="threads", role="coroutines")
        run = self.model(build)
        self.assertRegex(run["headline"][0], "to flat, for 100% more .* means rewriting")
        self.assertIn("flat must keep the same live bytes on the heap",
                      " ".join(run.table("model")["notes"]))
        run = self.model(build.backend("hop", sample(800), MOVER))
        self.assertEqual(run["model"]["picks"], ["hop"])
        self.assertIn("without stacks, in turns a second: flat +100%", run["headline"][2])

    def test_nor_for_little_more_than_an_easy_move_gives(self):
        build = (server().baseline("flat", sample(860), offers="threads", role="coroutines")
                 .backend("hop", sample(920), MOVER))
        self.assertRegex(self.model(build)["headline"][0],
                         "^Verdict: stay with old. The gain with flat needs a rewrite")

    def test_every_change_of_kind_has_its_price_said(self):
        build = (server().baseline("each", sample(4000), offers=THREAD, role="threads")
                 .baseline("flat", sample(2000), offers="threads", role="coroutines"))
        self.assertRegex(self.model(build, "--against=each")["headline"][0],
                         "to old, .* needs a scheduler, and no task may make a call that blocks")
        self.assertRegex(self.model(build, "--against=flat")["headline"][0],
                         "to old, .* means rewriting")

    def test_the_ceiling_variants_and_other_abis_are_never_advised(self):
        run = self.model(server().baseline("pool", sample(500), role="call")
                         .backend("hop-old", sample(500), MOVER, variant="old")
                         .backend("narrow", sample(500), MOVER, abi="-m32"))
        self.assertEqual(run["model"]["verdict"], "stay")
        self.assertRegex(run["headline"][1], r"^The ceiling.* pool \+100%")
        self.assertEqual(len(run.table("model")["rows"]), 4)

    def test_much_less_memory_is_a_reason_unless_it_costs_speed(self):
        def picks(times, now, then):
            build = server(sample(1000, mib=now))
            return self.picks(build.backend("lean", sample(times, mib=then)))
        self.assertEqual(picks(1050, 1000, 100), ["lean"])
        self.assertEqual(picks(1300, 1000, 100), [])
        self.assertEqual(picks(1000, 1000, 700), [])
        self.assertEqual(picks(1000, 10, 1), [])

    def test_a_far_longer_tail_outweighs_a_gain(self):
        run = self.model(server().backend("hop", sample(700, p99=90000), MOVER))
        self.assertEqual(run["headline"][0],
                         "Verdict: stay with old. The gain with hop comes with far longer waits.")

    def test_the_verdict_comes_last_on_the_screen(self):
        done = server().run("model", "--quick", "--threads=1")
        self.assertLess(done.stdout.index("p99.9 wait"), done.stdout.index("Verdict: stay"))
        self.assertNotRegex(done.stdout.partition("Verdict")[2], "Warning|safety probes")


class Rate(Model):
    def test_all_get_one_schedule_at_a_share_of_what_the_current_one_sustains(self):
        build = server().backend("hop", sample(100), MOVER)
        for flags, rate in (([], 700000), (["--load=35%"], 350000), (["--against=hop"], 7000000)):
            self.assertEqual(self.model(build, *flags)["model"]["rate"], rate)
            asked = [[word for word in (build.folder / f"backends/{name}/worker.requests")
                      .read_text().splitlines()[-1].split() if not word.startswith("seed=")]
                     for name in ("old", "hop")]
            self.assertEqual(asked[0], asked[1])
            self.assertLessEqual({f"rate={rate}", "steps=7"}, set(asked[0]))

    def test_one_that_cannot_keep_up_gets_no_figure_for_its_waits(self):
        run = self.model(server().backend("slow", sample(1500))
                         .backend("late", sample(500, late=200)))
        self.assertEqual({cell["backend"]: cell["keeps_up"] for cell in run["cells"]},
                         dict(old=True, slow=False, late=False))
        self.assertEqual([row[5:] for row in run.table("model")["rows"] if row[0] != "old"],
                         2 * [3 * ["behind"]])
        self.assertEqual(run["model"]["verdict"], "stay")

    def test_a_change_of_speed_after_the_rate_was_fixed_is_a_warning(self):
        run = self.model(server(sample(",".join(3 * ["1000"] + 6 * ["500"]))))
        self.assertIn("at 35% of what old then sustained, not 70%", " ".join(run["warnings"]))

    def test_a_tail_that_varies_widely_is_not_shown_as_steady(self):
        build = server().backend("hop", sample(900))
        self.assertNotIn("varied", " ".join(self.model(build).table("model")["notes"]))
        # Each layout is a copy of the worker, so one of them can answer otherwise.
        with open(build.folder / "backends/hop/worker.layouts/1", "a") as layout:
            layout.write("echo p99-ns=90000\n")
        self.assertIn("For 1 of 2 strategies the p99 wait varied",
                      " ".join(self.model(build).table("model")["notes"]))

    def test_a_wrong_answer_or_a_missing_wait_fails_the_cell(self):
        run = self.model(server().backend("liar", sample(10, more="answer=1"))
                         .backend("mute", {LOAD: "10"}), status=2)
        self.assertIn("wrong answer", run.cell(LOAD, "liar")["reason"])
        self.assertIn("no number for p50-ns", run.cell(LOAD, "mute")["reason"])
        self.assertEqual(run["model"]["verdict"], "stay")


class Entrants(Model):
    @staticmethod
    def field(threads=sample(1200)):
        return (server().backend("fixed", sample(900), "stack threads")
                .backend("lone", sample(900), "stack")
                .backend("posix", sample(10), THREAD, role="threads")
                .baseline("each", threads, offers=THREAD, role="threads"))

    def test_each_that_cannot_carry_the_load_has_its_reason(self):
        run = self.model(self.field(), "--migrate")
        self.assertEqual({cell["backend"]: cell.get("reason") for cell in run["cells"]}, {
            "old": None, "each": None,
            "fixed": "cannot move a coroutine between threads",
            "lone": "cannot move a coroutine between threads",
            "posix": "its threads take turns in lock step, as no server's do; see each"})
        self.assertEqual(self.model(self.field()).cell(LOAD, "lone")["status"], "ok")

    @unittest.skipUnless(len(os.sched_getaffinity(0)) > 1, "needs two CPUs (on this machine)")
    def test_two_threads_need_the_capability(self):
        run = self.model(self.field(), "--threads=2")
        self.assertEqual(run.cell(LOAD, "lone")["reason"], "works on one thread only")
        self.assertEqual(run.cell(LOAD, "fixed")["status"], "ok")

    def test_a_user_of_threads_is_compared_with_threads_that_the_kernel_schedules(self):
        for name in ("posix", "each"):
            self.assertEqual(self.model(self.field(), f"--against={name}")["against"], "each")

    def test_without_the_usual_one_the_first_named_is_current(self):
        self.assertEqual(self.model(self.field(), "--backends=lone,fixed")["against"], "lone")
        run = self.model(Build({LOAD: {}}).backend("hop", sample(9)).baseline("raw", sample(9)))
        self.assertIn("hop is taken to be what you use now; --against names another.",
                      run.table("model")["notes"])

    def test_the_verdict_names_the_limit_that_keeps_threads_out(self):
        build = self.field(sample(1, more="status=skipped reason=pid_max"))
        self.assertIn("A thread for each task: no figures. each, skipped: pid_max.",
                      self.model(build)["headline"])
        self.refuses_in_a_line(build, "each cannot carry this load .*pid_max", "--against=each")

    def test_what_the_user_has_now_must_be_able_to_carry_it(self):
        self.refuses_in_a_line(self.field(), "fixed cannot carry .* cannot move", "--migrate",
                               "--against=fixed")
        self.refuses_in_a_line(self.field(), "no strategy is named olt; .* old .* each",
                               "--against=olt")
        self.refuses_in_a_line(server(inspect="status=skipped reason=lacks"), "that load: it lacks")


class Hazards(Model):
    SWITCHED = {"latch": "fail", "stale": "fail", "split": "fail", "mask": "shared"}

    def hazards(self, *flags):
        build = (server(verdicts={**self.SWITCHED, "mask": "private"})
                 .backend("hop", sample(800), MOVER, verdicts={**self.SWITCHED, "place": "fail"})
                 .backend("own", sample(990), MOVER, verdicts={"latch": "skipped"})
                 .backend("posix", sample(10), THREAD)
                 .baseline("each", sample(1200), offers=THREAD, role="threads")
                 .baseline("raw", sample(990), offers=MOVER, limits="no guard"))
        return self.model(build, *flags, probes=True)["headline"][3:-1]

    def test_those_of_tasks_that_stay_come_from_the_probes(self):
        self.assertEqual(self.hazards(), [
            "With each, a task has thread-locals of its own, and does not see its resumer's.",
            "Hazard that you have now: latches leak. Moving to each ends that.",
            "Hazard new with hop: pointers dangle.",
            "What a task has now and would lose: with hop, its own mask.",
            "Not probed, so not known to be any safer: raw (no guard)."])

    def test_a_backend_with_thread_locals_of_its_own_is_said_to_have_them(self):
        build = server().backend("lent", sample(800), "stack threads migrates")
        self.assertIn("With lent, a task has thread-locals of its own, and does not see its "
                      "resumer's.", self.model(build)["headline"])

    def test_migrating_brings_more(self):
        self.assertIn("Hazard that you have now: data goes stale. Moving to own or each ends that.",
                      self.hazards("--migrate"))

    def test_a_run_without_probes_says_so(self):
        self.assertIn("says nothing about hazards", self.model(server())["headline"][-1])


class Numbers(Model):
    def test_suffixes_are_read_in_either_case(self):
        for flags, wanted in (
                ("", [10000, [4096, 16384], 5000]),
                ("--tasks=50k --stack=2k-20k --work=2us", [50000, [2048, 20480], 2000]),
                ("--tasks=0.05M --stack=2KB-20KiB --work=2US", [50000, [2048, 20480], 2000]),
                ("--tasks=1 --stack=1.5M --work=0.25Ms", [1, [1572864, 1572864], 250000]),
                ("--tasks=7 --stack=0-512b --work=0", [7, [0, 512], 0]),
                ("--work=3µs", [10000, [4096, 16384], 3000])):
            load = self.model(server(), *flags.split())["model"]
            self.assertEqual([load["tasks"], load["stack"], load["work_ns"]], wanted, flags)

    def test_a_bad_value_gets_one_line_before_any_program_runs(self):
        build = server()
        for flag, values in dict(tasks="0 -1 1.5 lots 11m 0x10 nan 1\n2", work="2 2m -1us 2s us",
                                 stack="20k-2k 2-4k 2k- -2k 2q 1g 1k-2k-3k inf", threads="0 9999",
                                 load="0 0.7 100 70x").items():
            for value in ["", *values.split(" ")]:
                self.refuses_in_a_line(build, f"--{flag} needs", f"--{flag}={value}")
        self.refuses_in_a_line(build, "--threads needs", "--tasks=1", "--threads=2")
        self.refuses_in_a_line(build, "would take 143 s", "--work=100ms", "--threads=1",
                               "--stack=0")
        self.refuses_in_a_line(build, "takes no --workloads", "--workloads=tree")
        self.refuses(build.run("bench", "--tasks=5"), "--tasks is a flag of `corobench model`")
        self.assertEqual(list(build.folder.rglob("*.requests")), [])
        self.assertFalse((build.folder / "results").exists())


class Files(Model):
    def test_the_waits_are_additions_to_each_format(self):
        out = Path(tempfile.mkdtemp())
        server().backend("lone", sample(1), "stack").run("model", "--quick", "--threads=1",
                                                         "--migrate", f"--out={out}")
        run = json.loads((out / "results.json").read_text())
        wanted = dict(p50_ns=500, p99_ns=9000, p999_ns=18000)
        self.assertEqual(run["format"], 1)
        self.assertLessEqual({**wanted, "ns": 1000, "workload": LOAD}.items(),
                             {key: value for key, value in run["cells"][0].items()
                              if not isinstance(value, list)}.items())
        timed, unfit = csv.DictReader((out / "results.csv").read_text().splitlines())
        self.assertEqual([float(timed[key]) for key in wanted], list(wanted.values()))
        self.assertEqual([timed["keeps_up"], unfit["keeps_up"], unfit["p99_ns"]], ["yes", "", ""])
        (entry,) = json.loads((out / "benchmark.json").read_text())["benchmarks"]
        self.assertEqual(entry["p999_ns"], 18000)

    def test_a_ratio_that_is_not_the_quotient_of_the_medians_is_explained(self):
        def notes(times):
            build = server(sample("1000,2000,4000")).backend("hop", sample(times))
            return " ".join(self.model(build).table("model")["notes"])
        self.assertIn("dividing two medians", notes("500,1600,2000"))
        self.assertNotIn("dividing two medians", notes("500,1000,2000"))
