/* Cases at a size that the user names, such as ring/50000 from the pattern ring/N. */
#ifndef SIZES_H
#define SIZES_H

#include "run.h"

/* Adds each case that the options name and a pattern allows. It has no cells yet. */
void add_sized_cases(run *r);
bench_case *find_pattern(const run *r, const char *name);
/* The pattern of which this names a size within the limits, or NULL. */
const bench_case *pattern_allowing(const run *r, const char *name);
/* The cases that have a number in place of the pattern's N. */
case_list cases_like(const run *r, const bench_case *pattern);
/* For a name that is no case: ends the run with the limits, if it was meant as a size. */
void refuse_size(const run *r, const char *name);

#endif
