/* Where a function lies can move its time by a fifth, so each round runs another layout. */
#ifndef LAYOUTS_H
#define LAYOUTS_H

#include "run.h"

/* The cell's worker, in the layout for its next round. `chance` picks the first. */
program *next_layout(cell *one, unsigned chance);

/* Names the build's strategies that were timed in one layout only. */
void warn_of_fixed_layouts(run *r);

#endif
