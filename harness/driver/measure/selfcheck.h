/* Tests the method itself, on this machine. */
#ifndef SELFCHECK_H
#define SELFCHECK_H

#include "run.h"

/* On r->against and the chosen cases. The operands name padded builds. Prints a table,
   and returns whether every check held. */
bool check_method(run *r);

#endif
