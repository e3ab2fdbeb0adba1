/* `corobench list`. */
#ifndef LISTING_H
#define LISTING_H

#include "run.h"

/* Prints the backends, workloads and probes, and why any cannot run here. */
void print_listing(run *r);

#endif
