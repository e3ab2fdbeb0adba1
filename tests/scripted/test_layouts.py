import shutil
import tempfile
from pathlib import Path

from scripted import LAYOUTS, Case, plain


def without_hyperfine():
    folder = Path(tempfile.mkdtemp())
    (folder / "cat").symlink_to(shutil.which("cat"))
    (folder / "sed").symlink_to(shutil.which("sed"))
    return folder


class Layouts(Case):
    def test_no_layout_comes_again_before_all_have_come(self):
        build = plain()
        run = self.results(build, "--quick")
        ran = Path(build.folder, "backends/hop/worker.layouts-run").read_text().split()
        self.assertEqual(sorted(ran[:LAYOUTS]), [str(n + 1) for n in range(LAYOUTS)])
        self.assertEqual(len(set(ran[LAYOUTS:])), len(ran) - LAYOUTS)
        self.assertEqual(run.sentences("warnings"), [])

    def test_a_worker_with_one_layout_is_named(self):
        build = plain()
        shutil.rmtree(build.folder / "backends/hop/worker.layouts")
        (warning,) = self.results(build, "--quick").sentences("warnings")
        self.assertIn("Only one layout of the code was timed for hop", warning)


class Paddings(Case):
    def selfcheck(self, padded):
        return plain("100").run("selfcheck", "--quick", plain(padded).finish(),
                                env={"PATH": str(without_hyperfine())})

    def test_builds_that_agree_pass(self):
        done = self.selfcheck("100")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"disagree +0.0% of 1 .*\n.*gate passes +2 of 2 .*\n"
                                      r".*planted 5%.* 30 of 30")

    def test_a_padding_that_changes_the_time_fails_all_three_checks(self):
        done = self.selfcheck("80")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stdout, r"disagree +100.0% of 1 .*FAIL\n.*passes +1 of 2 .*FAIL\n"
                                      r".*planted 5%.* 0 of 30 .*FAIL")

    def test_a_folder_that_is_no_build_is_refused(self):
        self.refuses(plain().run("selfcheck", "--quick", "nowhere"), "nowhere is not a build")
