/* Three threads share eight coroutines, each of which may wake on any of them.
   Needs: CORO_MIGRATES CORO_THREADS */
#include "../harness/workloads/threads/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 3, TASKS = 8 };

/* Gives up its turn after every step. */
static void *count_collatz_steps(coro *self, void *start) {
    CORO_BEGIN(self, my, uintptr_t value, steps;);
    for (my->value = (uintptr_t)start, my->steps = 0; my->value != 1; my->steps++) {
        my->value = my->value % 2 ? 3 * my->value + 1 : my->value / 2;
        CORO_YIELD(self, NULL);
    }
    CORO_END((void *)my->steps);
}

static void *work(void *shared) {
    scheduler_run(shared);
    return NULL;
}

int main(void) {
    scheduler shared = SCHEDULER_INITIALIZER;
    task tasks[TASKS];
    for (uintptr_t i = 0; i < TASKS; i++) {
        tasks[i].coroutine =
            coro_new(count_collatz_steps, (void *)(25 + i), &(coro_options){.migrates = true});
        if (!tasks[i].coroutine) {
            perror("coro_new");
            return EXIT_FAILURE;
        }
        scheduler_add(&shared, &tasks[i]);
    }

    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS - 1 && pthread_create(&threads[started], NULL, work, &shared) == 0)
        started++;
    scheduler_run(&shared);
    while (started)
        pthread_join(threads[--started], NULL);

    for (int i = 0; i < TASKS; i++) {
        printf("%d takes %zu steps\n", 25 + i, (size_t)tasks[i].result);
        coro_free(tasks[i].coroutine);
    }
    return 0;
}
