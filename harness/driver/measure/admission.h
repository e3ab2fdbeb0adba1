/* Only a backend that does what it claims is timed. */
#ifndef ADMISSION_H
#define ADMISSION_H

#include "run.h"

void exclude_nonconforming(run *r);
/* After the probes. */
void exclude_broken_claims(run *r);

#endif
