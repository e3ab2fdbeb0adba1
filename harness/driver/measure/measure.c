#include "measure.h"
#include "calibrate.h"
#include "layouts.h"
#include "util/progress.h"
#include "worker_calls.h"

#include <math.h>
#include <stdlib.h>
#include <sys/random.h>

/* A cell whose process takes longer than this, set-up included, leaves after the fewest rounds. */
#define SLOW_SECONDS 0.06

/* So does one that is this many times slower than the reference, except in the first table. */
#define FAR_SLOWER 8

/* Seconds that are expected, for the progress line. */
static double planned, spent;

/* Many short rounds beat a few long ones: neighbours in a round then share the machine's noise. */
effort effort_for(const options *o) {
    return o->quick  ? (effort){FEWEST_ROUNDS, 4e6, 0}
           : o->full ? (effort){21, 8e6, 0.3}
                     : (effort){15, 2e6, 0.075};
}

size_t usual_rounds(const options *o, const bench_case *c) {
    enum { OUTSIDE_THE_FIRST_TABLE = 12 };
    return o->quick || o->full || c->is_headline ? effort_for(o).rounds : OUTSIDE_THE_FIRST_TABLE;
}

double spare_seconds(const options *o, const bench_case *c) {
    enum { HEADLINE_SHARES = 32 };
    return effort_for(o).spare_seconds * (c->is_headline ? HEADLINE_SHARES : 1);
}

static unsigned random_number(void) {
    unsigned number;
    if (getrandom(&number, sizeof number, 0) != sizeof number)
        die("the kernel gives no random numbers");
    return number;
}

static void shuffle(cell_list cells) {
    for (size_t left = cells.count; left > 1; left--) {
        size_t chosen = random_number() % left;
        cell *last = cells.items[left - 1];
        cells.items[left - 1] = cells.items[chosen];
        cells.items[chosen] = last;
    }
}

/* The backend that ratios are against, while the cases are being measured. */
static const strategy *reference;

/* Calibration has given every sample the same length, so a count tells a speed. */
static bool is_far_slower(const cell *one) {
    const cell *unit = reference ? find_cell(one->of, reference->name) : NULL;
    return unit && !one->of->is_headline && one->count * FAR_SLOWER < unit->count;
}

static size_t rounds_for(const cell *one, size_t rounds) {
    return one->status != STATUS_OK                                   ? 0
           : one->sample_seconds > SLOW_SECONDS || is_far_slower(one) ? FEWEST_ROUNDS
                                                                      : rounds;
}

static void sample_cell(const options *o, cell *one) {
    reading taken;
    if (!take_reading(o, one, random_number(), &taken))
        return;
    double units = (double)one->count;
    size_t round = one->rounds++;
    one->replies[round] = taken.reply;
    one->samples[round] = taken.ns / units;
    one->cpu[round] = taken.cpu_ns / units;
    one->switches[round] = taken.context_switches / units;
    one->memory[round] = taken.bytes < 0 ? -1 : taken.bytes / one->of->memory_for;
    if (!taken.ns) {
        one->status = STATUS_FAILED;
        one->reason = "took no time that the clock could see";
    }
}

static void sum_up(cell *one) {
    one->summed_rounds = one->rounds;
    one->ns = estimate_cyclic_median(one->samples, one->rounds, one->worker->layouts);
    one->cpu_ns = estimate_median(one->cpu, one->rounds).median;
    one->context_switches = estimate_median(one->switches, one->rounds).median;
    one->bytes = estimate_median(one->memory, one->rounds).median;
}

/* How many rounds in all would end by the deadline, going by those that are done. */
static size_t rounds_that_fit(size_t done, size_t most, double began, double deadline) {
    double fitting = (double)done * (deadline - began) / (seconds_now() - began);
    return (size_t)fmax(FEWEST_ROUNDS, fmin((double)most, fitting));
}

/* A cell that has sat out a round stays out, so that round n is the same round for every cell. */
static void sample_in_rounds(const options *o, cell_list cells, size_t most, bool sparing_the_slow,
                             double deadline) {
    double began = seconds_now();
    cell_list order = {0};
    LIST_FOR_EACH (one, cells)
        LIST_ADD(order, one)->rounds = 0;
    for (size_t round = 0, rounds = most; round < rounds; round++) {
        shuffle(order);
        LIST_FOR_EACH (one, order) {
            if (one->status != STATUS_OK || one->rounds != round ||
                (sparing_the_slow && round == FEWEST_ROUNDS && rounds_for(one, rounds) <= round))
                continue;
            if (sparing_the_slow)
                progress_show(one->of->name, spent, planned > spent ? planned : spent);
            else if (deadline)
                progress_show(one->strategy->name, (double)round, (double)rounds);
            sample_cell(o, one);
            spent += one->sample_seconds;
        }
        if (deadline)
            rounds = rounds_that_fit(round + 1, most, began, deadline);
    }
    LIST_FOR_EACH (one, cells)
        if (one->status == STATUS_OK)
            sum_up(one);
    free(order.items);
}

