/* The driver's side of harness/worker/main.c. A call that goes wrong marks its cell, and a cell
   that is not OK is left alone. */
#ifndef WORKER_CALLS_H
#define WORKER_CALLS_H

#include "run.h"

/* Makes the run's input known to the workers. */
void export_input(const options *o);

/* Has the case's input checked, and sets its note. Bad input ends the program. */
void inspect_case(const options *o, bench_case *c);

void calibrate_cell(const options *o, const bench_case *c, cell *one, double sample_ns);

/* Adds a round to the cell. */
void sample_cell(const options *o, const bench_case *c, cell *one, unsigned seed);

words worker_command(const char *verb, const bench_case *c, const cell *one, double number);

#endif
