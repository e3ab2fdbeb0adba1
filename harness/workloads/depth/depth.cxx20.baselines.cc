#include "cxx20/rival.h"

#ifdef __cplusplus
using cxx20::generator;

/* What outlives a suspension is in the frame, or on the heap if its size varies, as here. Either
   way it is never moved, so its size costs a switch nothing. */
static generator every_other_number(uintptr_t number, size_t bytes) {
    struct buffer {
        volatile unsigned char *at;
        ~buffer() {
            free((void *)at);
        }
    } ballast{(unsigned char *)job_allocate(bytes + 1, 1)};
    ballast.at[0] = 1;
    ballast.at[bytes] = 1;
    co_yield 0;
    for (;; number += ballast.at[0] + ballast.at[bytes])
        co_yield number;
}

static uintptr_t run(const job *j) {
    generator even = every_other_number(0, j->params->size);
    generator odd = every_other_number(1, j->params->size);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / 2; left; left--) {
        answer = fold(answer, even.next());
        answer = fold(answer, odd.next());
    }
    clock_stop();
    return answer;
}
#endif

CXX20_BASELINE(.workload = "depth", CXX20_RUN(run));
