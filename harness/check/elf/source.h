/* Names and source lines, for people. */
#ifndef SOURCE_H
#define SOURCE_H

#include "image.h"

typedef struct source_index source_index;

typedef struct {
    const char *file; /* NULL without debug information */
    int line;
    const char *function; /* the inlined function that the line is in; NULL if it is in none */
} source_line;

source_index *index_sources(const image *in);

/* The innermost line that is the user's own: what coro.h or a system header inlines is put down to
   the line that calls it. */
source_line line_at(source_index *index, uint64_t address);

/* Demangled, with no parameters and no suffix such as .isra.0. */
const char *plain_name(const char *symbol_name);

#endif
