/* One run of a job: its clocks, its memory and its answer. */
#include "crew.h"
#include "worker.h"

#include <malloc.h>
#include <sys/resource.h>
#include <time.h>

double planted_slowdown;

static reading taken;
static int64_t wall_at_start, cpu_at_start;
static long switches_at_start;
static double threads_at_start;
static bool running, stopped, measuring_memory;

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
void clock_resume(bool was_running) {
    if (!was_running)
        return;
    running = true;
    switches_at_start = context_switches();
    cpu_at_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    wall_at_start = nanoseconds(CLOCK_MONOTONIC);
}

bool clock_pause(void) {
    if (!running)
        return false;
    if (planted_slowdown > 0) {
        int64_t now = nanoseconds(CLOCK_MONOTONIC);
        int64_t until = now + (int64_t)((double)(now - wall_at_start) * planted_slowdown);
        while (nanoseconds(CLOCK_MONOTONIC) < until)
            continue;
    }
    taken.ns += (uint64_t)(nanoseconds(CLOCK_MONOTONIC) - wall_at_start);
    taken.cpu_ns += (uint64_t)(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start);
    taken.context_switches += (uint64_t)(context_switches() - switches_at_start);
    running = false;
    return true;
}

void clock_start(void) {
    taken.ns = taken.cpu_ns = taken.context_switches = 0;
    clock_resume(true);
}

void clock_stop(void) {
    stopped |= clock_pause();
    if (!measuring_memory)
        return;
    taken.bytes += memory_in_use();
    double new_threads = threads_in_use() - threads_at_start - (double)crew_helpers();
    if (new_threads > 0)
        taken.bytes += new_threads * kernel_bytes_per_thread();
}

/* Data that only the last level of cache can hold takes about a dozen passes to settle there, and
   no amount of waiting helps. What is too large or too slow for so many passes gains little. */
bool is_still_cold(size_t passes) {
    enum { ENOUGH_PASSES = 16, ENOUGH_NS = 50000000 };
    static int64_t began;
    int64_t now = nanoseconds(CLOCK_MONOTONIC);
    if (!passes)
        began = now;
    return passes < ENOUGH_PASSES && now - began < ENOUGH_NS;
}

reading run_timed(const contender *c, const job *j, bool with_memory) {
    if (j->indivisible && j->count % j->pass)
        job_fail("a count of %zu is not whole passes of %zu", j->count, j->pass);
    taken = (reading){0};
    running = stopped = false;
    measuring_memory = with_memory;
    if (with_memory) {
#ifdef __GLIBC__
        malloc_trim(0); /* or what building the input left free would be had for nothing */
#endif
        threads_at_start = threads_in_use();
        taken.bytes = -memory_in_use();
    }
    taken.answer = c->run(j);
    if (!stopped)
        job_fail("the workload did not call clock_start and then clock_stop");
    return taken;
}
