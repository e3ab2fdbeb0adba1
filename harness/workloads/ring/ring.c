#include "ring.h"
#include "contender.h"

static void *count_from(coro *self, void *member) {
    CORO_BEGIN(self, my, volatile uintptr_t count;);
    for (my->count = (uintptr_t)member;; my->count++)
        CORO_YIELD(self, (void *)my->count);
    CORO_END(NULL);
}

static inline uintptr_t resume(void **turn) {
    return next_number(*turn);
}

static uintptr_t run(const job *j) {
    const ring *r = j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        coro_resume(r->turns[r->place_of[member]] = make(count_from, (void *)member, NULL), NULL);
    }
    uintptr_t answer = time_laps(j, resume);
    for (size_t member = 0; member < j->pass; member++)
        coro_free(r->turns[r->place_of[member]]);
    return answer;
}

CONTENDER(.workload = "ring", .run = run);
