"""Baselines that have coroutines of their own."""
from scripted import Build, Case

CASES = {"trip/bare": dict(headline="yes", serves="a switch", expresses="go round"),
         "deep/plain": dict(expresses="go deep")}
PROBES = [dict(probe="latch", checks="hazard")]


def with_rival(trip="5", **fields):
    return (Build(CASES, PROBES).backend("hop", {"trip/bare": "10", "deep/plain": "10"})
            .baseline("call", {"trip/bare": "1", "deep/plain": "1"}, role="call")
            .baseline("rival", {"trip/bare": trip, "deep/plain": "n/a"}, role="coroutines",
                      limits="is shallow", **fields))


def strategy(run, name):
    (found,) = (one for one in run["backends"] if one["name"] == name)
    return found


class Rivals(Case):
    def test_a_rival_has_a_column_in_the_expressiveness_table(self):
        table = self.results(with_rival()).table("expressiveness")
        self.assertEqual(table["columns"][1:], ["call", "rival", "hop"])
        self.assertEqual([row[1:] for row in table["rows"]],
                         [["no", "yes", "yes"], ["yes", "yes", "yes"], ["yes", "no", "yes"]])

    def test_nothing_implies_that_a_rival_was_probed(self):
        run = self.results(with_rival())
        self.assertIn('Not probed, and so not among "all": rival.',
                      run.table("safety-situations")["notes"])
        self.assertIn("rival: is shallow; not probed.", run.table("advice")["notes"])
        self.assertEqual(strategy(run, "rival")["safety"], "not probed")

    def test_a_rival_is_left_out_only_if_it_ran_nowhere(self):
        self.assertIn("rival: as scripted.", self.results(with_rival("skipped"))["left_out"])
        for trip in ("5", "n/a"):
            self.assertNotIn("rival: as scripted.", self.results(with_rival(trip))["left_out"])

    def test_a_baseline_may_give_its_colour(self):
        run = self.results(with_rival(colour="12abEF"), "--quick")
        self.assertEqual(strategy(run, "rival")["colour"], "#12abEF")
        for colour in ("red", "#12abef", "12abeg", "12abef0"):
            self.refuses(with_rival(colour=colour).run("bench", "--quick"),
                         "rival has the colour .* not six hexadecimal digits")
