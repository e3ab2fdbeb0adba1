/* The model's figures: one table for the screen, and one with every interval. */
#include "model.h"
#include "report/compose.h"

#include <math.h>

static const char *const wait_titles[PERCENTILES] = {"p50 wait", "p99 wait", "p99.9 wait"};

estimate gain_of(const run *r, const cell *one) {
    return cell_ratio(r->model->current, one);
}

const char *percent_text(double ratio) {
    long long percent = llround(100 * (ratio - 1));
    percent += percent == -100; /* it does do some turns */
    return format("%s%s%%", percent < 0 ? "-" : "+", with_commas(percent < 0 ? -percent : percent));
}

const char *gain_text(estimate gain) {
    comparison found = judge_ratio(gain);
    return found == RATIO_TIE       ? "tie"
           : found == RATIO_UNCLEAR ? "unclear"
                                    : percent_text(gain.median);
}

static void add_figures(const run *r, table *t, const cell *one) {
    table_add(t, figure(1e9 / one->ns.median));
    table_add(t, one == r->model->current ? "now" : gain_text(gain_of(r, one)));
    explain_ratio(t, r->model->current, one);
    table_add(t, figure(one->cpu_ns));
    table_add(t, one->bytes >= 0 ? figure_in_bytes(one->bytes) : "");
    for (int p = 0; p < PERCENTILES; p++)
        table_add(t, one->waits->keeps_up ? figure(one->waits->ns[p].median) : "behind");
}

/* One interruption of a millisecond decides a sample's tail, whoever was running. */
static void explain_unsteady_tails(const model *m, table *t) {
    enum { FOLD = 3 };
    size_t shown = 0, unsteady = 0;
    LIST_FOR_EACH (one, m->of->cells)
        if (one->status == STATUS_OK && one->waits->keeps_up) {
            shown++;
            unsteady += one->waits->ns[P99].high > FOLD * one->waits->ns[P99].low;
        }
    if (unsteady)
        LIST_ADD(
            t->notes,
            format("For %zu of %zu strategies the p99 wait varied over %d-fold between rounds, "
                   "as it does on a busy machine. Check the intervals before ranking by it.",
                   unsteady, shown, FOLD));
}

static void explain_figures(const run *r, table *t) {
    const model *m = r->model;
    LIST_ADD(t->notes,
             format("Times are in ns. Turns a second and CPU are at full load. A wait runs from "
                    "ready to running, with %s turns arriving a second: %g%% of what %s sustained.",
                    figure(m->rate), m->load.percent, r->against->name));
    if (!r->options.against)
        LIST_ADD(t->notes, format("%s is taken to be what you use now; --against names another.",
                                  r->against->name));
    explain_unsteady_tails(m, t);
    words behind = {0}, stackless = {0};
    LIST_FOR_EACH (one, m->of->cells) {
        if (one->status == STATUS_OK && !one->waits->keeps_up)
            LIST_ADD(behind, one->strategy->name);
        if (one->status == STATUS_OK && kind_of(one->strategy) == KIND_STACKLESS)
            LIST_ADD(stackless, one->strategy->name);
    }
    if (behind.count)
        LIST_ADD(t->notes, format("behind: %s cannot keep up with that rate, so the waits grow for "
                                  "as long as it lasts. Try a lower --load.",
                                  join_in_prose(behind)));
    if (stackless.count && m->load.most_live > 0)
        LIST_ADD(t->notes, format("With no stack, %s must keep the same live bytes on the heap. A "
                                  "real rewrite may keep fewer.",
                                  join_in_prose(stackless)));
}

static void add_main_table(run *r, strategy_list order) {
    bench_case without_note = *r->model->of, *only = &without_note;
    table *t = add_table(r, "summary", "model", only->note);
    t->leading = true;
    t->columns = WORDS("strategy", "turns/s", "change", "CPU/turn", "memory/task");
    t->strategy_column = "strategy";
    LIST_ADD_ALL(t->columns, words_of(wait_titles, PERCENTILES));
    explain_figures(r, t);
    LIST_FOR_EACH (s, order) {
        const cell *one = find_cell(only, s->name);
        table_add_row(t, WORDS(s->name));
        if (one->status != STATUS_OK) {
            add_time(t, one);
            continue;
        }
        add_figures(r, t, one);
    }
    without_note.note = NULL; /* it is the title */
    explain_cells(t, (case_list){&only, 1});
}

static void add_interval_table(run *r, strategy_list order) {
    const model *m = r->model;
    table *t = add_table(r, "speed", "model-intervals", "The 95% interval of each figure");
    t->columns = WORDS("strategy", "turns/s", "change");
    t->strategy_column = "strategy";
    LIST_ADD_ALL(t->columns, words_of(wait_titles, PERCENTILES));
    LIST_ADD_ALL(t->columns, WORDS("turns stolen", "kernel switches/turn"));
    LIST_FOR_EACH (s, order) {
        const cell *one = timed_cell(m->of, s);
        if (!one)
            continue;
        estimate gain = gain_of(r, one);
        table_add_row(
            t, WORDS(s->name, interval_text((estimate){0, 1e9 / one->ns.high, 1e9 / one->ns.low}),
                     one == m->current
                         ? ""
                         : format("%s to %s", percent_text(gain.low), percent_text(gain.high))));
        for (int p = 0; p < PERCENTILES; p++)
            table_add(t, one->waits->keeps_up ? interval_text(one->waits->ns[p]) : "behind");
        table_add(t, kind_of(s) == KIND_THREADS ? "" : format("%.0f%%", 100 * one->waits->stolen));
        table_add(t, format("%.2f", one->context_switches));
    }
    LIST_ADD(t->notes, format("From %zu rounds, each of %s turns at full load and %s at the fixed "
                              "rate. Turns stolen are of the latter, and switches of the former.",
                              m->current->rounds, with_commas((long long)m->current->count),
                              with_commas(llround(m->arrivals))));
}

void compose_model_tables(run *r) {
    /* The verdict says what of these concerns the user. */
    LIST_FOR_EACH (t, r->tables) {
        t->leading = false;
        t->section = "safety";
    }
    strategy_list order = ranked(r, r->cases);
    add_main_table(r, order);
    add_interval_table(r, order);
}
