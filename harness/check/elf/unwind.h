/* The unwind tables, which even a stripped file keeps: where functions lie, and their handlers. */
#ifndef UNWIND_H
#define UNWIND_H

#include "image.h"

typedef struct {
    uint64_t start, size;
    uint64_t handlers; /* the address of its table of landing pads, or 0 */
    bool has_frame;    /* already at its first instruction, as the cold part of a function has */
} code_range;

typedef VECTOR(code_range) code_ranges;

/* Exceptions from the calls in that stretch of code arrive at `pad`. */
typedef struct {
    uint64_t start, size, pad;
} landing;

typedef VECTOR(landing) landings;

/* Both add to the vector, and return false if the table is damaged. */
bool read_code_ranges(const image *in, code_ranges *to);
bool read_landings(const image *in, const code_range *range, landings *to);

#endif
