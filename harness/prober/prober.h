/* What the parts of a prober share. It talks to the driver in lines of key=value on stdout. */
#ifndef PROBER_H
#define PROBER_H

#include "probe.h"

/* In order of registration. */
probe *prober_probes(void);

/* Unbuffered, so that it is there after a crash. */
void prober_say(const char *key, const char *value);

/* Says which file malloc and free come from. */
void prober_say_allocator(void);

#endif
