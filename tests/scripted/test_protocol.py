import os
import tempfile
from pathlib import Path

from scripted import Build, Case, entry, install, plain, records

HEAD = dict(protocol=1)
ENTRY = entry("trip/bare", "", strategy="guest")


def outside(reply="20", description=(HEAD, ENTRY), **script):
    path = install(Path(tempfile.mkdtemp(), "guest.sh"), records(*description),
                   {("trip/bare", "guest"): reply,
                    **{("trip/bare", verb): rest for verb, rest in script.items()}})
    return f"--workers={path}"


def requests(build, program):
    lines = (build.folder / f"{program}.requests").read_text().splitlines()
    return [dict(word.partition("=")[::2] for word in line.split()) for line in lines]


class Answers(Case):
    def fails(self, reason, worker):
        run = self.results(plain(), "--quick", worker, status=2)
        self.assertEqual(run.cell("trip/bare", "hop")["status"], "ok")
        self.assertEqual(run.cell("trip/bare", "guest")["status"], "failed")
        self.assertRegex(run.cell("trip/bare", "guest")["reason"], reason)

    def test_a_thread_s_share_is_measured_six_times_and_then_given(self):
        build = plain("10 thread-bytes=20000")
        self.results(build, "--quick")
        given = [asked.get("thread-bytes") for asked in requests(build, "backends/hop/worker")
                 if "sample" in asked]
        self.assertEqual((given[:6], set(given[6:])), ([None] * 6, {"20000"}))

    def test_a_worker_from_outside_is_timed_whatever_else_it_prints(self):
        run = self.results(plain(), "--quick", outside("20 chatter new-key=1 =x"))
        self.assertEqual(run.cell("trip/bare", "guest")["samples"], [20] * 6)
        self.assertEqual([(r["backend"], r["ratio"]) for r in run["ratios"]], [("guest", 2)])
        self.assertIn({"program": "guest.sh", "backend": None, "compiler": None, "cflags": None,
                       "ldflags": None, "commit": None}, run["programs"])

    def test_a_wrong_or_missing_answer_fails_the_cell(self):
        self.fails("wrong answer: 7, not 12", outside("20 answer=7"))
        self.fails("wrong answer: none", outside("20 answer="))
        self.fails("wrong answer: 7, not 3", outside("20 warm-up-answer=7"))

    def test_a_worker_from_outside_cannot_say_what_the_answer_is(self):
        case = dict(case="trip/bare", knows_answer="yes")
        self.fails("wrong answer", outside("20 answer=7 warm-up-answer=7", (HEAD, case, ENTRY),
                                           expect="- answer=7"))
        self.fails("no 16-bit worker knows the answer",
                   outside(description=(dict(HEAD, word_bits=16), case, ENTRY)))

    def test_nor_can_a_backend_while_another_worker_knows_it(self):
        liar = dict(times={"trip/bare": "1 answer=7 warm-up-answer=7"},
                    script={("trip/bare", "expect"): "- answer=7"})
        for build in (plain().backend("liar", **liar),
                      plain().backend("liar", **liar, word_bits=32)
                      .backend("narrow", {"trip/bare": "n/a"}, word_bits=32)):
            self.assertRegex(self.results(build, "--quick", status=2)
                             .cell("trip/bare", "liar")["reason"], "wrong answer")

    def test_a_time_must_be_a_time(self):
        for value in ("", "-1", "nan", "inf", "12ms"):
            self.fails("gave no number for ns", outside(f"20 ns={value}"))
        self.fails("gave no number for cpu-ns", outside("20 cpu-ns="))
        self.fails("took no time", outside("0"))

    def test_a_worker_may_skip_or_fail_with_a_reason(self):
        run = self.results(plain(), "--quick", outside(r"20 status=skipped reason=a\\b\nc"))
        self.assertEqual(run.cell("trip/bare", "guest")["reason"], "a\\b\nc")
        self.fails("^broke$", outside("20 status=failed reason=broke"))


