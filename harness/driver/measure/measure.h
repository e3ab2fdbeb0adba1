/* The method: calibrated samples in shuffled rounds. */
#ifndef MEASURE_H
#define MEASURE_H

#include "run.h"

typedef struct {
    size_t rounds;
    double sample_ns;
    double spare_seconds; /* in a whole run, for more rounds where a ratio is unclear */
} effort;

effort effort_for(const options *o);

/* Times the calibrated cells against each other, afresh, and sums up each. */
void run_rounds(const options *o, cell_list cells, size_t rounds);

/* Times every case. The cells of the same case in r->base share its rounds. */
void measure_cases(run *r);

#endif
