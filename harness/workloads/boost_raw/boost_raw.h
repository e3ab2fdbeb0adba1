/* The rival boost-raw: Boost.Context as its best users have it, with no checks and nothing of ours
   around it. Each workload's version is NAME_boost.baselines.c, in that workload's folder. */
#ifndef BOOST_RAW_H
#define BOOST_RAW_H

#include "workload.h"

#ifdef HAVE_BOOST
#include "fcontext.h"

enum { RAW_STACK_SIZE = 64 << 10 };

/* Lies at the top of the stack that it stands for. */
typedef struct __attribute__((aligned(16))) raw_stack {
    struct raw_stack *next_free;
} raw_stack;

extern raw_stack *free_raw_stacks;

/* Has no guard, and is never unmapped. */
raw_stack *new_raw_stack(size_t size);

typedef void task_body(fcontext_transfer first);

typedef struct {
    fcontext context;
    raw_stack *stack;
} task;

static inline task make_task(task_body *body) {
    raw_stack *stack = free_raw_stacks;
    if (CORO_LIKELY(stack))
        free_raw_stacks = stack->next_free;
    else
        stack = new_raw_stack(RAW_STACK_SIZE);
    return (task){make_fcontext(stack, RAW_STACK_SIZE, body), stack};
}

static inline void free_task(task t) {
    t.stack->next_free = free_raw_stacks;
    free_raw_stacks = t.stack;
}

/* Switches to `*other`, in either direction. Returns what comes back. */
CORO_INLINE uintptr_t jump_with(fcontext *other, uintptr_t value) {
    fcontext_transfer back = jump_fcontext(*other, (void *)value);
    *other = back.from;
    return (uintptr_t)back.data;
}

CORO_INLINE uintptr_t next_number_at(fcontext *source) {
    return jump_with(source, 0);
}

/* Runs `body` with `arg` up to its first jump back. */
static inline task start_body(task_body *body, const void *arg) {
    task t = make_task(body);
    jump_with(&t.context, (uintptr_t)arg);
    return t;
}

/* Times the taking of `count` numbers, and folds them. */
static inline uintptr_t time_jumps(fcontext source, size_t count) {
    uintptr_t answer = 0;
    clock_start();
    for (; count; count--)
        answer = fold(answer, next_number_at(&source));
    clock_stop();
    return answer;
}

#define BOOST_RUN(function) .run = (function)
#else
#define BOOST_RUN(function) .missing = "needs Boost.Context (package libboost-context-dev)"
#endif

#ifdef __aarch64__ /* there it leaves FPCR alone */
#define BOOST_OWN_FP 0
#else
#define BOOST_OWN_FP CORO_OWN_FP
#endif

#define BOOST_RAW(...)                                                                             \
    BASELINE(.name = "boost-raw", .role = "coroutines",                                            \
             .capabilities = CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS |             \
                             CORO_MIGRATES | CORO_SAME_THREAD | BOOST_OWN_FP,                      \
             .limits = "as timed, it has no stack guard and no misuse checks",                     \
             .about = "Boost.Context without our layer, on unguarded stacks from a free list",     \
             __VA_ARGS__)

#endif
