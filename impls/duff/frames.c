/* The heap segments that hold a coroutine's frames. */
#include "core/cleanup.h"
#include "storage.h"

enum { FIRST_SEGMENT = 1024 };

typedef struct coro_segment segment;

static size_t capacity(const segment *s) {
    return (size_t)(s->limit - (const char *)(s + 1));
}

static void free_from(segment *s) {
    while (s) {
        segment *following = s->following;
        coro_heap_give(s, sizeof *s + capacity(s));
        s = following;
    }
}

/* Segments are kept for the next descent, unless one is too small for the frame in hand. */
void coro_duff_grow(coro_context *context, size_t size) {
    segment *current = context->segment;
    segment **link = current ? &current->following : &context->first_segment;
    size_t used =
        current ? current->used_before + (size_t)(context->next - (char *)(current + 1)) : 0;
    if (!*link || capacity(*link) < size) {
        free_from(*link);
        if (used + size > context->budget) {
            coro_report_overflow(context->first.body, context->budget);
            abort();
        }
        size_t wanted = current ? 2 * capacity(current) : FIRST_SEGMENT;
        size_t left = context->budget - used;
        wanted = wanted < size ? size : wanted > left ? left : wanted;
        segment *fresh = coro_heap_take(sizeof *fresh + wanted);
        if (!fresh)
            coro_fatal("out of memory for a coroutine's frames");
        *fresh = (segment){current, NULL, (char *)(fresh + 1) + wanted, 0};
        *link = fresh;
    }
    (*link)->used_before = used;
    context->segment = *link;
    context->next = (char *)(*link + 1);
    context->limit = (*link)->limit;
}

/* Steps back to the segment that `next` lies in. */
void coro_duff_unwind(coro_context *context) {
    segment *s = context->segment;
    while (s && (uintptr_t)context->next - (uintptr_t)(s + 1) >= capacity(s))
        s = s->previous;
    context->segment = s;
    context->limit = s ? s->limit : context->room + sizeof context->room;
}

/* Ends the running body's loops, from the innermost out to the one over that source, or all. */
void coro_duff_end_loops(coro_context *context, const coro *last_source) {
    for (bool was_last = false; !was_last && context->top->loops; context->top->loops--) {
        was_last = context->innermost_loop->loop.source == last_source;
        context->innermost_loop = coro_loop_end(context->innermost_loop);
    }
}

void coro_context_destroy(coro_context *context) {
    free_from(context->first_segment);
}
