/* The macros of coro/core/macros.h, for bodies that have no stack. */
#ifndef CORO_STACKLESS_MACROS_H
#define CORO_STACKLESS_MACROS_H

static inline coro_frame *coro_duff_begin(coro *self) {
    if (CORO_UNLIKELY(self->context.phase != CORO_DUFF_CALLED))
        coro_fatal("a macro body was called directly, or with another's `self`: use CORO_CALL");
    self->context.phase = CORO_DUFF_BEGUN;
    return self->context.top;
}

static inline void *coro_duff_locals(coro *self, coro_frame *frame, size_t size, size_t alignment) {
    if (frame->point == 0)
        frame->locals = coro_duff_reserve(&self->context, size, alignment);
    return frame->locals;
}

static inline void *coro_duff_yield(coro *self, const coro *running, void *value) {
    coro_check_self(self == running);
    self->context.phase = CORO_DUFF_YIELDED;
    return value;
}

static inline void *coro_duff_transfer(coro *self, const coro *running, coro *to, void *value) {
    value = coro_duff_yield(self, running, value);
    coro_ask_resumer_to_transfer(self, to);
    return value;
}

static inline void *coro_duff_call(coro *self, const coro *running, coro_body *body, void *arg) {
    coro_check_self(self == running);
    coro_context *context = &self->context;
    coro_frame *callee = (coro_frame *)coro_duff_reserve(context, sizeof *callee, sizeof(void *));
    callee->caller = context->top;
    callee->body = body;
    callee->arg = arg;
    callee->point = 0;
    callee->loops = 0;
    context->top = callee;
    context->phase = CORO_DUFF_CALLING;
    return NULL;
}

static inline coro *coro_duff_begin_loop(coro *self, coro_frame *frame, coro *source) {
    self->context.innermost_loop = coro_loop_begin(self, source, self->context.innermost_loop);
    frame->loops++;
    return source;
}

/* A stop inside an inner switch leaves its case label there, so the outer one finds no label. */
#define CORO_BEGIN(self, frame, ...)                                                               \
    struct coro_locals {                                                                           \
        __VA_ARGS__ char coro_never_empty;                                                         \
    };                                                                                             \
    coro *const coro_running = (self);                                                             \
    coro_frame *const coro_own_frame = coro_duff_begin(coro_running);                              \
    struct coro_locals *const frame __attribute__((unused)) =                                      \
        (struct coro_locals *)coro_duff_locals(coro_running, coro_own_frame,                       \
                                               sizeof(struct coro_locals),                         \
                                               __alignof__(struct coro_locals));                   \
    void *const coro_received __attribute__((unused)) =                                            \
        coro_own_frame->point ? coro_running->context.received : NULL;                             \
    switch (coro_own_frame->point) {                                                               \
    default:                                                                                       \
        coro_fatal("a body without a stack yielded or called from inside a `switch`");             \
    case 0:

#define CORO_END(result)                                                                           \
    return (result);                                                                               \
    }                                                                                              \
    __builtin_unreachable()

#define CORO_STOP_AT(number, step)                                                                 \
    do {                                                                                           \
        coro_own_frame->point = (number);                                                          \
        return (step);                                                                             \
    case (number):;                                                                                \
    } while (0)
#define CORO_STOP(step) CORO_STOP_AT(__COUNTER__ + 1, step)

#define CORO_YIELD(self, value) CORO_STOP(coro_duff_yield(self, coro_running, value))
#define CORO_TRANSFER(self, to, value) CORO_STOP(coro_duff_transfer(self, coro_running, to, value))
#define CORO_CALL(self, body, arg) CORO_STOP(coro_duff_call(self, coro_running, body, arg))

#define CORO_FOR_EACH_IN(self, item, handle, source)                                               \
    for ((handle) = coro_duff_begin_loop(self, coro_own_frame, source); (handle);                  \
         coro_duff_end_loops(&(self)->context, handle), (handle) = NULL)                           \
        while (coro_next(handle, &(item)))

#endif
