/* Turning measurements into the tables and sentences that every output shows. */
#ifndef COMPOSE_H
#define COMPOSE_H

#include "run.h"

/* summary.c: the first table, the headline and the sweep. */
void compose_summary(run *r);
/* advice.c: what to pick for which need, and what each strategy can express. */
void compose_advice(run *r);
void compose_expressiveness(run *r);
/* speed_tables.c: a table for each workload, and every figure in one. */
void compose_speed(run *r);
/* set_up.c: the machine, the backends, and what was left out. */
void compose_set_up(run *r);

/* The case that the ladder is drawn from, or NULL. */
const bench_case *ladder_case(const run *r);

/* A cell's time, or its status; "" where there is no cell. */
const char *time_text(const cell *one);
/* "7.90x" against r->against, "tie", or "" where there is no ratio. */
const char *ratio_text(const run *r, const bench_case *c, const cell *one);
const char *interval_text(estimate e);

typedef LIST(bench_case) case_list;
typedef LIST(backend) backend_list;

/* The backends with a cell in any of the cases, fastest on the first case first. */
backend_list ranked(const run *r, case_list cases);
/* Adds to the table's notes what the input was, and why cells are empty. */
void explain_cells(table *t, case_list cases, bool with_memory);

#endif
