#include "boost_raw/boost_raw.h"
#include "ring.h"

#ifdef HAVE_BOOST
static void count_from(fcontext_transfer member) {
    for (volatile uintptr_t count = (uintptr_t)member.data;; count++)
        jump_with(&member.from, count);
}

/* A handle points at the saved registers, and the body's local is in the next cache line. To ask
   for a third line would cost a miss for nothing. */
CORO_INLINE void prefetch(void *context) {
    coro_prefetch_bytes((uintptr_t)context, 64 + 1);
}

static uintptr_t run(const job *j) {
    const ring *r = j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        r->turns[r->place_of[member]] = start_body(count_from, (void *)member).context;
    }
    return time_laps(j, next_number_at, prefetch);
}
#endif

BOOST_RAW(.workload = "ring", BOOST_RUN(run));
