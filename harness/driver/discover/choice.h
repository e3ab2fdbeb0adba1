/* Which of the backends and cases a run is to use. */
#ifndef CHOICE_H
#define CHOICE_H

#include "run.h"

/* These end the program on a name that is not there, and list those that are. */
void choose_backends(run *r);
void choose_cases(run *r); /* of r->base too */

/* Sets r->against and r->threads, from the backends that can be timed. */
void choose_sides(run *r);

#endif
