/* A function's instructions, with every jump and call linked to where it goes. */
#ifndef BODY_H
#define BODY_H

#include "instruction.h"

/* Beyond this, a function would take more than its share of the memory. */
enum { LARGEST_FUNCTION = 4 << 20 };

typedef struct {
    function *of;
    VECTOR(instruction) code; /* in order, with a STOP after each part; then each JUMP_TO_ANY */
    VECTOR(uint32_t) targets;
    uint32_t entry, decoded_count;
} body;

/* Reuses what `to` has allocated. On failure it sets the file's problem. */
bool read_body(body *to, function *f);
/* Of the instruction that holds the address, or NOWHERE. */
uint32_t index_at(const body *b, uint64_t address);
bool goes_on(const instruction *i);

/* The steps of read_body. */

/* Works out what it can of calls through registers, callbacks and threads' functions, and records
   them in the references. Leaves in `to.number` of a JUMP_TO_POINTER the table that it may use. */
void resolve_pointers(body *b);
/* Gives each switch its hazards, and rewrites it as a jump to where it wakes. */
void recognise_switches(body *b);
/* False if the tables are too large to follow. */
bool link_jump_tables(body *b);

/* yields.c: leaves hazards only where the function yields, and adds those of its calls. */
void mark_yields(body *b);

#endif
