#include "compose.h"

#include <math.h>
#include <stdlib.h>

/* With none of the headline cases chosen, the first that were stand in. */
static case_list headline_cases(const run *r) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->is_headline)
            LIST_ADD(cases, c);
    if (!cases.count)
        for (size_t i = 0; i < r->cases.count && i < 3; i++)
            LIST_ADD(cases, r->cases.items[i]);
    return cases;
}

const bench_case *ladder_case(const run *r) {
    return r->cases.count ? headline_cases(r).items[0] : NULL;
}

static bool has_both_sides(const run *r) {
    return r->against && r->threads && !is_kernel_thread(r->against);
}

static const cell *baseline_cell(const bench_case *c, const char *role) {
    LIST_FOR_EACH (one, c->cells)
        if (one->strategy->baseline && same(one->strategy->role, role) && one->status == STATUS_OK)
            return one;
    return NULL;
}

/* Where threads are usually written another way than as coroutines, that way is the fair rival. */
static const cell *threads_cell(const run *r, const bench_case *c) {
    const cell *idiomatic = baseline_cell(c, ROLE_THREADS);
    return idiomatic ? idiomatic : timed_cell(c, r->threads);
}

static bool threads_ratio(const run *r, const bench_case *c, estimate *ratio) {
    const cell *threads = threads_cell(r, c), *coroutines = timed_cell(c, r->against);
    if (!has_both_sides(r) || !threads || !coroutines)
        return false;
    *ratio = cell_ratio(threads, coroutines);
    return true;
}

/* The work in an item is what it takes with no switch at all, by a plain call. */
static sweep_point *point_of(const run *r, const bench_case *c) {
    const cell *work = baseline_cell(c, ROLE_CALL);
    estimate ratio;
    if (!work || !threads_ratio(r, c, &ratio))
        return NULL;
    return NEW(sweep_point, c, work->ns.median, ratio);
}

static void find_crossing(run *r) {
    LIST_FOR_EACH (c, r->cases) {
        sweep_point *point = point_of(r, c);
        if (point && c->is_sweep)
            LIST_ADD(r->sweep, point);
        if (point && c->is_mark)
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

static const char *the_paper(void) {
    return format("In a 2003 paper on markup processing, Sam Wilmott put threads at up to %d:1.",
                  PAPER_RATIO);
}

static void say_ratios(run *r, case_list cases) {
    words parts = {0};
    LIST_FOR_EACH (c, cases) {
        estimate ratio;
        if (!threads_ratio(r, c, &ratio))
            continue;
        const strategy *rival = threads_cell(r, c)->strategy;
        LIST_ADD(
            parts,
            format("%s:1 on %s (%s%s%s)", figure(ratio.median), c->name,
                   parts.count ? "" : "95% interval ", interval_text(ratio),
                   rival == r->threads ? "" : format(", with %s as the threads", rival->name)));
    }
    if (parts.count)
        LIST_ADD(r->headline,
                 format("The time of threads (%s) against that of coroutines (%s) is %s. %s",
                        r->threads->name, r->against->name, join_in_prose(parts), the_paper()));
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
    if (!r->headline.count)
        LIST_ADD(r->headline, the_paper());
    LIST_ADD(r->headline, format("%s The paper does not say what work it timed.", found));
}

static void say_other_marks(run *r, case_list already_said) {
    if (!has_both_sides(r))
        return;
    LIST_FOR_EACH (mark, r->marks) {
        const bench_case *c = mark->of;
        bool said = false;
        LIST_FOR_EACH (other, already_said)
            said |= other == c;
        if (!said)
            LIST_ADD(r->headline,
                     format("On %s, where each %s takes %s ns anyway, %s against %s is %s:1 (%s).",
                            c->name, c->unit, figure(mark->work_ns),
                            threads_cell(r, c)->strategy->name, r->against->name,
                            figure(mark->ratio.median), interval_text(mark->ratio)));
    }
}

/* The case that adds what a headline case leaves out, or NULL. */
static bench_case *like_for_like(const run *r, const bench_case *headline) {
    LIST_FOR_EACH (c, r->cases)
        if (headline->is_headline && c->like_for_like && same(c->family, headline->family))
            return c;
    return NULL;
}

static const cell *fastest_rival(const bench_case *c) {
    const cell *fastest = NULL;
    LIST_FOR_EACH (one, c->cells)
        if (one->strategy->baseline && same(one->strategy->role, ROLE_COROUTINES) &&
            one->status == STATUS_OK && (!fastest || one->ns.median < fastest->ns.median))
            fastest = one;
    return fastest;
}

static const char *against_rival(const cell *own) {
    const cell *rival = fastest_rival(own->of);
    if (!rival)
        return "";
    estimate ratio = cell_ratio(own, rival);
    comparison found = judge_ratio(ratio);
    return format(": %s %s's %s ns",
                  found == RATIO_TIE       ? "a tie with"
                  : found == RATIO_UNCLEAR ? "not clearly more or less than"
                                           : format("%s times", figure(ratio.median)),
                  rival->strategy->name, figure(rival->ns.median));
}

words like_for_like_sentences(const run *r) {
    words sentences = {0};
    LIST_FOR_EACH (headline, r->cases) {
        const bench_case *c = like_for_like(r, headline);
        const cell *own = timed_cell(c, r->against);
        if (own)
            LIST_ADD(sentences,
                     format("%s Like for like, on %s, %s takes %s ns%s.", c->like_for_like, c->name,
                            r->against->name, figure(own->ns.median), against_rival(own)));
        else if (c)
            LIST_ADD(sentences, format("%s Like for like is %s.", c->like_for_like, c->name));
    }
    return sentences;
}

static bool enters_all(const strategy *b, case_list cases) {
    LIST_FOR_EACH (c, cases)
        if (!find_cell(c, b->name))
            return false;
    return true;
}

static void add_rows(const run *r, table *t, case_list cases) {
    strategy_list order = ranked(r, cases);
    LIST_FOR_EACH (b, order) {
        if (b->baseline && !enters_all(b, cases))
            continue;
        table_add_row(t, WORDS(b->name));
        LIST_FOR_EACH (c, cases) {
            add_time(t, find_cell(c, b->name));
            add_ratio(r, t, find_cell(c, b->name));
            if (like_for_like(r, c))
                add_time(t, find_cell(like_for_like(r, c), b->name));
        }
    }
}

void compose_summary(run *r) {
    find_crossing(r);
    case_list cases = headline_cases(r);
    if (!cases.count)
        return;
    table *t = add_table(r, "summary", "summary", NULL);
    words units = {0};
    case_list shown = {0};
    t->leading = true;
    t->strategy_column = LIST_ADD(t->columns, "strategy");
    LIST_FOR_EACH (c, cases) {
        LIST_ADD(t->columns, c->name);
        LIST_ADD(t->columns, "ratio");
        LIST_ADD(units, c->unit);
        LIST_ADD(shown, c);
        /* It gets no ratio and no family's name, so that the table fits a terminal. */
        if (like_for_like(r, c))
            LIST_ADD(t->columns, name_in_family(LIST_ADD(shown, like_for_like(r, c))));
    }
    t->title = format("What each strategy costs: ns per %s%s", join_in_prose(units),
                      r->against ? format(", and times as long as %s", r->against->name) : "");
    add_rows(r, t, cases);
    explain_cells(t, shown);
    say_ratios(r, cases);
    say_crossing(r);
    say_other_marks(r, cases);
    words findings = like_for_like_sentences(r);
    LIST_ADD_ALL(findings, r->headline);
    r->headline = findings;
}
