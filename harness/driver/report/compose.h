/* Turning measurements into the tables and sentences that every output shows. */
#ifndef COMPOSE_H
#define COMPOSE_H

#include "run.h"

/* summary.c: the first table, the headline and the sweep. */
void compose_summary(run *r);
/* Those of the headline's sentences without which the first table would mislead. */
words like_for_like_sentences(const run *r);
/* advice.c: what to pick for which need. */
void compose_advice(run *r);
/* A note for each strategy that is picked for the first so many needs. */
words limits_of_picks(const run *r, size_t needs);
/* expressiveness.c */
void compose_expressiveness(run *r);
/* speed_tables.c: a table for each workload, and every figure in one. */
void compose_speed(run *r);
/* set_up.c: the machine, the backends, and what was left out. */
void compose_set_up(run *r);
const char *set_up_in_a_line(const run *r);
/* builds.c: how the programs that ran were built. compose_set_up calls it. */
void compose_builds(run *r);

/* The case that the ladder is drawn from, or NULL. */
const bench_case *ladder_case(const run *r);

/* The rest is cell_text.c. These two add to a table's last row, and take NULL for a blank. */

/* The cell's time, or its status. */
void add_time(table *t, const cell *one);
/* "7.90x" against r->against, "tie" or "unclear". */
void add_ratio(const run *r, table *t, const cell *one);
/* Adds a note if the ratio of the two is not what a reader gets by dividing their times. */
void explain_ratio(table *t, const cell *above, const cell *below);
const char *interval_text(estimate e);

case_list cases_of(const run *r, const char *family);
words families(const run *r);
/* "100" for ring/100. */
const char *name_in_family(const bench_case *c);

/* The strategies with a cell in any of the cases, fastest on the first case first. */
strategy_list ranked(const run *r, case_list cases);
/* Adds to the table's notes what the input was, and why cells are empty. */
void explain_cells(table *t, case_list cases);

#endif
