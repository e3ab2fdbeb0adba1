#include "delegate.h"

static uintptr_t expected(const job *j) {
    uintptr_t answer = fold_of_counting(j);
    for (size_t level = 1; level <= j->params->size; level++)
        answer = fold(answer, level);
    return answer;
}

#define RE_YIELD(depth, when)                                                                      \
    { "reyield-" #depth, depth, RE_YIELDING, when, .needs = CORO_NESTS }

WORKLOAD(.name = "delegate",
         .about = "concatenation nested so deep, by delegation and by re-yielding at each level",
         .unit = "item", .order = 80, .expected = expected,
         CASES({"1", 1, .flags = CASE_DEFAULT}, {"30", .size = 30},
               {"1000", 1000, .flags = CASE_DEFAULT, .expresses = "delegate at any depth"},
               RE_YIELD(1, 0), RE_YIELD(30, CASE_DEFAULT), RE_YIELD(1000, 0),
               {"N", .least = 1, .most = 10000},
               {"reyield-N", .kind = RE_YIELDING, .needs = CORO_NESTS, .least = 1, .most = 10000}));
