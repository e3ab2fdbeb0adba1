#include "cxx20/rival.h"

#ifdef __cplusplus
#include "prodcons.h"

static cxx20::generator produce(channel *shared) {
    for (uint32_t state = 0;; state = produce_batch(shared, state))
        co_yield (uintptr_t) shared;
}

static uintptr_t run(const job *j) {
    cxx20::generator producer = produce((channel *)j->input);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--)
        answer = consume_batch((const channel *)producer.next(), answer);
    clock_stop();
    return answer;
}
#endif

CXX20_BASELINE(.workload = "prodcons", CXX20_RUN(run));
