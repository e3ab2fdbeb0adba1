/* Moving coroutines on and off the shared stack. */
#include "coro.h"
#include "tools/valgrind.h"

#include <stdlib.h>
#include <string.h>

__attribute__((tls_model("initial-exec"))) __thread coro_copy_stack coro_copy_shared;

#define shared coro_copy_shared

enum { RED_ZONE = 128 }; /* unused here, but valgrind expects it */

static size_t live_size(const coro_context *context) {
    return (size_t)(shared.frames_end - (char *)context->words[CORO_SP]);
}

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
    size_t size = live_size(context);
    size_t had = shared.spare.capacity;
    if (had < size || had > 4 * size + SLACK) {
        /* Exact at first. One whose depth varies gets room to go on varying. */
        size_t capacity = had ? 2 * size : size;
        free(shared.spare.bytes);
        shared.spare = (coro_copy_buffer){malloc(capacity), capacity};
        if (!shared.spare.bytes)
            coro_fatal("out of memory while copying a coroutine's stack");
    }
    memcpy(shared.spare.bytes, context->words[CORO_SP], size);
    context->words[CORO_SP] = (char *)context->words[CORO_SP] + CORO_COPY_ON_HEAP;
    context->frames.large = shared.spare;
    shared.spare = (coro_copy_buffer){0};
}

/* The shared return address is still there, even if a finished body has popped it. */
__attribute__((noinline, cold)) static void tell_valgrind(const coro_context *arriving) {
    coro_valgrind_reuse((char *)arriving->words[CORO_SP] - RED_ZONE,
                        live_size(arriving) + RED_ZONE);
    coro_valgrind_revive(shared.frames_end, sizeof(void *));
}

__attribute__((noinline)) static void restore_large(coro_context *context) {
    if (shared.spare.bytes)
        free(shared.spare.bytes);
    shared.spare = context->frames.large;
    context->words[CORO_SP] = (char *)context->words[CORO_SP] - CORO_COPY_ON_HEAP;
    if (CORO_UNLIKELY(shared.small_start > shared.frames_end))
        tell_valgrind(context);
    memcpy(context->words[CORO_SP], shared.spare.bytes, live_size(context));
}

void coro_copy_move_in(coro_context *context) {
    coro_context *leaving = shared.occupant;
    shared.occupant = context;
    if (CORO_LIKELY(leaving)) {
        if (CORO_LIKELY((char *)leaving->words[CORO_SP] >= shared.small_start))
            copy_small(leaving->frames.small, small_frames());
        else
            save_large(leaving);
    }
    if (CORO_LIKELY(!coro_copy_on_heap(context)))
        copy_small(small_frames(), context->frames.small);
    else
        restore_large(context);
}

void *coro_copy_serve_requests(coro_context *requester, void *value) {
    while (shared.requested) {
        coro_context *child = shared.requested;
        shared.requested = NULL;
        value = coro_copy_serve_requests(child, coro_copy_run(child, value));
        value = coro_copy_run(requester, value);
    }
    return value;
}

/* start.S jumps here with the body's result. What a finished coroutine leaves needs no saving. */
__attribute__((used, visibility("hidden"))) void coro_copy_finish(void *result) {
    CORO_OUTERMOST_FRAME();
    coro_context *context = shared.running;
    shared.occupant = NULL;
    coro_context_returned(context);
    coro_swap(context, result);
}
