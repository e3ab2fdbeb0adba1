import tempfile
from pathlib import Path

from scripted import Case, plain

# Fields separated by tabs, and arguments by position. Its samples take 100 ns a unit.
WORKER_OF_0_1 = r"""#!/bin/sh
case $1 in
describe) printf 'case\ttrip/bare\t10\t3\ttrip\t\t\t0\t\t\tabout\n'
    case $0 in */worker) printf 'cell\ttrip/bare\t\t\tok\t\t1023\n' ;; esac ;;
sample) [ "$#$3" = 6- ] && printf '\nsample\t%s\t100\t100\t0\t-1\n' "$4" ;;
esac
"""


class Gate(Case):
    def changes(self, before, now, *flags, status):
        run = self.results(plain(now), "--quick", f"--base={plain(before).finish()}", *flags,
                           status=status)
        return [" ".join(row).strip() for row in run.table("gate")["rows"]]

    def test_the_same_code_passes_through_noise(self):
        self.assertEqual(self.changes("100,104,97,130,99", "103,98,135,101,96", status=0), ["none"])

    def test_a_slowdown_counts_from_the_threshold(self):
        self.assertEqual(self.changes("100", "109", status=0), ["none"])
        self.assertEqual(self.changes("100", "111", status=1),
                         ["WORSE trip/bare hop 1.11 times as long (1.11 to 1.11)"])
        self.assertEqual(self.changes("100", "111", "--threshold=12", status=0), ["none"])

    def test_a_slowdown_that_noise_hides_at_first_is_confirmed(self):
        noisy_start = ",".join(["90"] + ["130"] * 47)
        self.assertEqual(self.changes("100", noisy_start, status=1),
                         ["WORSE trip/bare hop 1.30 times as long (1.30 to 1.30)"])

    def test_both_builds_do_the_same_count(self):
        builds = plain("100"), plain("150")
        self.results(builds[0], "--quick", f"--base={builds[1].finish()}")
        last = [Path(build.folder, "backends/hop/worker.requests").read_text().splitlines()[-1]
                for build in builds]
        self.assertEqual(*(request.split(" seed=")[0] for request in last))

    def test_a_gain_is_shown_and_passes(self):
        self.assertEqual(self.changes("100", "50", status=0),
                         ["better trip/bare hop 0.50 times as long (0.50 to 0.50)"])

    def test_a_slow_spell_must_last_through_both_confirmations(self):
        for slow_rounds in (6, 6 + 21):
            spell = ",".join(["150"] * slow_rounds + ["100"] * 42)
            self.assertEqual(self.changes("100", spell, status=0), ["none"])

    def test_a_base_with_other_flags_is_said_to_have_them(self):
        base = plain(built={"cflags": "-O0"}).finish()
        run = self.results(plain(), "--quick", f"--base={base}")
        self.assertRegex(" ".join(run["warnings"]), "base build differs .* its CFLAGS.*-O0")
        self.assertIn("-O0", [program["cflags"] for program in run["base_programs"]])

    def test_a_build_of_release_0_1_can_be_the_base(self):
        base = Path(tempfile.mkdtemp())
        (base / "backends/hop").mkdir(parents=True)
        (base / "info").write_text("compiler=cc 1\ncflags=-O2\ncommit=old\n")
        (base / "backends/hop/info").write_text("about=hop\nunavailable=\nemulator=\n")
        for name in ("baselines", "backends/hop/worker", "backends/hop/conformance"):
            (base / name).write_text(WORKER_OF_0_1)
            (base / name).chmod(0o755)
        self.results(plain("105"), "--quick", f"--base={base}")
        run = self.results(plain("150"), "--quick", f"--base={base}", status=1)
        self.assertIn("1.50 times as long", run.table("gate")["rows"][0][3])
        (warning,) = run.sentences("warnings")
        self.assertIn("base build has only one layout", warning)
