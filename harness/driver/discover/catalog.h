/* What a build folder holds, as its programs describe it, and what of that a run is to use. */
#ifndef CATALOG_H
#define CATALOG_H

#include "run.h"

/* The folder that this program is in. */
const char *own_home(void);

/* Adds the backends in r->home, or the chosen ones. */
void find_backends(run *r);
/* Adds every case, with a cell for each backend and baseline, and the baselines as backends. */
void find_cases(run *r);

/* These end the program on a name that is not there, and list those that are. */
void check_backend_names(const run *r);
void choose_cases(run *r);

/* Whether the options ask for this case. */
bool is_chosen(const options *o, const bench_case *c);

/* Sets r->against and r->threads, from the backends that can run. */
void choose_sides(run *r);

/* Keeps a backend from being timed. */
void exclude_backend(run *r, backend *b, status why, const char *reason);

#endif