void run_rounds(const options *o, cell_list cells, size_t rounds) {
    sample_in_rounds(o, cells, rounds, false, 0);
}

void run_rounds_until(const options *o, cell_list cells, size_t most, double deadline) {
    progress_begin("measuring");
    sample_in_rounds(o, cells, most, false, deadline);
    progress_end();
}

/* It looks only once: to stop as soon as an interval looked good would make it wrong more often
   than it says. */
double settle_unclear(const options *o, cell_list cells, cell *unit, double seconds) {
    cell_list unclear = {0};
    double round_seconds = LIST_ADD(unclear, unit)->sample_seconds, start = seconds_now();
    size_t wanted = 2 * unit->rounds;
    LIST_FOR_EACH (one, cells) {
        if (one->status != STATUS_OK || one->rounds != unit->rounds ||
            judge_ratio(cell_ratio(one, unit)) != RATIO_UNCLEAR)
            continue;
        round_seconds += LIST_ADD(unclear, one)->sample_seconds;
        size_t own = rounds_to_resolve(cell_ratio(one, unit), one->rounds, CLOSE_PERCENT / 100.0);
        wanted = own > wanted ? own : wanted;
    }
    size_t more = (size_t)fmin((double)(wanted - unit->rounds), seconds / round_seconds);
    if (unclear.count == 1 || more < FEWEST_ROUNDS)
        return 0;
    /* Each time stays that of the rounds which all shared. Taken later, in another spell of noise,
       it could not be set beside the others. */
    for (; more; more--) {
        shuffle(unclear);
        LIST_FOR_EACH (one, unclear)
            sample_cell(o, one);
    }
    return seconds_now() - start;
}

static cell_list entrants(const bench_case *c, const run *base) {
    cell_list cells = {0};
    LIST_ADD_ALL(cells, c->cells);
    const bench_case *earlier = base ? find_case(base, c->name) : NULL;
    if (earlier)
        LIST_ADD_ALL(cells, earlier->cells);
    return cells;
}

/* A longer sample is interrupted more often, so the two builds of a strategy get the same count. */
static void match_counts(const bench_case *c, const bench_case *earlier) {
    LIST_FOR_EACH (now, c->cells) {
        cell *before = find_cell(earlier, now->strategy->name);
        if (!before || now->status != STATUS_OK || before->status != STATUS_OK ||
            c->pass != earlier->pass || c->indivisible != earlier->indivisible)
            continue;
        const cell *slower = before->count < now->count ? before : now;
        before->count = now->count = slower->count;
        before->warm_up = now->warm_up = slower->warm_up;
    }
}

static double expected_seconds(cell_list cells, size_t rounds) {
    double seconds = 0;
    LIST_FOR_EACH (one, cells)
        seconds += one->sample_seconds * (double)rounds_for(one, rounds);
    return seconds;
}

void measure_cases(run *r) {
    const options *o = &r->options;
    effort wanted = effort_for(o);
    size_t done = 0;
    reference = o->full ? NULL : r->against;
    progress_begin("calibrating");
    LIST_FOR_EACH (c, r->cases) {
        cell_list cells = entrants(c, r->base);
        LIST_FOR_EACH (one, cells) {
            progress_show(c->name, (double)done, (double)r->cases.count);
            calibrate_cell(o, one, wanted.sample_ns);
        }
        if (r->base)
            match_counts(c, find_case(r->base, c->name));
        planned += expected_seconds(cells, usual_rounds(o, c));
        done++;
    }
    progress_begin("measuring");
    double spare = 0;
    LIST_FOR_EACH (c, r->cases) {
        cell_list cells = entrants(c, r->base);
        double expected_by_then = spent + expected_seconds(cells, usual_rounds(o, c));
        sample_in_rounds(o, cells, usual_rounds(o, c), true, 0);
        planned += spent - expected_by_then;
        cell *unit = timed_cell(c, r->against);
        spare = fmax(spare, 0) / 2 + spare_seconds(o, c); /* half of what is left is carried over */
        if (unit)
            spare -= settle_unclear(o, c->cells, unit, spare);
    }
    progress_end();
    warn_of_fixed_layouts(r);
}
