#include "crew.h"
#include "workload.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct crew {
    void (*member)(crew *all, size_t number, void *arg);
    void *arg;
    size_t threads, joined;
    size_t waiting, meetings;
};

static size_t helpers;

size_t crew_helpers(void) {
    return helpers;
}

/* Spins, since waking a sleeping CPU takes as long as thousands of units. */
static void await_count(const size_t *counter, size_t count) {
    while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) < count)
        sched_yield();
}

void crew_meet(crew *all, size_t number, void (*then)(void)) {
    size_t meeting = __atomic_load_n(&all->meetings, __ATOMIC_RELAXED) + 1;
    if (number) {
        __atomic_add_fetch(&all->waiting, 1, __ATOMIC_RELEASE);
        await_count(&all->meetings, meeting);
        return;
    }
    await_count(&all->waiting, meeting * (all->threads - 1));
    if (then)
        then();
    __atomic_store_n(&all->meetings, meeting, __ATOMIC_RELEASE);
}

static void *join_crew(void *arg) {
    crew *all = arg;
    size_t number = __atomic_add_fetch(&all->joined, 1, __ATOMIC_RELAXED);
    pin_to_cpu(number);
    all->member(all, number, all->arg);
    return NULL;
}

void run_crew(size_t threads, void (*member)(crew *all, size_t number, void *arg), void *arg) {
    crew all = {member, arg, .threads = threads};
    pthread_t *others = job_allocate(threads, sizeof *others);
    for (size_t i = 1; i < threads; i++) {
        job_check_room(i, threads);
        int error = pthread_create(&others[i], NULL, join_crew, &all);
        if (error)
            job_cannot_make(error);
    }
    helpers = threads - 1;
    member(&all, 0, arg);
    helpers = 0;
    for (size_t i = 1; i < threads; i++)
        pthread_join(others[i], NULL);
    free(others);
}
