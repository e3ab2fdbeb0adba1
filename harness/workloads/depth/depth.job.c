#include "workload.h"

static void prepare(job *j) {
    j->pass = 2;
    j->indivisible = true;
}

WORKLOAD(.name = "depth", .about = "two coroutines that suspend with so many bytes of live stack",
         .unit = "round trip", .order = 130, .prepare = prepare, .expected = fold_of_counting,
         CASES({"0", .kind = 0}, {"256", .kind = 1}, {"1024", .kind = 2, .flags = CASE_DEFAULT},
               {"4096", .kind = 3}, {"16384", .kind = 4, .flags = CASE_DEFAULT}));
