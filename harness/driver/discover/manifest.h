/* What a build folder holds, as its manifest lists it. */
#ifndef MANIFEST_H
#define MANIFEST_H

#include "run.h"

/* The folder that this program is in. */
const char *own_build_folder(void);

words backend_names(const run *r);

/* Adds the backends that the options choose, with their programs, and the baselines' worker. */
void find_backends(run *r);

#endif
