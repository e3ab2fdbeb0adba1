/* One run of a job: its clocks, its memory and its answer. */
#include "worker.h"

#include <malloc.h>
#include <sys/resource.h>
#include <time.h>

double planted_slowdown;

static reading taken;
static int64_t wall_at_start, cpu_at_start;
static long switches_at_start;
static bool started, stopped, measuring_memory;

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static long context_switches(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* The wall clock is innermost, since the others are system calls. */
void clock_start(void) {
    started = true;
    switches_at_start = context_switches();
    cpu_at_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    wall_at_start = nanoseconds(CLOCK_MONOTONIC);
}

void clock_stop(void) {
    if (planted_slowdown > 0) {
        int64_t now = nanoseconds(CLOCK_MONOTONIC);
        int64_t until = now + (int64_t)((double)(now - wall_at_start) * planted_slowdown);
        while (nanoseconds(CLOCK_MONOTONIC) < until)
            continue;
    }
    taken.ns = (uint64_t)(nanoseconds(CLOCK_MONOTONIC) - wall_at_start);
    taken.cpu_ns = (uint64_t)(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start);
    taken.context_switches = (uint64_t)(context_switches() - switches_at_start);
    if (measuring_memory)
        taken.bytes += memory_in_use();
    stopped = started;
}

reading run_timed(const contender *c, const job *j, bool with_memory) {
    if (j->indivisible && j->count % j->pass)
        job_fail("a count of %zu is not whole passes of %zu", j->count, j->pass);
    taken = (reading){0};
    started = stopped = false;
    measuring_memory = with_memory;
    if (with_memory) {
#ifdef __GLIBC__
        malloc_trim(0); /* or what building the input left free would be had for nothing */
#endif
        taken.bytes = -memory_in_use();
    }
    taken.answer = c->run(j);
    if (!stopped)
        job_fail("the workload did not call clock_start and then clock_stop");
    return taken;
}
