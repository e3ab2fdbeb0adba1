/* What the parts of the worker share. */
#ifndef WORKER_H
#define WORKER_H

#include "workload.h"

/* That workload alone, or with NULL all that are not `on_request`. */
void describe(const char *only);

/* These end the process if there is no such thing. A backend's contender has no name. */
const workload *find_case(const char *name, const workload_case **params);
const contender *find_contender(const workload *w, const workload_case *params, const char *name);

typedef struct {
    uintptr_t answer;
    uint64_t ns, cpu_ns, context_switches;
    double bytes; /* taken between the start of the run and clock_stop, if asked for */
} reading;

/* For the self-check: the share of its own time that each run wastes inside the clock. */
extern double planted_slowdown;

/* Around reading the system's files. Pass what the first returns to the second. */
bool clock_pause(void);
void clock_resume(bool was_running);

reading run_timed(const contender *c, const job *j, bool with_memory);

/* Anonymous memory that is resident, and the page tables behind it. */
double memory_in_use(void);
double threads_in_use(void);
/* Best asked while the job's threads are alive: the kernel reuses what others have just left. */
double kernel_bytes_per_thread(void);
/* Its result, or 0 until it has been measured or the driver has given it. */
extern double known_thread_bytes;

/* The number after `key` at the start of a line of the file, or `otherwise`. */
double number_in_file(const char *path, const char *key, double otherwise);

#endif
