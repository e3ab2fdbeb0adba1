#include "workload.h"

enum { PRIVATE, SHARED };
enum { TRIPS_PER_COROUTINE = 32, TASKS_PER_THREAD = 16 };

/* A case's `size` is its number of threads; 0 is one for each CPU. */
static inline size_t thread_count(const job *j) {
    return j->params->size ? j->params->size : cpu_count();
}

/* Each of the job's threads warms up, and then does `work`. Times that, and sums the results. */
uintptr_t time_crew(const job *j, void (*warm_up)(void), uintptr_t (*work)(void *), void *arg);
