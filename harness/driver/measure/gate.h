/* Comparing this build with another that shared its rounds. */
#ifndef GATE_H
#define GATE_H

#include "run.h"

/* Sets r->base to the build in options.base. Call before choose_cases. */
void open_base(run *r);

/* Adds the table of changes. Returns whether any is a regression. */
bool judge_against_base(run *r);

#endif
