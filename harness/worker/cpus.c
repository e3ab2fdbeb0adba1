/* Which CPUs the worker runs on. */
#include "worker.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* As it was at the first call, before any pinning. */
static const cpu_set_t *allowed(void) {
    static cpu_set_t set;
    if (!CPU_COUNT(&set) && sched_getaffinity(0, sizeof set, &set) != 0)
        job_fail("cannot tell which CPUs may be used: %s", strerror(errno));
    return &set;
}

static void run_on(const cpu_set_t *set) {
    if (sched_setaffinity(0, sizeof *set, set) != 0)
        job_fail("cannot pin to a CPU: %s", strerror(errno));
}

size_t cpu_count(void) {
    return (size_t)CPU_COUNT(allowed());
}

/* The driver's choice, or else the last: the first tends to take the interrupts. */
static int main_cpu(void) {
    const char *chosen = getenv("COROBENCH_CPU");
    long cpu = chosen ? strtol(chosen, NULL, 10) : -1;
    return cpu >= 0 && cpu < CPU_SETSIZE ? (int)cpu : CPU_SETSIZE - 1;
}

/* Counted downwards from the main one. */
void pin_to_cpu(size_t number) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int step = 0, first = main_cpu(); step < CPU_SETSIZE; step++) {
        int cpu = (first + CPU_SETSIZE - step) % CPU_SETSIZE;
        if (CPU_ISSET(cpu, allowed()) && number-- == 0)
            CPU_SET(cpu, &one);
    }
    run_on(&one);
}

void unpin(void) {
    run_on(allowed());
}
