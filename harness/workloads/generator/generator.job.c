#include "generator.h"

static uintptr_t expected(const job *j) {
    uintptr_t answer = 0, bound = FIRST_BOUND;
    uint32_t random = next_random(0); /* the first number is taken before the clock starts */
    for (size_t left = j->count; left; left--) {
        bound = steering(left) ? steering(left) : bound;
        random = next_random(random);
        answer = fold(answer, below(bound, random));
    }
    return answer;
}

WORKLOAD(.name = "generator", .about = "an endless sequence, steered by sent values",
         .unit = "item", .order = 90, .expected = expected,
         CASES({"steered", .flags = CASE_DEFAULT, .expresses = "be steered by sent values"}));
