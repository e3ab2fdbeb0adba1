/* malloc and free, for what belongs to a coroutine. glibc keeps freed memory that is not at the top
   of its heap, so these count what is in use and have it give the rest back after a burst. */
#ifndef CORO_HEAP_H
#define CORO_HEAP_H

#include "../core/thread.h"

#include <stdlib.h>

typedef struct {
    long live, peak; /* the peak is since the last trim */
    bool draining;   /* that trim left blocks live, and each of those may be pinning a page */
    unsigned generation, plungers_made;
    void *plungers[256]; /* see heap.c */
} coro_heap_count;

enum {
    CORO_HEAP_LEAST_WEIGHT = 1024, /* a small block can keep far more than its size resident */
    CORO_HEAP_BATCH = 64 << 10,
};

/* Adds this thread's change to the process's count. */
void coro_heap_settle(void);
void coro_heap_trim(void);

static inline long coro_heap_weight(size_t size) {
    return size > CORO_HEAP_LEAST_WEIGHT ? (long)size : CORO_HEAP_LEAST_WEIGHT;
}

static inline void *coro_heap_count_in(void *block, size_t size) {
    if (block &&
        CORO_UNLIKELY((coro_here()->heap_change += coro_heap_weight(size)) > CORO_HEAP_BATCH))
        coro_heap_settle();
    return block;
}

static inline void *coro_heap_take(size_t size) {
    return coro_heap_count_in(malloc(size), size);
}

/* `block` is not NULL. */
static inline void coro_heap_give(void *block, size_t size) {
    free(block);
    if (CORO_UNLIKELY((coro_here()->heap_change -= coro_heap_weight(size)) < -CORO_HEAP_BATCH))
        coro_heap_settle();
}

#endif
