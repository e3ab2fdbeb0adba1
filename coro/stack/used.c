/* coro_stack_used, for each kind of stack. */
#include "used.h"
#include "../backend/storage.h"
#include "touched.h"

#define STACK_LASTS SIZE_MAX

static size_t depth(char *low, const char *top) {
    char *lowest = coro_lowest_touched_page(low, top);
    return lowest ? (size_t)(top - lowest) : 0;
}

size_t coro_depth_start(coro_bounds stack) {
    if (!stack.low || (uintptr_t)stack.low % coro_page_size())
        return 0;
    coro_pages_keep_small(stack.low, stack.low + stack.size);
    coro_pages_clean(stack.low, stack.low + stack.size);
    return STACK_LASTS;
}

size_t coro_depth(size_t record, coro_bounds stack) {
    return record == STACK_LASTS ? depth(stack.low, stack.low + stack.size) : record;
}

#if CORO_MUST_FINISH

enum { MEASURES_THREADS = CORO_HAS(CORO_KERNEL_THREAD) && !CORO_POOLS_STACKS };

static coro_bounds thread_stack_below(const coro *c, uintptr_t top) {
    char *low = coro_bounds_of(c).low;
    return (coro_bounds){low, top - (uintptr_t)low};
}

static size_t depth_of_thread(const coro *c) {
    return c->stack_used == STACK_LASTS
               ? coro_depth(STACK_LASTS, thread_stack_below(c, (uintptr_t)c->after_body))
               : c->stack_used;
}

/* The C library reuses stacks too. */
void coro_measure_thread_from_here(coro *self) {
    enum { ROOM_FOR_CALLS = 1024 };
    self->stack_used =
        MEASURES_THREADS && coro_is_measuring_stacks()
            ? coro_depth_start(thread_stack_below(self, coro_stack_pointer() - ROOM_FOR_CALLS))
            : 0;
}

/* It discards the pages of a thread that has ended. */
void coro_measure_thread_at_end(coro *self) {
    self->stack_used = depth_of_thread(self);
}

#endif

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

#else

size_t coro_measure_stack(const coro *c) {
#if defined CORO_BACKEND_MEASURES_STACKS
    return coro_context_stack_used(&c->context);
#elif CORO_MUST_FINISH && CORO_HAS(CORO_KERNEL_THREAD) && defined CORO_BACKEND_KNOWS_BOUNDS
    return coro_family_has_started(c) ? depth_of_thread(c) : coro_page_size();
#else
    (void)c;
    return 0;
#endif
}

#endif
