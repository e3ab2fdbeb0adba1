#ifdef HAVE_PCL
#include <pcl.h>

typedef coroutine_t switch_state;
#include "task.h"

static void prepare(task *t, void (*entry)(void *)) {
    t->state = or_give_up(co_create(entry, t, NULL, STACK_SIZE));
}

static inline void switch_in(task *t) {
    co_call(t->state);
}

static inline void switch_out(task *t) {
    (void)t;
    co_resume();
}

#define RAW "pcl-raw"
#include "raw.h"
#endif
