/* A worker whose clock moves only when told to. A case's size is the ns that a pass takes. */
#include "workload.h"

#include <time.h>

static uint64_t now;

/* Reading the CPU's clock costs a microsecond, and marks where the wall clock is not running. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    now += clock == CLOCK_PROCESS_CPUTIME_ID ? 1000 : 0;
    *time = (struct timespec){(time_t)(now / 1000000000), (long)(now % 1000000000)};
    return 0;
}

/* Answers with the number of passes that it warmed up for. */
static uintptr_t run(const job *j) {
    size_t passes = 0;
    for (; is_still_cold(passes); passes++)
        now += j->params->size;
    clock_start();
    now += 30;
    job_check_memory(1);
    now += 12;
    clock_stop();
    return passes;
}

WORKLOAD(.name = "pass", CASES({.name = "instant"}, {"N", .most = 1000000000}));
BASELINE(.workload = "pass", .name = "told", .run = run);
