#include "ring.h"
#include "contender.h"

static void *count_from(coro *self, void *member) {
    CORO_BEGIN(self, my, volatile uintptr_t count;);
    (void)OPAQUE(&my->count); /* or gcc keeps it in a register, and the stack goes untouched */
    for (my->count = (uintptr_t)member;; my->count++)
        CORO_YIELD(self, (void *)my->count);
    CORO_END(NULL);
}

CORO_INLINE void prefetch(void *member) {
    coro_prefetch(member);
}

static uintptr_t run(const job *j) {
    const ring *r = j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        coro_resume(r->turns[r->place_of[member]] = make(count_from, (void *)member, NULL), NULL);
    }
    return time_laps(j, next_number_at, prefetch);
}

CONTENDER(.workload = "ring", .run = run);
