#ifdef HAVE_ST
#include <st.h>

typedef st_thread_t switch_state;
#include "task.h"

static st_thread_t outside;
static bool is_new; /* so it is ready to run, and an interrupt would end its first sleep */

static void prepare(task *t, void (*entry)(void *)) {
    if (!outside && st_init() != 0)
        job_cannot_make(errno);
    outside = st_thread_self();
    t->state = or_give_up(st_thread_create((void *(*)(void *))(void *)entry, t, 0, STACK_SIZE));
    is_new = true;
}

static inline void switch_in(task *t) {
    if (!is_new)
        st_thread_interrupt(t->state);
    is_new = false;
    st_usleep(ST_UTIME_NO_TIMEOUT);
}

static inline void switch_out(task *t) {
    (void)t;
    st_thread_interrupt(outside);
    st_usleep(ST_UTIME_NO_TIMEOUT);
}

#define RAW "st-raw"
#include "raw.h"
#endif
