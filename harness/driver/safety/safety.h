/* The safety matrix. */
#ifndef SAFETY_H
#define SAFETY_H

#include "run.h"

/* Fills r->probes, from the backends' probers, with those that r->options choose. An unknown name
   ends the program. */
void find_probes(run *r);

/* Fills r->findings and each backend's `safety` and `risks`, and adds to r->left_out. */
void run_probes(run *r);

/* A failure, or a refusal of something that a program may rightly do. */
bool is_shortcoming(const probe *p, verdict seen);

/* Adds the leading table of what goes wrong in each situation, if any probe ran. */
void compose_situations(run *r);

/* Adds the tables of the "safety" section. */
void compose_safety(run *r);

/* Whether a probe broke, or a backend failed a capability that it claims. */
bool safety_failed(const run *r);

#endif
