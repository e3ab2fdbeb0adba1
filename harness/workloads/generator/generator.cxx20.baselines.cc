#include "cxx20/rival.h"

#ifdef __cplusplus
#include "generator.h"

static cxx20::generator randoms(uintptr_t bound) {
    const uintptr_t &sent = co_await cxx20::generator::inbox();
    for (uint32_t random = next_random(0);; random = next_random(random)) {
        co_yield below(bound, random);
        if (sent)
            bound = sent;
    }
}

static uintptr_t run(const job *j) {
    cxx20::generator sequence = randoms(FIRST_BOUND);
    sequence.next();
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = fold(answer, sequence.send(steering(left)));
    clock_stop();
    return answer;
}
#endif

CXX20_BASELINE(.workload = "generator", CXX20_RUN(run));
