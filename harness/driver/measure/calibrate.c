#include "calibrate.h"
#include "worker_calls.h"

#include <math.h>

uint64_t whole_count(const cell *one, uint64_t wanted) {
    uint64_t count = wanted ? wanted : 1, pass = one->of->pass;
    bool whole = count >= pass || one->of->indivisible || one->strategy->baseline;
    return whole && pass > 1 ? (count + pass - 1) / pass * pass : count;
}

static void set_counts(cell *one, double wanted, double last_ns) {
    enum { WARM_UP_SHARE = 4, MOST_WARM_UP = 1 << 20, SELF_WARMING_NS = 100000000 };
    one->count = whole_count(one, (uint64_t)wanted);
    uint64_t share = one->count / WARM_UP_SHARE;
    one->warm_up = whole_count(one, share < MOST_WARM_UP ? share : MOST_WARM_UP);
    /* One pass that takes this long has warmed itself up in its first moments. */
    if (one->of->warms_up || (one->warm_up == one->count && last_ns > SELF_WARMING_NS))
        one->warm_up = 0;
}

void calibrate_cell(const options *o, cell *one, double sample_ns) {
    enum { FIRST_COUNT = 4, MOST_GROWTH = 400, CROWD = 2000, VERY_LARGE_CROWD = 100000 };
    const double most_units = 1e9; /* a strategy that takes no time must not go on for ever */
    /* A crowd takes long to set up, and has then warmed itself, so one short reading tells. One
       pass over a very large crowd fills a sample, and needs no reading. */
    bool is_crowd = one->of->warms_up && one->of->pass >= CROWD;
    set_counts(one, is_crowd ? CROWD : FIRST_COUNT, INFINITY);
    if (is_crowd && one->count >= VERY_LARGE_CROWD) {
        /* For the progress line, until the first sample: about a page fault and a guard each. */
        one->sample_seconds = 5e-6 * (double)one->count;
        return;
    }
    /* A first run that is slow only because it is cold must not settle the count. */
    bool cold = !one->warm_up && !one->of->warms_up;
    for (reading taken; take_reading(o, one, 0, &taken); cold = false) {
        double growth = sample_ns / (taken.ns + 1);
        double wanted = (double)one->count * fmin(growth, is_crowd ? most_units : MOST_GROWTH);
        set_counts(one, fmin(wanted, most_units), taken.ns);
        if (is_crowd || growth < (cold ? 0.1 : 8) || wanted >= most_units)
            return;
    }
}
