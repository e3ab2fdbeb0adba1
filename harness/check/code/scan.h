/* The one pass over all of a file's code. It adds to the file's references and data addresses. */
#ifndef SCAN_H
#define SCAN_H

#include "program.h"

typedef enum { RETURNS, LOADS_STACK, USES_THREAD, CALLS_REGISTER, RESUMES, STACKLESS } trait;

/* Kept by address, since the functions are not all known yet. */
typedef struct {
    uint64_t site;
    trait trait;
} trait_site;

typedef struct {
    file *file;
    VECTOR(trait_site) traits;
} scan;

/* Call it for ranges in order. Returns whether this one holds more than padding. */
bool scan_range(scan *s, const section *text, const code_range *range);

#endif
