/* The life-cycle loop, over whatever the includer defines as `task`, start_task and finish_task. */
#include "workload.h"

#include <malloc.h>
#include <stdlib.h>

CORO_INLINE uintptr_t burst(task *tasks, size_t size, uintptr_t answer, bool checking_room) {
    for (size_t place = 0; place < size; place++) {
        if (checking_room)
            job_check_room(place, size);
        answer = fold(answer, start_task(&tasks[place], place));
    }
    for (size_t place = 0; place < size; place++)
        answer = fold(answer, finish_task(&tasks[place]));
    return answer;
}

/* Left to itself, malloc gives a burst's memory back and faults it in again, many times slower.
   Those that use it may keep more than our pool does. */
static inline void let_malloc_keep_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

/* A large case times the first burst, which finds every pool empty. */
static uintptr_t time_bursts(const job *j) {
    size_t size = j->pass;
    bool large = j->params->flags & CASE_LARGE;
    task *tasks = (task *)job_allocate(size, sizeof(task));
    uintptr_t answer = 0;
    let_malloc_keep_memory();
    for (size_t bursts = 0; !large && is_still_cold(bursts); bursts++)
        burst(tasks, size, 0, !bursts);
    clock_start();
    for (size_t left = j->count / size; left; left--)
        answer = large ? burst(tasks, size, answer, true) : burst(tasks, size, answer, false);
    clock_stop();
    free(tasks);
    return answer;
}
