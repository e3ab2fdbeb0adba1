#include "cxx20/rival.h"

#ifdef __cplusplus
#include "malloc_messages.h"

static cxx20::generator produce(size_t bytes) {
    co_yield 0;
    for (uintptr_t number = 0;; number++)
        co_yield (uintptr_t) new_message(bytes, number);
}

static uintptr_t run(const job *j) {
    cxx20::generator producer = produce(j->params->size);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = consume_message((uintptr_t *)producer.next(), answer);
    clock_stop();
    return answer;
}
#endif

CXX20_BASELINE(.workload = "malloc", CXX20_RUN(run));
