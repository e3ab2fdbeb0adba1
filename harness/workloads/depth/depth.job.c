#include "workload.h"

static void prepare(job *j) {
    j->pass = 2;
    j->indivisible = true;
}

WORKLOAD(.name = "depth", .about = "two coroutines that suspend with so many bytes of live stack",
         .unit = "round trip", .order = 130, .prepare = prepare, .expected = fold_of_counting,
         CASES({"0", .size = 0}, {"256", .size = 256}, {"1024", 1024, .flags = CASE_DEFAULT},
               {"4096", .size = 4096}, {"16384", 16384, .flags = CASE_DEFAULT},
               {"N", .most = 1 << 20}));
