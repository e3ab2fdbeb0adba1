#include "cxx20/rival.h"

#ifdef __cplusplus
#include "pipeline.h"

using cxx20::generator;

static generator source() {
    co_yield 0;
    for (uintptr_t number = 0;; number++)
        co_yield number;
}

static generator pull_and_filter(generator upstream) {
    co_yield 0;
    for (;;)
        co_yield filtered(upstream.next());
}

static uintptr_t by_pulling(const job *j) {
    generator last = source();
    for (size_t i = 0; i < j->params->size; i++)
        last = pull_and_filter(static_cast<generator &&>(last));
    return cxx20::time_numbers(last, j->count / j->pass);
}

static generator filter_and_hand_on(const generator &next_stage) {
    const uintptr_t &item = co_await generator::inbox();
    for (;;)
        co_await next_stage.hand(filtered(item));
}

static generator send_round(const generator *stages, size_t filters, size_t items,
                            bool has_bypass) {
    const uintptr_t &result = co_await generator::inbox();
    uintptr_t answer = 0;
    for (uintptr_t item = 0; items;) {
        co_yield 0;
        for (size_t end = item + cxx20::take_stretch(items, filters + 1); item < end; item++) {
            co_await stages[has_bypass && bypasses(item)].hand(item);
            answer = fold(answer, result);
        }
    }
    co_return answer;
}

static uintptr_t by_transferring(const job *j) {
    size_t filters = j->params->size;
    generator stages[MOST_FILTERS + 1]; /* the filters, then the source */
    for (size_t i = 0; i < filters; i++)
        stages[i] = filter_and_hand_on(stages[i + 1]);
    stages[filters] = send_round(stages, filters, j->count / j->pass, j->params->kind == BYPASSED);
    return cxx20::time_to_the_end(stages[filters]);
}

static uintptr_t run(const job *j) {
    return j->params->kind == PULLED ? by_pulling(j) : by_transferring(j);
}
#endif

CXX20_BASELINE(.workload = "pipeline", CXX20_RUN(run));
