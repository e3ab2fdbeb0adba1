/* Builds that differ from the run's own only in padding that is never run should agree with it. */
#ifndef PADDINGS_H
#define PADDINGS_H

#include "run.h"

/* A copy of the calibrated cell that runs the worker in that folder, or NULL if it has none. */
cell *from_build(const cell *own, const char *folder);

typedef struct {
    size_t pairs, disagreeing; /* of intervals, each pair for one time or ratio in two builds */
    size_t gates, passes;      /* each build is the base of each other once */
} padding_counts;

/* Times the cases in the run's own build and in those that its operands name, in the same rounds.
 */
padding_counts compare_paddings(const run *r, case_list cases);

#endif
