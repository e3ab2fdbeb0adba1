/* One mapping, cut into slots that each hold a guard and a stack. */
#ifndef CORO_CHUNK_H
#define CORO_CHUNK_H

#include "pages.h"

#include <stdint.h>

enum { CORO_MOST_SLOTS = 32 };

typedef struct coro_chunk {
    uintptr_t hidden_base; /* negated, so that a leak checker sees no pointer; 0 while unused */
    size_t stride, size;
    unsigned slots, size_class;
    uint32_t vacant, guarded; /* a bit per slot */
    bool mapped_guards, on_heap;
    coro_locking locking;
    uint16_t record_to_end[CORO_MOST_SLOTS]; /* bytes from a slot's coro_stack to its end */
    unsigned valgrind_ids[CORO_MOST_SLOTS];
    struct coro_chunk *next;    /* among those with a vacant slot, or among the unused records */
    struct coro_chunk **link;   /* what points here, among those with a vacant slot */
    struct coro_chunk *earlier; /* in every_record */
} coro_chunk;

#endif
