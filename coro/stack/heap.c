#include "../core/process.h"

#include <malloc.h>

enum { LARGE_BURST = 16 << 20 };

void coro_heap_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* A large burst earns a trim each time that it shrinks to an eighth, so the cost per block stays
   small. There is no lock: a race can only make a trim early or late. */
__attribute__((noinline)) void coro_heap_settle(void) {
    coro_heap_count *count = &coro_process.heap;
    coro_thread *here = coro_here();
    long live = __atomic_add_fetch(&count->live, here->heap_change, __ATOMIC_RELAXED);
    long peak = __atomic_load_n(&count->peak, __ATOMIC_RELAXED);
    here->heap_change = 0;
    bool shrunk = live <= peak / 8 && (peak - live >= LARGE_BURST ||
                                       __atomic_load_n(&count->draining, __ATOMIC_RELAXED));
    if (live > peak || shrunk) {
        __atomic_store_n(&count->peak, live, __ATOMIC_RELAXED);
        __atomic_store_n(&count->draining, shrunk && live > CORO_HEAP_BATCH, __ATOMIC_RELAXED);
    }
    if (shrunk)
        coro_heap_trim();
}
