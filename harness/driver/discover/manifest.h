/* What a build folder holds, as its manifest lists it. */
#ifndef MANIFEST_H
#define MANIFEST_H

#include "run.h"

/* The folder that this program is in. */
const char *own_build_folder(void);

words backend_names(const run *r);

/* Adds the backends that the options choose, with their programs, and the baselines' worker. */
void find_backends(run *r);

/* Sentences that name the sources which are missing from the programs that have run. */
words sources_left_out(const run *r);

/* Ends the program. Says what there is, and which sources that might have had the name are missing.
 */
__attribute__((noreturn)) void refuse_name(const run *r, const char *kind, const char *name,
                                           words known);

#endif
