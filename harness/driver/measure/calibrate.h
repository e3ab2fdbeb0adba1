/* How many units a cell does in a sample, and in its warm-up. */
#ifndef CALIBRATE_H
#define CALIBRATE_H

#include "run.h"

/* About `wanted`, but whole passes where there is time for one, so that every strategy does the
   same mix of work. */
uint64_t whole_count(const cell *one, uint64_t wanted);

/* Sets the cell's counts so that a sample takes about that long. */
void calibrate_cell(const options *o, cell *one, double sample_ns);

#endif
