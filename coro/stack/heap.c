/* Control blocks on the heap. */
#include "../backend/storage.h"

#ifndef CORO_BACKEND_POOLED_STACK
#include <malloc.h>
#include <stdlib.h>

enum { MANY_BLOCKS = 1 << 14 };

/* Blocks that this thread took and has not given back, and the most since the last trim. */
static __thread __attribute__((tls_model("initial-exec"))) struct {
    long live, peak;
    bool draining; /* the last trim left blocks live, and each of those may be pinning a page */
} blocks;

__attribute__((noinline)) coro *coro_block_take(coro_thread *here, coro_bounds *bounds) {
    (void)here, (void)bounds;
    if (++blocks.live > blocks.peak) {
        blocks.peak = blocks.live;
        blocks.draining = false;
    }
    /* A context may ask for more alignment than malloc gives. */
    if (_Alignof(coro) > _Alignof(max_align_t))
        return aligned_alloc(_Alignof(coro), sizeof(coro));
    return malloc(sizeof(coro));
}

/* glibc keeps small freed blocks for ever unless told. A crowd of MANY_BLOCKS or more earns a trim
   each time that it shrinks to an eighth, so the cost per block stays small. */
__attribute__((noinline)) void coro_block_give(coro *c) {
    free(c);
    if (CORO_UNLIKELY(blocks.peak - --blocks.live >= MANY_BLOCKS || blocks.draining) &&
        blocks.live <= blocks.peak / 8) {
        blocks.peak = blocks.live;
        blocks.draining = blocks.live > 0;
#ifdef __GLIBC__
        malloc_trim(0);
#endif
    }
}
#endif
