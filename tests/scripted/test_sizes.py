from scripted import THREAD, Build, Case, entry, install, records

CROWD = dict(series="crowd", memory_unit="member")
CASES = {"crowd/10": dict(size=10, **CROWD), "crowd/1000": dict(size=1000, **CROWD),
         "crowd/mixed": {}, "crowd/N": dict(least=2, most=5000, large_from=3000, **CROWD),
         "walk/deep": {}}


def field(time="10", sizes=("crowd/50",)):
    """Only the script knows the sizes: the worker enters the pattern."""
    return (Build(CASES)
            .backend("hop", dict.fromkeys(CASES, time), script={(s, "-"): time for s in sizes})
            .backend("posix", dict.fromkeys(CASES, "n/a"), THREAD))


class Sizes(Case):
    def test_a_size_takes_its_place_among_the_others(self):
        sizes = ["crowd/5000", "crowd/50", "crowd/2", "crowd/20"]
        run = self.results(field(sizes=sizes), "--quick",
                           "--workloads=walk,crowd," + ",".join(sizes + sizes))
        self.assertEqual([case["workload"] for case in run["workloads"]],
                         [f"crowd/{size}" for size in (2, 10, 20, 50, 1000, "mixed", 5000)]
                         + ["walk/deep"])
        self.assertEqual(run.cell("crowd/50", "hop")["ns"], 10)
        self.assertEqual(run.cell("crowd/50", "posix")["status"], "n/a")

    def test_a_pattern_is_never_run_itself(self):
        run = self.results(field(), "--full")
        self.assertNotIn("crowd/N", [cell["workload"] for cell in run["cells"]])
        self.assertEqual(run.sentences("warnings"), [])

    def test_the_gate_compares_a_named_size(self):
        run = self.results(field("20"), "--quick", "--workloads=crowd/50",
                           f"--base={field().finish()}", status=1)
        self.assertEqual(run.table("gate")["rows"][0][:3], ["WORSE", "crowd/50", "hop"])

    def test_a_worker_from_outside_may_enter_a_pattern_or_one_size_of_it(self):
        build = field()
        entries = [entry("crowd/N", "7", strategy="any"), entry("crowd/10", "n/a", strategy="any"),
                   entry("crowd/50", "8", strategy="one"), entry("crowd/60", "8", strategy="one")]
        worker = install(build.folder / "mine", records(dict(protocol=1), *entries),
                         {("crowd/50", "any"): "7", ("crowd/1000", "any"): "7",
                          ("crowd/50", "one"): "8"})
        run = self.results(build, "--quick", "--workloads=crowd,crowd/50", f"--workers={worker}")
        self.assertEqual({(cell["workload"], cell["backend"]): cell.get("ns")
                          for cell in run["cells"] if cell["backend"] in ("any", "one")},
                         {("crowd/10", "any"): None, ("crowd/50", "any"): 7,
                          ("crowd/1000", "any"): 7, ("crowd/50", "one"): 8})
        self.assertEqual(run.sentences("warnings"), [])

    def test_a_wrong_name_gets_the_limits_or_the_patterns(self):
        self.refuses(field().run("bench", "--workloads=crowd/5001"), r"N is .* from 2 to 5000\n$")
        self.refuses(field().run("bench", "--workloads=crowd/odd"), "crowd/mixed crowd/N")
