#include "workload.h"

/* A case's `size` is how many are alive at once. */
static void prepare(job *j) {
    j->pass = j->params->size;
    j->indivisible = true;
    if (j->params->flags & CASE_LARGE)
        j->note = "a first burst, so all its memory comes from the system";
}

/* Each coroutine yields its place in the burst, and later returns one more. */
static uintptr_t expected(const job *j) {
    uintptr_t answer = 0;
    for (size_t left = j->count / j->pass; left; left--)
        for (size_t added = 0; added <= 1; added++)
            for (size_t place = 0; place < j->pass; place++)
                answer = fold(answer, place + added);
    return answer;
}

WORKLOAD(.name = "lifecycle",
         .about = "make, run through one yield to the end, free: one at a time (short), a thousand "
                  "(burst) or so many",
         .unit = "coroutine", .order = 110, .prepare = prepare, .expected = expected,
         CASES({"short", 1, .flags = CASE_DEFAULT, .serves = "many short coroutines"},
               {"burst", 1000, .flags = CASE_DEFAULT | CASE_WARMS_UP},
               {"100000", 100000, .flags = CASE_WARMS_UP | CASE_LARGE},
               {"1000000", 1000000, .flags = CASE_WARMS_UP | CASE_LARGE},
               {"N", .flags = CASE_WARMS_UP, .least = 1, .most = 10000000, .large_from = 20000}));
