#include "workload.h"

/* Each loop folds the items before the one at which it stops, then the count of cleanups so far. */
static uintptr_t expected(const job *j) {
    uintptr_t answer = 0;
    for (size_t loop = 1; loop <= j->count; loop++) {
        for (size_t item = 0; item < j->params->size; item++)
            answer = fold(answer, item);
        answer = fold(answer, loop);
    }
    return answer;
}

WORKLOAD(.name = "escape",
         .about = "a for-each loop that breaks after so many items, and its source's cleanup",
         .unit = "loop", .order = 100, .expected = expected,
         CASES({"8", 8, .flags = CASE_DEFAULT, .expresses = "stop early and clean up"},
               {"200", .size = 200}, {"N", .most = 10000}));
