#include "cxx20/rival.h"

#ifdef __cplusplus
#include "depth.h"

using cxx20::generator;

/* As on any backend without a stack, locals never move, so their size makes no difference. */
static generator every_other(side own) {
    volatile unsigned char near_half = 1;
    co_yield 0;
    for (uintptr_t number = own.first;; number += near_half + *own.far_half)
        co_yield number;
}

static uintptr_t run(const job *j) {
    generator even = every_other(new_side(j, 0)), odd = every_other(new_side(j, 1));
    return time_turns(j, even.address(), odd.address(), generator::resume_at);
}
#endif

CXX20_BASELINE(.workload = "depth", CXX20_RUN(run));
