/* The method: calibrated samples in shuffled rounds. */
#ifndef MEASURE_H
#define MEASURE_H

#include "run.h"

typedef struct {
    size_t rounds;
    double sample_ns;
    double spare_seconds; /* for each case, for more rounds where a ratio is unclear */
} effort;

effort effort_for(const options *o);

/* Times the calibrated cells against each other, afresh, and sums up each. */
void run_rounds(const options *o, cell_list cells, size_t rounds);
/* The same, with a line of progress. Past the fewest rounds, it takes only as many as will end by
   the deadline, which is a time of seconds_now. */
void run_rounds_until(const options *o, cell_list cells, size_t most, double deadline);

size_t usual_rounds(const options *o, const bench_case *c);

/* The time that the case may spend on more rounds. The first table's cases get more of it. */
double spare_seconds(const options *o, const bench_case *c);

/* More rounds for `unit` and for those of `cells` whose ratio to it is unclear, as many as should
   settle them and as fit in that time. Returns the seconds that it took. */
double settle_unclear(const options *o, cell_list cells, cell *unit, double seconds);

/* Times every case. The cells of the same case in r->base share its rounds. */
void measure_cases(run *r);

#endif
