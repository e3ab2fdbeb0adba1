/* What the parts of a prober share. */
#ifndef PROBER_H
#define PROBER_H

#include "probe.h"

/* In order of registration. */
probe *prober_probes(void);

/* Starts a record, and says which file malloc and free come from. */
void prober_say_allocator(void);

#endif
