/* What copy.c and shared_stack.c have in common. */
#include "storage.h"

#define shared coro_copy_shared

/* The part of a thread's state that a switch does not use. */
typedef struct coro_copy_owner {
    coro_stack *stack;
    coro_copy_stack *thread;
    struct coro_copy_owner *next; /* in its bucket */
    coro *orphan;                 /* freed by another thread while it was the occupant */
    coro_context **waiting;       /* those that have stepped aside, outermost first */
    size_t waiting_count, waiting_capacity;
    size_t largest_asked; /* stack_size */
    bool went_deep;
    size_t faulted_at_discard;
    uint64_t last_look;
} coro_copy_owner;

/* Up to this much of a shared stack may stay resident when no coroutine is on it. */
enum { CORO_COPY_SHALLOW = 256 << 10 };

static inline void coro_copy_free_buffer(coro_copy_buffer *buffer) {
    if (buffer->bytes)
        coro_heap_give(buffer->bytes, buffer->capacity);
    *buffer = (coro_copy_buffer){0};
}

static inline size_t coro_copy_live_size(const coro_context *context) {
    return (size_t)(shared.frames_end - (char *)context->words[CORO_SP]);
}

/* Valgrind is told of copies on the slower path only, so under it no frame counts as small. */
static inline bool coro_copy_under_valgrind(void) {
    return CORO_UNLIKELY(shared.small_start > shared.frames_end);
}
