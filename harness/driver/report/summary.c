#include "../../worker/case_flags.h"
#include "compose.h"
#include "contract.h"

#include <math.h>
#include <stdlib.h>

static case_list flagged(const run *r, unsigned flag) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->flags & flag)
            LIST_ADD(cases, c);
    return cases;
}

/* With none of the headline cases chosen, the first that were stand in. */
static case_list headline_cases(const run *r) {
    case_list cases = flagged(r, CASE_HEADLINE);
    if (!cases.count)
        for (size_t i = 0; i < r->cases.count && i < 3; i++)
            LIST_ADD(cases, r->cases.items[i]);
    return cases;
}

const bench_case *ladder_case(const run *r) {
    return r->cases.count ? headline_cases(r).items[0] : NULL;
}

static bool has_both_sides(const run *r) {
    return r->against && r->threads && r->against->capabilities & CORO_SAME_THREAD;
}

/* Where threads are usually written another way than as coroutines, that way is the fair rival. */
static const cell *threads_cell(const run *r, const bench_case *c) {
    const cell *idiomatic = timed_cell(c, find_backend(r, "blocking-threads"));
    return idiomatic ? idiomatic : timed_cell(c, r->threads);
}

static bool threads_ratio(const run *r, const bench_case *c, estimate *ratio) {
    const cell *threads = threads_cell(r, c), *coroutines = timed_cell(c, r->against);
    if (!has_both_sides(r) || !threads || !coroutines)
        return false;
    *ratio = cell_ratio(threads, coroutines);
    return true;
}

/* The work in an item is what it takes with no switch at all: by callback. */
static sweep_point *point_of(const run *r, const bench_case *c) {
    const cell *work = timed_cell(c, find_backend(r, "callback"));
    estimate ratio;
    if (!work || !threads_ratio(r, c, &ratio))
        return NULL;
    return NEW(sweep_point, c->name, work->ns.median, ratio);
}

static void find_crossing(run *r) {
    LIST_FOR_EACH (c, r->cases) {
        sweep_point *point = point_of(r, c);
        if (point && c->flags & CASE_SWEEP)
            LIST_ADD(r->sweep, point);
        if (point && c->flags & CASE_MARK)
            LIST_ADD(r->marks, point);
    }
    size_t count = r->sweep.count;
    double *work = allocated(calloc(2 * count + 1, sizeof *work)), *ratio = work + count;
    for (size_t i = 0; i < count; i++) {
        work[i] = r->sweep.items[i]->work_ns;
        ratio[i] = r->sweep.items[i]->ratio.median;
    }
    r->crossing_ns = falls_through(work, ratio, count, PAPER_RATIO);
    free(work);
}

static void say_ratios(run *r, case_list cases) {
    words parts = {0};
    LIST_FOR_EACH (c, cases) {
        estimate ratio;
        if (threads_ratio(r, c, &ratio))
            LIST_ADD(parts, format("%s:1 on %s (%s)", figure(ratio.median), c->name,
                                   interval_text(ratio)));
    }
    if (parts.count)
        LIST_ADD(
            r->headline,
            format("Threads (%s) against coroutines (%s): %s. The 2003 paper found up to %d:1.",
                   r->threads->name, r->against->name, join_in_prose(parts), PAPER_RATIO));
}

static void say_crossing(run *r) {
    if (r->sweep.count < 2)
        return;
    const sweep_point *first = r->sweep.items[0], *last = r->sweep.items[r->sweep.count - 1];
    const char *found =
        isnan(r->crossing_ns)
            ? format("From %s to %s ns of work per item the ratio goes from %s:1 to %s:1, without "
                     "falling through %d:1.",
                     figure(first->work_ns), figure(last->work_ns), figure(first->ratio.median),
                     figure(last->ratio.median), PAPER_RATIO)
            : format("The ratio is %d:1 at about %s ns of work per item.", PAPER_RATIO,
                     figure(r->crossing_ns));
    LIST_ADD(
        r->headline,
        format("%s The paper gives no workload, so this does not say what it measured.", found));
}

static void say_other_marks(run *r) {
    if (!has_both_sides(r))
        return;
    LIST_FOR_EACH (mark, r->marks) {
        const bench_case *c = find_case(r, mark->workload);
        if (!(c->flags & CASE_HEADLINE) && flagged(r, CASE_HEADLINE).count)
            LIST_ADD(r->headline,
                     format("On %s, where each %s takes %s ns anyway, %s against %s is %s:1 (%s).",
                            c->name, c->unit, figure(mark->work_ns),
                            threads_cell(r, c)->backend->name, r->against->name,
                            figure(mark->ratio.median), interval_text(mark->ratio)));
    }
}

static bool enters_all(const backend *b, case_list cases) {
    LIST_FOR_EACH (c, cases)
        if (!find_cell(c, b->name))
            return false;
    return true;
}

static void add_rows(const run *r, table *t, case_list cases) {
    backend_list order = ranked(r, cases);
    LIST_FOR_EACH (b, order) {
        if (b->baseline && !enters_all(b, cases))
            continue;
        words *row = table_add_row(t, b->name);
        LIST_FOR_EACH (c, cases) {
            LIST_ADD(*row, time_text(find_cell(c, b->name)));
            LIST_ADD(*row, ratio_text(r, c, find_cell(c, b->name)));
        }
        LIST_ADD(*row, b->safety);
    }
}

void compose_summary(run *r) {
    find_crossing(r);
    case_list cases = headline_cases(r);
    if (!cases.count)
        return;
    table *t = add_table(r, "summary", "summary", NULL);
    words units = {0};
    LIST_ADD(t->columns, "strategy");
    LIST_FOR_EACH (c, cases) {
        LIST_ADD(t->columns, c->name);
        LIST_ADD(t->columns, "ratio");
        LIST_ADD(units, c->unit);
    }
    if (r->findings.count)
        LIST_ADD(t->columns, "safety");
    t->title = format("What each strategy costs: ns per %s%s", join_in_prose(units),
                      r->against ? format(", and times as long as %s", r->against->name) : "");
    add_rows(r, t, cases);
    explain_cells(t, cases, false);
    say_ratios(r, cases);
    say_crossing(r);
    say_other_marks(r);
}
