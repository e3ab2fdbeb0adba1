/* Today's form of the 2003 crash. A compiler assumes that a function stays on one thread, so it may
   work out a thread-local's address once and keep it across a yield. Whether it does depends on the
   shape of the code, so each probe tries two. */
#include "probe.h"

#include <errno.h>

enum { STEPS = 3 };

static __thread int variable;
CORO_TLS_ACCESSOR(variable_address, variable)

typedef struct {
    const char *what;
    uintptr_t (*afresh)(void);
    coro_body *straight, *loop;
} way;

static const way *current;
static const char *shape;
static uintptr_t last_truth;
static int comparisons, moves;

static void compare_now(uintptr_t used) {
    uintptr_t truth = current->afresh();
    if (used != truth)
        probe_fail("%s was still the old thread's, in %s", current->what, shape);
    moves += last_truth && truth != last_truth;
    last_truth = truth;
    comparisons++;
}

/* Never inlined, so the truth is worked out after the move. */
static void (*volatile compare)(uintptr_t used) = compare_now;

/* Defines a `way` in which a body evaluates `used`, which should equal `truth`. */
#define WAY(name, used, truth)                                                                     \
    static uintptr_t name##_afresh(void) {                                                         \
        return (uintptr_t)(truth);                                                                 \
    }                                                                                              \
    static void *name##_straight(coro *self, void *arg) {                                          \
        CORO_BEGIN(self, my, );                                                                    \
        compare((uintptr_t)(used));                                                                \
        CORO_YIELD(self, NULL);                                                                    \
        compare((uintptr_t)(used));                                                                \
        CORO_YIELD(self, NULL);                                                                    \
        compare((uintptr_t)(used));                                                                \
        CORO_END(arg);                                                                             \
    }                                                                                              \
    static void *name##_loop(coro *self, void *arg) {                                              \
        CORO_BEGIN(self, my, );                                                                    \
        for (;;) {                                                                                 \
            compare((uintptr_t)(used));                                                            \
            CORO_YIELD(self, NULL);                                                                \
        }                                                                                          \
        CORO_END(arg);                                                                             \
    }                                                                                              \
    static const way name = {#used, name##_afresh, name##_straight, name##_loop};

WAY(plain_address, &variable, &variable)
WAY(plain_errno, &errno, &errno)
WAY(plain_self, pthread_self(), pthread_self())
WAY(accessed_address, variable_address(), &variable)
WAY(accessed_errno, &coro_errno, &errno)
WAY(accessed_self, coro_thread_self(), pthread_self())

static void move_about(coro_body *body, const char *its_shape) {
    shape = its_shape;
    last_truth = 0;
    comparisons = 0;
    coro *c = probe_new_migrant(body, NULL);
    for (int thread = 0; thread < STEPS; thread++)
        probe_resume_on(thread, c);
    PROBE_SET_UP(comparisons == STEPS);
}

static void try_way(const way *chosen) {
    current = chosen;
    move_about(chosen->straight, "straight-line code");
    move_about(chosen->loop, "a loop");
}

static void conclude(void) {
    if (moves)
        probe_pass("right after every move");
    PROBE_SET_UP(!CORO_HAS(CORO_SAME_THREAD));
    probe_pass("never stale, as the coroutine keeps a thread of its own");
}

#define STALE "thread-locals, errno or pthread_self() go stale"
#define AFTER_A_MOVE .group = "thread-locals", .needs = CORO_MIGRATES, .repeat = PROBE_EACH_BUILD

PROBE("tls-address", AFTER_A_MOVE, .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_MOVING,
      .symptom = STALE,
      .property = "After a move to another thread, &variable is the new thread's.",
      .advice = "Reach thread-locals through CORO_TLS_ACCESSOR, or do not set `migrates`.",
      .question = "its form today", .question_order = 4,
      .if_none_fail = "Today's form of it, a thread-local's address kept across a move between "
                      "threads, did not show with this compiler.",
      .if_some_fail = "Today's form of it is the compiler's doing, and needs a coroutine that "
                      "moves between threads. It shows") {
    try_way(&plain_address);
    conclude();
}

PROBE("tls-errno", AFTER_A_MOVE, .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_MOVING,
      .symptom = STALE, .property = "After a move to another thread, errno is the new thread's.",
      .advice = "Write coro_errno for errno in a coroutine that moves.") {
    try_way(&plain_errno);
    conclude();
}

PROBE("tls-self", AFTER_A_MOVE, .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_MOVING,
      .symptom = STALE,
      .property = "After a move to another thread, pthread_self() is the new thread's.",
      .advice = "Call coro_thread_self() in a coroutine that moves.") {
    try_way(&plain_self);
    conclude();
}

PROBE("tls-accessor", .group = "threads", .needs = CORO_MIGRATES, .checks = CORO_MIGRATES,
      .repeat = PROBE_EACH_BUILD, .situation = PROBE_MOVING,
      .symptom = "even the thread-local accessors are stale",
      .property = "CORO_TLS_ACCESSOR, coro_errno and coro_thread_self() are right after a move.",
      .advice = "If they are not, do not set `migrates` with this compiler and these flags.") {
    try_way(&accessed_address);
    try_way(&accessed_errno);
    try_way(&accessed_self);
    conclude();
}
