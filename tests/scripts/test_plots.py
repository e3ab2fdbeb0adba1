import itertools
import random
import re

import made_up
from load import load
from model import MARKERS
from quantities import duration, exactly, figure, size
from styles import Style, style_of
from support import REFERENCE, ROOT, Case, loaded, needs_matplotlib


def sheets(run):
    import plots
    return {name: sheet for name, _, _, sheet in plots.sheets(run)}


def labels(sheet):
    """The text and the bounding box of each label, as matplotlib draws it."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    figure = sheet.figure
    figure.set_dpi(288)  # so that rounding glyphs to pixels hardly changes their widths
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = figure.texts + [label for axes in figure.axes
                            for label in axes.get_xticklabels() + axes.get_yticklabels()]
    return [(text.get_text(), text.get_window_extent(renderer)) for text in texts
            if text.get_text()]


def faults(sheet):
    boxes, edge = labels(sheet), sheet.figure.bbox
    found = [f"{text} is cut off" for text, box in boxes
             if not (edge.contains(box.x0, box.y0) and edge.contains(box.x1, box.y1))]
    extents = [(text, *box.extents) for text, box in boxes]
    return found + [f"{a[0]} overlaps {b[0]}" for a, b in itertools.combinations(extents, 2)
                    if a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]]


def markers(sheet):
    return [line for axes in sheet.figure.axes for line in axes.lines
            if line.get_marker() != "None"]


class Quantities(Case):
    def test_numbers_have_three_digits_and_one_unit(self):
        self.assertEqual([figure(1e6), figure(18543.2), figure(0.01234), figure(12), exactly(12)],
                         ["1,000,000", "18,500", "0.012", "12.0", "12"])
        self.assertEqual([duration(999.4), duration(999.6), size(4321), size(54321)],
                         ["999 ns", "1,000 ns", "4,321 B", "54,300 B"])

    def test_a_backend_may_give_its_style(self):
        run = made_up.small()
        run["backends"][0].update(colour="#123456", marker="P", variant=True)
        self.assertEqual(style_of(loaded(run), "asm_x64"), Style("#123456", "P", "--", True))

    def test_a_baseline_may_give_its_colour_and_stays_a_diamond(self):
        run = made_up.small()
        run["backends"][0].update(colour="#123456", baseline=True)
        self.assertEqual(style_of(loaded(run), "asm_x64"), Style("#123456", "D", ":"))

    def test_shipped_backends_differ_in_more_than_colour(self):
        styles = [re.search(r"^style *:= *\w{6} (\S)$", path.read_text(), re.MULTILINE)
                  for path in ROOT.glob("impls/*/backend.mk")]
        markers = [style[1] for style in styles if style]
        self.assertGreaterEqual(len(markers), 10)
        self.assertEqual(len(set(markers)), len(markers))
        self.assertLessEqual(set(markers), set(MARKERS))


@needs_matplotlib
class Plots(Case):
    def is_legible(self, run):
        drawn = sheets(run)
        self.assertTrue(drawn)
        for name, sheet in drawn.items():
            self.assertEqual(faults(sheet), [], name)

    def test_the_check_finds_overlapping_and_cut_off_labels(self):
        from sheet import Sheet
        sheet = Sheet()
        for x, y, text in ((10, 10, "one"), (20, 14, "two"), (-5, 40, "three")):
            sheet.text(x, y, text)
        self.assertEqual(faults(sheet.finish(50)), ["three is cut off", "one overlaps two"])

    def test_no_label_overlaps_in_a_full_run(self):
        self.is_legible(loaded(made_up.full()))

    def test_no_label_overlaps_with_many_long_names_and_equal_times(self):
        costs = {"W" * (2 * i) + f"-{i}": 5 for i in range(30)}
        run = made_up.full(costs, {"pingpong": {"bare": 0}, "ring": {"100": 0, "10000": 0}})
        run["sweep"]["marks"] = [made_up.point("M" * 60 + str(i), 380) for i in range(4)]
        self.is_legible(loaded(run))
        self.is_legible(loaded(made_up.awkward(made_up.small())))

    def test_no_label_overlaps_in_random_subsets(self):
        chance = random.Random(1)
        for _ in range(8):
            costs = {name: 10 ** chance.uniform(-1, 8)
                     for name in chance.sample(list(made_up.BACKENDS), chance.randint(1, 6))}
            run = made_up.full(costs, {"pingpong": {"bare": 0}, "ring": made_up.CASES["ring"]})
            run["cells"] = chance.sample(run["cells"], chance.randint(1, len(run["cells"])))
            run["sweep"]["points"] = chance.sample(run["sweep"]["points"], chance.randint(0, 5))
            self.is_legible(loaded(run))

    def test_no_label_overlaps_in_a_model(self):
        run = made_up.model(slowest=9e9)
        self.is_legible(loaded(made_up.awkward(run)))
        for cell in run["cells"]:
            cell["keeps_up"] = False
        self.is_legible(loaded(run))

    def test_the_tails_have_three_marks_for_each_that_keeps_up(self):
        sheet = sheets(loaded(made_up.model()))["tails"]
        places = [line.get_xdata()[0] for line in markers(sheet)]
        self.assertEqual(places[:6], [100, 9000, 5e6, 101, 9500, 5e6 + 1])
        self.assertEqual(len(places), 3 * 12)
        texts = [text for text, _ in labels(sheet)]
        self.assertIn("ucontext (now)", texts)
        self.assertEqual(sum("cannot keep up" in text for text in texts), 2)

    def test_no_label_overlaps_in_the_reference_run(self):
        self.is_legible(load(REFERENCE))

    def test_the_ladder_puts_each_time_and_interval_beside_its_name(self):
        sheet = sheets(loaded(made_up.small()))["ladder"]
        boxes, axes = dict(labels(sheet)), sheet.figure.axes[0]
        self.assertEqual(axes.get_xscale(), "log")
        bands = [sorted(set(band.get_xy()[:, 0])) for band in axes.patches]
        rows = (("callback", 1.4, "1.40 ns"), ("asm_x64", 2, "2.00 ns"),
                ("pthread", 4200, "4,200 ns"))
        self.assertEqual(len(markers(sheet)), len(rows))
        for dot, (name, ns, time) in zip(markers(sheet), rows):
            self.assertEqual(list(dot.get_xdata()), [ns])
            self.assertIn(made_up.estimate("ns", ns)["ci95"], bands)
            y = axes.transData.transform(dot.get_xydata())[0][1]
            self.assertTrue(boxes[name].containsy(y) and boxes[time].containsy(y))

    def test_cells_without_a_time_say_why(self):
        texts = dict(labels(sheets(loaded(made_up.full()))["workload-xml"]))
        self.assertIn("n/a: cannot yield through expat's frames", texts)
        self.assertIn("skipped: runs only under an emulator here", texts)

    def test_the_sweep_has_the_papers_line_the_crossing_and_the_marks(self):
        sheet = sheets(loaded(made_up.small()))["sweep"]
        self.assertLessEqual({"the 2003 paper's 12:1", "12:1 at 380 ns", "xml/pull, 48.7:1",
                              "io/echo, 2.40:1", "none"}, set(dict(labels(sheet))))
        self.assertIn([12, 12], [list(line.get_ydata()) for line in sheet.figure.axes[0].lines])
        self.assertEqual([list(line.get_xdata()) for line in markers(sheet)],
                         [[1, 10, 100, 1000, 10000], [86], [3000]])

    def test_the_ring_shows_time_and_memory_by_count(self):
        run = made_up.full({"asm_x64": 2}, {"ring": {"10000": 7, "100": 1}})
        self.assertEqual([line.get_xydata().tolist()
                          for line in markers(sheets(loaded(run))["live-ring"])],
                         [[[100, 3], [10000, 9]], [[100, 4303], [10000, 4309]]])

    def test_the_ring_says_what_its_memory_leaves_out(self):
        self.assertIn("pthread, pthread-spread: the kernel's share is missing.",
                      dict(labels(sheets(loaded(made_up.full()))["live-ring"])))

    def test_the_matrix_writes_each_verdict_where_its_probe_and_backend_meet(self):
        run = made_up.small()
        run["safety"][0].update(verdict="fail", breaks_claim=True)
        boxes = labels(sheets(loaded(run))["safety"])
        for finding in run["safety"]:
            row, column = dict(boxes)[finding["probe"]], dict(boxes)[finding["backend"]]
            x, y = column.intervalx.mean(), row.intervaly.mean()
            self.assertEqual([text for text, box in boxes if box.contains(x, y)],
                             ["FAIL" if "breaks_claim" in finding else finding["verdict"]])

    def test_the_matrix_sets_the_hazards_apart(self):
        from plot_safety import PARTS
        boxes = dict(labels(sheets(loaded(made_up.small()))["safety"]))
        self.assertEqual(tuple(probe for probe in made_up.PROBES
                               if boxes[probe].y0 < boxes[PARTS[True]].y0),
                         made_up.HAZARDS)

    def test_a_backend_keeps_its_colour_between_plots_and_runs(self):
        cases = {"pingpong": {"bare": 0}, "ring": {"100": 1, "10000": 2}}
        for name in ("boost", "a_third_partys"):
            alone = sheets(loaded(made_up.full({name: 1}, cases)))
            crowded = sheets(loaded(made_up.full({"aaa": 9, "duff": 9, name: 1}, cases)))
            dots = [markers(run[plot])[0] for run in (alone, crowded)
                    for plot in ("ladder", "workload-ring")]
            dots += [*markers(alone["live-ring"]), markers(crowded["live-ring"])[-1]]
            self.assertEqual(len({(dot.get_color(), dot.get_marker()) for dot in dots}), 1)
            self.assertEqual(len({dot.get_color() for dot in markers(crowded["ladder"])}), 3)
