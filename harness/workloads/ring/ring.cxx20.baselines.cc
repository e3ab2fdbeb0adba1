#include "cxx20/rival.h"

#ifdef __cplusplus
#include "ring.h"

using cxx20::generator;

static generator count_from(uintptr_t count) {
    for (;; count++)
        co_yield count;
}

static inline void prefetch(void *member) {
    generator::prefetch(member);
}

static uintptr_t run(const job *j) {
    const ring *r = (const ring *)j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        r->turns[r->place_of[member]] = count_from(member).release();
    }
    return time_laps(j, generator::resume_at, prefetch);
}
#endif

CXX20_BASELINE(.workload = "ring", CXX20_RUN(run));
