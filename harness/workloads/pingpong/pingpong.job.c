#include "pingpong.h"

/* One side adds one and the other two. */
static uintptr_t expected(const job *j) {
    return 3 * j->count;
}

WORKLOAD(.name = "pingpong", .about = "a round trip with a value each way", .unit = "round trip",
         .order = 10, .expected = expected,
         CASES({"bare", .flags = CASE_DEFAULT | CASE_HEADLINE, .serves = "the cheapest switch"},
               {"own-fp", .kind = OWN_FP, .flags = CASE_DEFAULT, .needs = CORO_OWN_FP,
                .serves = "a floating-point mode each"},
               {"migrates", .kind = MIGRATES, .flags = CASE_DEFAULT, .needs = CORO_MIGRATES,
                .serves = "moving between threads"},
               {"migrates-own-fp", .kind = MIGRATES | OWN_FP, .flags = CASE_DEFAULT,
                .needs = CORO_MIGRATES | CORO_OWN_FP,
                .like_for_like = "Our bare trip saves no floating-point mode and keeps to one "
                                 "thread, unlike Boost's on x86-64."},
               {"transfer", .kind = TRANSFER}));
