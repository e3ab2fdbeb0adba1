#include "workload.h"

enum { PRIVATE, SHARED };
enum { TRIPS_PER_COROUTINE = 32, TASKS_PER_THREAD = 16 };

/* A case's `size` is its number of threads; 0 is one for each CPU. */
static inline size_t thread_count(const job *j) {
    return j->params->size ? j->params->size : cpu_count();
}
