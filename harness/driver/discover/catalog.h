/* The cases and who enters them, as the workers describe them. */
#ifndef CATALOG_H
#define CATALOG_H

#include "run.h"

/* Adds every case, with a cell for each strategy that enters it, and adds the baselines. */
void find_cases(run *r);

/* Keeps a backend from being timed. */
void exclude_backend(run *r, strategy *backend, status why, const char *reason);

#endif
