/* Moving coroutines on and off the shared stack. */
#include "shared_stack.h"
#include "tools/valgrind.h"

#include <string.h>

enum {
    RED_ZONE = 128,         /* unused here, but valgrind expects it */
    MOST_WAITING = 1 << 20, /* which keeps runaway nesting from the heap */
    FEW_WAITING = 64,
};

/* A fixed count of single words: no branch, and no vector load to stall on a recent store. */
static inline void copy_small(volatile uintptr_t *to, const volatile uintptr_t *from) {
#pragma GCC unroll 16
    for (int i = 0; i < CORO_COPY_WORDS; i++)
        to[i] = from[i];
}

static inline uintptr_t *small_frames(void) {
    return (uintptr_t *)shared.frames_end - CORO_COPY_WORDS;
}

__attribute__((noinline)) static void save_large(coro_context *context) {
    enum { SLACK = 2048 };
    size_t size = coro_copy_live_size(context);
    size_t had = shared.spare.capacity;
    if (had < size || had > 4 * size + SLACK) {
        /* Exact at first. One whose depth varies gets room to go on varying. */
        size_t capacity = had ? 2 * size : size;
        coro_copy_free_buffer(&shared.spare);
        shared.spare = (coro_copy_buffer){coro_heap_take(capacity), capacity};
        shared.owner->went_deep |= size > CORO_COPY_SHALLOW;
        if (!shared.spare.bytes)
            coro_fatal("out of memory while copying a coroutine's stack");
    }
    memcpy(shared.spare.bytes, context->words[CORO_SP], size);
    if (coro_copy_under_valgrind()) /* a stale copy would hide a leak */
        coro_valgrind_reuse(context->words[CORO_SP], size);
    context->words[CORO_SP] = (char *)context->words[CORO_SP] + CORO_COPY_ON_HEAP;
    context->frames.large = shared.spare;
    shared.spare = (coro_copy_buffer){0};
}

/* The shared return address is still there, even if a finished body has popped it. */
__attribute__((noinline, cold)) static void restore_under_valgrind(char *sp, size_t size) {
    coro_valgrind_reuse(sp - RED_ZONE, size + RED_ZONE);
    coro_valgrind_revive(shared.frames_end, sizeof(void *));
    memcpy(sp, shared.spare.bytes, size);
    coro_valgrind_reuse(shared.spare.bytes, shared.spare.capacity);
}

__attribute__((noinline)) static void restore_large(coro_context *context) {
    coro_copy_free_buffer(&shared.spare);
    shared.spare = context->frames.large;
    context->words[CORO_SP] = (char *)context->words[CORO_SP] - CORO_COPY_ON_HEAP;
    if (coro_copy_under_valgrind())
        restore_under_valgrind(context->words[CORO_SP], coro_copy_live_size(context));
    else
        memcpy(context->words[CORO_SP], shared.spare.bytes, coro_copy_live_size(context));
}

void coro_copy_move_in(coro_context *context) {
    coro_context *leaving = shared.occupant;
    if (CORO_LIKELY(leaving)) {
        if (CORO_LIKELY((char *)leaving->words[CORO_SP] >= shared.small_start))
            copy_small(leaving->frames.small, small_frames());
        else
            save_large(leaving);
    }
    /* Only now may another thread free the one that left. */
    __atomic_store_n(&shared.occupant, context, __ATOMIC_RELEASE);
    if (CORO_LIKELY(!coro_copy_on_heap(context)))
        copy_small(small_frames(), context->frames.small);
    else
        restore_large(context);
}

__attribute__((noinline)) static void resize_waiting(coro_copy_owner *own, size_t capacity) {
    if (capacity > MOST_WAITING)
        coro_fatal("stack overflow: coroutines are nested over a million deep");
    own->waiting = realloc(own->waiting, capacity * sizeof(coro_context *)); // NOLINT: fatal
    own->waiting_capacity = capacity;
    if (!own->waiting)
        coro_fatal("out of memory while resuming one coroutine from another");
}

/* A loop, since nesting must not use up the thread's stack. */
void *coro_copy_serve_requests(coro_context *context, void *value) {
    coro_copy_owner *own = shared.owner;
    for (;; own = shared.owner) {
        if (shared.requested) {
            if (CORO_UNLIKELY(own->waiting_count == own->waiting_capacity))
                resize_waiting(own, own->waiting_count ? 2 * own->waiting_count : FEW_WAITING);
            own->waiting[own->waiting_count++] = context;
            context = shared.requested;
            shared.requested = NULL;
        } else if (own->waiting_count) {
            context = own->waiting[--own->waiting_count];
        } else {
            break;
        }
        value = coro_copy_run(context, value);
    }
    if (CORO_UNLIKELY(own->waiting_capacity > CORO_COPY_SHALLOW / sizeof(coro_context *)))
        resize_waiting(own, FEW_WAITING);
    return value;
}

/* start.S jumps here with the body's result. What a finished coroutine leaves needs no saving. */
__attribute__((used, visibility("hidden"))) void coro_copy_finish(void *result) {
    CORO_OUTERMOST_FRAME();
    coro_context *context = shared.running;
    shared.occupant = NULL;
    coro_context_returned(context);
    coro_x64_leave(context, NULL, result); /* the saved stack pointer tells whose block it is */
}
