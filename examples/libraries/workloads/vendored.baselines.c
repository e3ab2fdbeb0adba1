#ifdef HAVE_LEAP
#include "../impls/vendored/library/leap.c" // NOLINT(bugprone-suspicious-include)

typedef leap_point switch_state;
#include "task.h"

static leap_point outside;

static void prepare(task *t, void (*entry)(void *)) {
    leap_prepare(&t->state, new_stack().low, STACK_SIZE, entry, t);
}

static inline void switch_in(task *t) {
    leap(&outside, &t->state);
}

static inline void switch_out(task *t) {
    leap(&t->state, &outside);
}

#define RAW "vendored-raw"
#include "raw.h"
#endif
