/* coro_stack_used, for each kind of stack. */
#include "used.h"
#include "../backend/storage.h"
#include "touched.h"

__attribute__((unused)) static size_t depth(char *low, const char *top) {
    char *lowest = coro_lowest_touched_page(low, top);
    return lowest ? (size_t)(top - lowest) : 0;
}

#ifdef CORO_BACKEND_POOLED_STACK

static void *never_run(coro *self, void *arg) {
    (void)self;
    return arg;
}

/* Some libraries keep their own data at a stack's low end. A new coroutine shows how much. */
static size_t backends_share(size_t stack_size) {
    int callers_errno = coro_errno;
    coro *blank = coro_new(never_run, NULL, &(coro_options){.stack_size = stack_size});
    coro_errno = callers_errno;
    if (!blank)
        return SIZE_MAX;
    char *low = coro_bounds_of(blank).low, *first_free = low;
    while (first_free < (char *)blank &&
           coro_lowest_touched_page(first_free, (char *)blank) == first_free)
        first_free += coro_page_size();
    coro_free(blank);
    return (size_t)(first_free - low);
}

size_t coro_measure_stack(const coro *c) {
    const coro_stack *stack = (const coro_stack *)((const char *)c + CORO_BLOCK_SIZE);
    if (stack->use != CORO_STACK_MEASURED)
        return 0;
    size_t used = depth(stack->low, (const char *)c);
    if (used < c->stack_size)
        return used;
    size_t size = coro_class_size(stack->size_class), share = backends_share(size);
    if (share >= size)
        return 0;
    /* One that came as far as that data may have gone on into its last page. */
    size_t above_share = depth(stack->low + share, (const char *)c);
    return above_share < used - share ? above_share : used;
}

#endif

#if CORO_MUST_FINISH

/* A block's `stack_used` is this while the body runs on a clean stack, and then the answer. */
#define IS_RUNNING SIZE_MAX

static size_t depth_of_thread(const coro *c) {
    return depth(coro_bounds_of(c).low, c->after_body);
}

void coro_measure_thread_from_here(coro *self) {
    enum { ROOM_FOR_CALLS = 1024 };
    self->stack_used = 0;
    if (!__atomic_load_n(&coro_process.pool.is_measuring, __ATOMIC_RELAXED) || CORO_POOLS_STACKS)
        return;
    char *low = coro_bounds_of(self).low, *top = (char *)coro_stack_pointer() - ROOM_FOR_CALLS;
    if (!low || (uintptr_t)low % coro_page_size())
        return;
    coro_pages_keep_small(low, top);
    coro_pages_clean(low, top); /* the C library reuses stacks too */
    self->stack_used = IS_RUNNING;
}

/* The C library discards the pages of a thread that has ended. */
void coro_measure_thread_at_end(coro *self) {
    if (self->stack_used)
        self->stack_used = depth_of_thread(self);
}

#endif

#ifndef CORO_BACKEND_POOLED_STACK

size_t coro_measure_stack(const coro *c) {
#if CORO_MUST_FINISH && CORO_HAS(CORO_KERNEL_THREAD) && defined CORO_BACKEND_KNOWS_BOUNDS
    if (!coro_family_has_started(c))
        return coro_page_size();
    return c->stack_used == IS_RUNNING ? depth_of_thread(c) : c->stack_used;
#else
    (void)c;
    return 0;
#endif
}

#endif
