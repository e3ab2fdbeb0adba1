/* Measuring the load. Each sample runs it at one rate for all, and then flat out. */
#include "measure/layouts.h"
#include "measure/measure.h"
#include "measure/worker_calls.h"
#include "model.h"
#include "util/progress.h"

#include <math.h>

const char *const percentile_names[PERCENTILES] = {"p50", "p99", "p999"};

/* Seconds. A run takes more than the fewest rounds only while they fit in the last of these. */
#define AT_FULL_LOAD 0.04
#define PACED 0.1
#define WHOLE_RUN 45.0

static double stretch(const options *o) {
    return o->full ? 4 : 1;
}

static double turns_in(const load *l, double seconds) {
    return seconds * 1e9 * l->threads / nominal_turn_ns(l);
}

/* The answers that the referees gave were to other questions. */
static void add_argument(bench_case *c, const char *key, double value) {
    LIST_ADD(c->arguments, format("%s=%.15g", key, value));
    c->answers = read_record("");
}

void inspect_load(run *r) {
    const load *l = &r->model->load;
    bench_case *c = r->model->of;
    add_argument(c, "tasks", l->tasks);
    add_argument(c, "least-live", l->least_live);
    add_argument(c, "most-live", l->most_live);
    add_argument(c, "threads", l->threads);
    add_argument(c, "work-ns", l->work_ns);
    if (l->migrates)
        LIST_ADD(c->arguments, "migrate=yes");
    inspect_case(&r->options, c);
    if (!c->inspected)
        die("this machine cannot run that load: it %s", r->model->current->reason);
    add_argument(c, "steps", field_number(c->inspected, "steps", 0));
    c->note = load_text(l);

    /* One count for all, since calibrating each would take as long as several rounds. */
    double each = ceil(fmax(turns_in(l, AT_FULL_LOAD * stretch(&r->options)) / l->threads, 64));
    LIST_FOR_EACH (one, c->cells)
        one->count = (uint64_t)(each * l->threads);
    const double slowest_bytes_a_second = 5e7, page = 4096;
    if (!r->options.timeout)
        r->options.timeout = 60 + l->tasks * (l->most_live + page) / slowest_bytes_a_second;
}

/* Turns a second, from the middle one of three samples. */
static double trial_of_current(const run *r) {
    cell *one = r->model->current;
    reading taken[3] = {0};
    progress_begin("finding the rate");
    for (unsigned i = 0; i < 3 && take_reading(&r->options, one, i + 1, &taken[i]); i++)
        progress_show(one->strategy->name, i + 1, 3);
    progress_end();
    require_current(r);
    double a = taken[0].ns, b = taken[1].ns, c = taken[2].ns;
    return 1e9 * (double)one->count / fmax(fmax(fmin(a, b), fmin(fmax(a, b), c)), 1);
}

void choose_rate(run *r) {
    model *m = r->model;
    m->rate = trial_of_current(r) * m->load.percent / 100;
    /* The second bound keeps the slowest strategies' samples short. */
    double seconds = PACED * stretch(&r->options);
    m->arrivals =
        fmax(round(fmin(m->rate * seconds, turns_in(&m->load, seconds))), FEWEST_ARRIVALS);
    add_argument(m->of, "rate", m->rate);
    add_argument(m->of, "arrivals", m->arrivals);
}

/* Fills `samples`, and returns their median. Without that number in a reply, the cell fails. */
static estimate median_of_replies(cell *one, const char *key, double *samples) {
    for (size_t round = 0; round < one->rounds; round++) {
        samples[round] = field_number(one->replies[round], key, -1);
        if (samples[round] < 0 && one->status == STATUS_OK) {
            one->status = STATUS_FAILED;
            one->reason = format("its worker gave no number for %s", key);
        }
        samples[round] = fmax(samples[round], 1); /* as the clock counts in whole nanoseconds */
    }
    return estimate_median(samples, one->rounds);
}

/* It falls behind if the rate is more than it does flat out, or if the schedule's last turn was
   clearly late by a good part of the whole schedule. A few disturbed rounds do not show that. */
static void sum_up_waits(const model *m, cell *one) {
    const double too_late = 1.05;
    waits *w = NEW(waits, .keeps_up = false);
    for (int p = 0; p < PERCENTILES; p++)
        w->ns[p] = median_of_replies(one, format("%s-ns", percentile_names[p]), w->samples[p]);
    double due[MOST_ROUNDS], started[MOST_ROUNDS];
    median_of_replies(one, "last-due-ns", due);
    median_of_replies(one, "last-started-ns", started);
    w->keeps_up =
        1e9 / one->ns.median > m->rate && estimate_ratio(started, due, one->rounds).low < too_late;
    for (size_t round = 0; round < one->rounds; round++)
        w->stolen += field_number(one->replies[round], "stolen", 0) / m->arrivals;
    w->stolen /= (double)one->rounds;
    one->waits = w;
}

void measure_load(run *r) {
    const model *m = r->model;
    require_current(r);
    run_rounds_until(&r->options, m->of->cells, effort_for(&r->options).rounds,
                     r->options.full ? INFINITY : m->began + WHOLE_RUN);
    LIST_FOR_EACH (one, m->of->cells)
        if (one->status == STATUS_OK)
            sum_up_waits(m, one);
    require_current(r);
    warn_of_fixed_layouts(r);
    const double most_drift = 10;
    double percent = 100 * m->rate * m->current->ns.median / 1e9;
    if (fabs(percent - m->load.percent) > most_drift)
        LIST_ADD(r->warnings,
                 format("The machine's speed changed after the rate was fixed. The waits are at "
                        "%.0f%% of what %s then sustained, not %g%%.",
                        percent, r->against->name, m->load.percent));
}
