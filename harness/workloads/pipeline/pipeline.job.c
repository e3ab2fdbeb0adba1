#include "pipeline.h"

/* Without a bypass every item costs one stage at the source and one at each filter. */
static void prepare(job *j) {
    j->pass = j->params->kind == BYPASSED ? 1 : j->params->size + 1;
    j->indivisible = true;
}

static uintptr_t expected(const job *j) {
    uintptr_t answer = 0;
    for (size_t number = 0; number < j->count / j->pass; number++) {
        uintptr_t item = number;
        bool skips_first = j->params->kind == BYPASSED && bypasses(number);
        for (size_t filter = skips_first; filter < j->params->size; filter++)
            item = filtered(item);
        answer = fold(answer, item);
    }
    return answer;
}

WORKLOAD(.name = "pipeline",
         .about = "so many filters, each pulling from the last (transfer: 8 that hand on; bypass: "
                  "2, and most items skip one)",
         .unit = "stage", .order = 60, .prepare = prepare, .expected = expected,
         CASES({"2", 2, PULLED, .needs = CORO_NESTS},
               {"8", 8, PULLED, CASE_DEFAULT, CORO_NESTS, .expresses = "chain filters"},
               {"32", 32, PULLED, .needs = CORO_NESTS}, {"transfer", 8, .kind = HANDED_ON},
               {"bypass", 2, BYPASSED, CASE_DEFAULT, .unit = "item",
                .expresses = "route items round a filter"},
               {"N", .kind = PULLED, .needs = CORO_NESTS, .least = 1, .most = MOST_FILTERS},
               {"transfer-N", .kind = HANDED_ON, .least = 1, .most = MOST_FILTERS}));
