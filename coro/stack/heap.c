#include "../core/process.h"

#include <malloc.h>

enum { LARGE_BURST = 16 << 20, PLUNGER_SIZE = 65 << 10 };

#define PLUNGERS (sizeof coro_process.heap.plungers / sizeof(void *))

/* malloc_trim leaves the top of every heap but the main thread's. glibc trims that only when a
   block of 64 KiB is freed in the same heap. So in a large burst each thread sets one aside,
   untouched. */
static void set_plunger_aside(coro_heap_count *count, coro_thread *here) {
    unsigned generation = __atomic_load_n(&count->generation, __ATOMIC_RELAXED) + 1;
    if (here->plunger_generation == generation)
        return;
    here->plunger_generation = generation;
    unsigned slot = __atomic_fetch_add(&count->plungers_made, 1, __ATOMIC_RELAXED) % PLUNGERS;
    free(__atomic_exchange_n(&count->plungers[slot], malloc(PLUNGER_SIZE), __ATOMIC_ACQ_REL));
}

static void trim(coro_heap_count *count, long live) {
    if (live < LARGE_BURST / 2) {
        __atomic_add_fetch(&count->generation, 1, __ATOMIC_RELAXED);
        for (size_t slot = 0; slot < PLUNGERS; slot++)
            free(__atomic_exchange_n(&count->plungers[slot], NULL, __ATOMIC_ACQ_REL));
    }
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void coro_heap_trim(void) {
    trim(&coro_process.heap, __atomic_load_n(&coro_process.heap.live, __ATOMIC_RELAXED));
}

/* A large burst earns a trim each time that it shrinks to an eighth, so the cost per block stays
   small. There is no lock: a race can only make a trim early or late. */
__attribute__((noinline)) void coro_heap_settle(void) {
    coro_heap_count *count = &coro_process.heap;
    coro_thread *here = coro_here();
    long live = __atomic_add_fetch(&count->live, here->heap_change, __ATOMIC_RELAXED);
    long peak = __atomic_load_n(&count->peak, __ATOMIC_RELAXED);
    if (here->heap_change > 0 && live >= LARGE_BURST / 2)
        set_plunger_aside(count, here);
    here->heap_change = 0;
    bool shrunk = live <= peak / 8 && (peak - live >= LARGE_BURST ||
                                       __atomic_load_n(&count->draining, __ATOMIC_RELAXED));
    if (live > peak || shrunk) {
        __atomic_store_n(&count->peak, live, __ATOMIC_RELAXED);
        __atomic_store_n(&count->draining, shrunk && live > CORO_HEAP_BATCH, __ATOMIC_RELAXED);
    }
    if (shrunk)
        trim(count, live);
}
