/* Comparing this build with another that shared its rounds. */
#ifndef GATE_H
#define GATE_H

#include "run.h"

/* The build in options.base, with the cases and probes that `r` has chosen. Call before choosing.
 */
run *open_base(const run *r);

/* Adds the table of changes to `r`. Returns whether any is a regression. */
bool judge_against_base(run *r, const run *base);

#endif