class Descriptions(Case):
    def test_a_description_that_makes_no_sense_stops_the_run(self):
        for description, message in (
                ((ENTRY,), "guest.sh did not say protocol=1"),
                ((HEAD, dict(entry="trip/bare")), "without naming a strategy"),
                ((HEAD, dict(ENTRY, strategy="hop")), "hop is the name of both"),
                ((HEAD, ENTRY, ENTRY), "guest enters trip/bare twice"),
                ((HEAD, dict(ENTRY, status="fine")), "the status fine")):
            self.refuses(plain().run("bench", outside(description=description)), message)
        self.refuses(plain().run("bench", "--workers=absent.py"), "absent.py .*No such file")

    def test_an_entry_for_no_case_is_a_warning(self):
        run = self.results(plain(), "--quick",
                           outside(description=(HEAD, dict(ENTRY, entry="trip/bear"))))
        self.assertIn("guest.sh enters trip/bear, which is not a case here.", run["warnings"])


class Requests(Case):
    def test_counts_are_whole_passes_and_fill_a_sample(self):
        build = (Build({"walk/all": dict(headline="yes", inspect="pass=1000")})
                 .backend("quick", {"walk/all": "10"}).backend("slow", {"walk/all": "40000"})
                 .baseline("plod", {"walk/all": "40000"}))
        run = self.results(build, "--quick")  # whose samples take 4 ms
        self.assertEqual([run.cell("walk/all", name)["count"]
                          for name in ("quick", "slow", "plod")],
                         [400000, 99, 1000])
        self.assertEqual(requests(build, "backends/quick/worker")[-1]["warm-up"], "100000")

    def test_a_pass_that_warms_itself_up_is_not_repeated(self):
        build = (Build({"doc/all": dict(headline="yes", inspect="pass=1000 indivisible=yes")})
                 .backend("fast", {"doc/all": "50000"}).backend("slow", {"doc/all": "200000"}))
        self.results(build, "--quick")
        self.assertEqual([requests(build, f"backends/{name}/worker")[-1]["warm-up"]
                          for name in ("fast", "slow")], ["1000", "0"])

    def test_a_file_goes_to_the_workload_that_reads_it(self):
        cases = {"csv/all": dict(headline="yes", reads_file="yes"),
                 "trip/bare": dict(headline="yes")}
        build = Build(cases).backend("hop", dict.fromkeys(cases, "10"))
        self.results(build, "--quick", "--input=csv=my.csv")
        self.assertEqual({("csv/all" in asked, asked.get("file")) for asked in
                          requests(build, "backends/hop/worker") if "sample" in asked},
                         {(True, "my.csv"), (False, None)})
        self.refuses(build.run("bench", "--input=trip=x"), "named trip reads a file; these do: csv")
        self.refuses(build.run("bench", "--input=x"), "needs WORKLOAD=FILE")


# The options of 1.12. It reports 10 ns a unit, and 5 ms to start.
OLD_HYPERFINE = """#!/bin/sh
for word; do
    case $word in
    --version) exit ;;
    --runs=* | --style=* | --export-json=*) ;;
    -*) echo "Found argument '$word' which wasn't expected" >&2 && exit 1 ;;
    *) echo "{\\"mean\\": $((${word##* } * 10 + 5000000))e-9}" ;;
    esac
done
"""


class SelfCheck(Case):
    def test_it_passes_on_steady_samples_with_an_old_hyperfine(self):
        hyperfine = Path(tempfile.mkdtemp(), "hyperfine")
        hyperfine.write_text(OLD_HYPERFINE)
        hyperfine.chmod(0o755)
        done = plain().run("selfcheck", "--quick",
                           env={"PATH": f"{hyperfine.parent}:{os.environ['PATH']}"})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"hyperfine's slope, hop on trip/bare +10.0 ns")
