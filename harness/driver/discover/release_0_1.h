/* Lets a build of release 0.1 be the base of a comparison. It has no manifest, and its programs
   speak an earlier protocol, so both are translated. */
#ifndef RELEASE_0_1_H
#define RELEASE_0_1_H

#include "program.h"

/* Empty if the folder is no such build. */
records manifest_of_0_1(const char *folder);

outcome run_program_of_0_1(const program *p, command request);

#endif
