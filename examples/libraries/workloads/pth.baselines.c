#ifdef HAVE_PTH
#include <pth.h>

typedef pth_uctx_t switch_state;
#include "task.h"

static pth_uctx_t outside;

static void prepare(task *t, void (*entry)(void *)) {
    if ((!outside && !pth_uctx_create(&outside)) || !pth_uctx_create(&t->state) ||
        !pth_uctx_make(t->state, new_stack().low, STACK_SIZE, NULL, entry, t, NULL))
        job_cannot_make(errno);
}

static inline void switch_in(task *t) {
    pth_uctx_switch(outside, t->state);
}

static inline void switch_out(task *t) {
    pth_uctx_switch(t->state, outside);
}

#define RAW "pth-raw"
#include "raw.h"
#endif
