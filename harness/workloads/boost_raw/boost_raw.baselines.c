/* Boost.Context as its own users have it, with nothing of ours around it: no checks, and stacks
   from malloc with no guard. */
#include "../ring/ring.h"

#ifdef HAVE_BOOST
#include "fcontext.h"

#include <errno.h>
#include <stdlib.h>

/* Half of Boost's default, which keeps it below the size that malloc gets from the kernel. */
enum { STACK_SIZE = 64 << 10 };

typedef struct {
    fcontext context;
    char *stack;
} task;

static inline task make_task(void (*entry)(fcontext_transfer)) {
    char *stack = malloc(STACK_SIZE);
    if (!stack)
        job_cannot_make(ENOMEM);
    return (task){make_fcontext(stack + STACK_SIZE, STACK_SIZE, entry), stack};
}

static inline uintptr_t resume_with(fcontext *context, uintptr_t value) {
    fcontext_transfer back = jump_fcontext(*context, (void *)value);
    *context = back.from;
    return (uintptr_t)back.data;
}

static void add_one(fcontext_transfer sent) {
    for (;;)
        sent = jump_fcontext(sent.from, (char *)sent.data + 1);
}

static uintptr_t pingpong(const job *j) {
    task partner = make_task(add_one);
    resume_with(&partner.context, 0);
    uintptr_t ball = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        ball = resume_with(&partner.context, ball) + 2;
    clock_stop();
    free(partner.stack);
    return ball;
}

static void yield_once(fcontext_transfer place) {
    jump_fcontext(jump_fcontext(place.from, place.data).from, (char *)place.data + 1);
}

static inline uintptr_t start_task(task *t, size_t place) {
    *t = make_task(yield_once);
    return resume_with(&t->context, place);
}

static inline uintptr_t finish_task(task *t) {
    uintptr_t result = resume_with(&t->context, 0);
    free(t->stack);
    return result;
}

#include "../lifecycle/lifecycle.h"

static void count_from(fcontext_transfer member) {
    for (volatile uintptr_t count = (uintptr_t)member.data;; count++)
        member = jump_fcontext(member.from, (void *)count);
}

static inline uintptr_t resume(void **turn) {
    return resume_with(turn, 0);
}

/* The stacks are left for the end of the process: an array of them would count as their memory. */
static uintptr_t ring_of_contexts(const job *j) {
    const ring *r = j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        fcontext *context = &r->turns[r->place_of[member]];
        *context = make_task(count_from).context; // NOLINT(clang-analyzer-unix.Malloc)
        resume_with(context, member);
    }
    return time_laps(j, resume);
}

#define RUN(function) .run = (function)
#else
#define RUN(function) .missing = "needs Boost.Context (package libboost-context-dev)"
#endif

#define BOOST_RAW(workload_name, function)                                                         \
    BASELINE(.workload = (workload_name), .name = "boost-raw", .capabilities = CORO_STACK,         \
             .limits = "as timed, it has no stack guard and no misuse checks",                     \
             .about = "Boost.Context without our layer, on unguarded stacks from malloc",          \
             RUN(function))

BOOST_RAW("pingpong", pingpong);
BOOST_RAW("lifecycle", time_bursts);
BOOST_RAW("ring", ring_of_contexts);
