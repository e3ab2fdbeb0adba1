import json
import os
import resource
import shutil
import tempfile
from pathlib import Path

from scripted import Case, plain
from support import RUN_OF_0_1, contents, needs_matplotlib

DATA = ["benchmark.json", "results.csv", "results.json", "results.md"]
OWN_PLOT = "<svg xmlns='http://www.w3.org/2000/svg'><title>Mine</title></svg>"


def folder_with(files):
    folder = Path(tempfile.mkdtemp())
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


def files_in(folder):
    return sorted(name for name, data in contents(folder).items() if data is not False)


def copy_of_0_1():
    return Path(shutil.copytree(RUN_OF_0_1, Path(tempfile.mkdtemp(), "run")))


def size_limit(most):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))


class UsersFiles(Case):
    def setUp(self):
        self.build = plain()

    def bench(self, out, **options):
        return self.build.run("bench", "--quick", f"--out={out}", **options)

    def succeeds(self, done):
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_file_with_one_of_our_names_stops_a_run_even_beside_an_earlier_one(self):
        for name in ("index.html", *DATA):
            out = folder_with({})
            self.succeeds(self.bench(out))
            (out / name).write_text("mine")
            before = contents(out)
            self.refuses(self.bench(out), f"{name} was not made by corobench")
            self.assertEqual(contents(out), before)

    def test_so_does_a_link(self):
        out = folder_with({})
        for target in (RUN_OF_0_1 / "index.html", "nowhere"):
            (out / "index.html").symlink_to(target)
            self.refuses(self.bench(out), "index.html was not made by corobench")
            (out / "index.html").unlink()

    def test_a_new_run_removes_the_drawings_of_release_0_1_and_nothing_else(self):
        out = copy_of_0_1()
        (out / "plots/mine.svg").write_text(OWN_PLOT)
        (out / "plots/sweep.svg").write_text(OWN_PLOT)
        shutil.copy(out / "plots/workload-xml.svg", out / "plots/workload-xml-monday.svg")
        self.succeeds(self.bench(out))
        self.assertEqual(files_in(out), sorted([
            *DATA, "plots/mine.svg", "plots/sweep.svg", "plots/workload-xml-monday.svg"]))

    def test_latest_is_replaced_only_if_it_is_our_link(self):
        latest = self.build.folder / "results/latest"
        latest.parent.mkdir()
        latest.write_text("mine")
        self.succeeds(self.build.run("bench", "--quick"))
        self.assertEqual(latest.read_text(), "mine")
        latest.unlink()
        latest.symlink_to("../keep")
        self.succeeds(self.build.run("bench", "--quick"))
        self.assertEqual(os.readlink(latest), "../keep")

    @needs_matplotlib
    def test_stale_plots_go_and_a_copy_of_one_stays(self):
        out = folder_with({"plots/mine.svg": OWN_PLOT})
        self.succeeds(self.build.run("bench", f"--out={out}", draws=True))
        shutil.copy(out / "plots/workload-trip.svg", out / "plots/workload-kept.svg")
        self.succeeds(self.bench(out, draws=True))
        self.assertEqual(files_in(out / "plots"), ["ladder.svg", "mine.svg", "workload-kept.svg"])

    @needs_matplotlib
    def test_a_plot_of_the_users_in_the_way_costs_the_drawings_and_not_the_results(self):
        out = folder_with({"plots/ladder.svg": OWN_PLOT})
        self.refuses(self.bench(out, draws=True), "plots/ladder.svg was not made by corobench")
        self.assertEqual((out / "plots/ladder.svg").read_text(), OWN_PLOT)
        self.assertEqual(files_in(out), sorted([*DATA, "plots/ladder.svg"]))

    @needs_matplotlib
    def test_drawing_a_file_spares_the_site_that_it_lies_in(self):
        monday = json.dumps(self.results(self.build, "--quick"))
        site = folder_with({"index.html": "mine", "plots/logo.svg": OWN_PLOT,
                            "monday.json": monday})
        before = contents(site)
        self.refuses(self.build.run("report", site / "monday.json", draws=True),
                     "index.html was not made by corobench.*--out")
        self.assertEqual(contents(site), before)
        self.succeeds(self.build.run("report", site / "monday.json", f"--out={site}/a/b",
                                     draws=True))
        self.assertEqual(files_in(site / "a/b"), ["index.html", "plots/ladder.svg"])
        (site / "index.html").unlink()
        done = self.build.run("report", site / "monday.json", draws=True)
        self.assertEqual(done.stdout, f"Drew {site}/index.html\n")
        self.assertEqual(files_in(site / "plots"), ["ladder.svg", "logo.svg"])

    @needs_matplotlib
    def test_a_run_does_not_get_the_page_of_another(self):
        out = copy_of_0_1()
        (out / "monday.json").write_text(json.dumps(self.results(self.build, "--quick")))
        before = contents(out)
        self.refuses(self.build.run("report", out / "monday.json", draws=True), "holds another run")
        self.assertEqual(contents(out), before)

    @needs_matplotlib
    def test_a_run_folder_of_release_0_1_redraws(self):
        out = copy_of_0_1()
        before = contents(out)
        self.succeeds(self.build.run("report", out, draws=True))
        after = contents(out)
        self.assertEqual(sorted(after), sorted(before))
        self.assertEqual(sorted(name for name in after if after[name] == before[name]),
                         sorted([*DATA, "plots"]))


class FailedWrites(Case):
    def test_tables_that_cannot_be_written_fail_the_run_and_it_is_still_kept(self):
        unread, pipe = os.pipe()
        os.close(unread)
        with open("/dev/full", "wb") as full, open(pipe, "wb") as broken:
            for how in (dict(stdout=full), dict(stdout=broken),
                        dict(preexec_fn=lambda: os.close(1))):
                out = folder_with({})
                self.refuses(plain().run("bench", "--quick", f"--out={out}", **how),
                             "cannot write to standard output")
                self.assertEqual(files_in(out), DATA)

    def test_so_does_any_other_output(self):
        with open("/dev/full", "wb") as full:
            for arguments in (["list"], ["safety"], ["--help"], ["bench", "--help"],
                              ["compare", RUN_OF_0_1, RUN_OF_0_1]):
                self.refuses(plain().run(*arguments, stdout=full, draws=True),
                             "cannot write .*No space")

    def test_a_closed_stdin_or_stderr_changes_nothing(self):
        for closed in ([0], [2], [0, 2]):
            out = folder_with({})
            done = plain().run("bench", "--quick", f"--out={out}",
                               preexec_fn=lambda: list(map(os.close, closed)))
            self.assertEqual(done.returncode, 0, done.stdout)
            self.assertEqual(json.loads((out / "results.json").read_bytes())["cells"][0]["ns"], 10)

    def test_a_file_that_cannot_be_written_spoils_no_earlier_run(self):
        out = copy_of_0_1()
        before = contents(out)
        self.refuses(plain().run("bench", "--quick", f"--out={out}", preexec_fn=size_limit(2500)),
                     "cannot write .*results.*: File too large")
        self.assertEqual(contents(out), before)

    @needs_matplotlib
    def test_drawings_that_cannot_be_written_are_a_failure(self):
        out = folder_with({"plots": "a file"})
        self.refuses(plain().run("bench", "--quick", f"--out={out}", draws=True), "Not a directory")
        out = copy_of_0_1()
        before = contents(out)
        self.refuses(plain().run("report", out, draws=True, preexec_fn=size_limit(200000)),
                     "File too large")
        self.assertEqual(contents(out), before)
