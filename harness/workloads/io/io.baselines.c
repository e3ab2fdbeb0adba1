#include "io.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>

static void answer_at_once(connection *c) {
    echo(c);
}

static uintptr_t by_calling(const job *j) {
    connection *all = open_connections(j->pass);
    uintptr_t answer = time_requests(j, all, answer_at_once);
    close_connections(all, j->pass);
    return answer;
}

static pthread_barrier_t started;

static void *handle(void *own) {
    pthread_barrier_wait(&started);
    while (echo(own))
        continue;
    return NULL;
}

static uintptr_t by_blocking(const job *j) {
    connection *all = open_connections(j->pass);
    pthread_t *threads = job_allocate(j->pass, sizeof *threads);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, CORO_DEFAULT_STACK_SIZE);
    pthread_barrier_init(&started, NULL, 2);
    for (size_t i = 0; i < j->pass; i++) {
        job_check_room(i, j->pass);
        int error = pthread_create(&threads[i], &small_stack, handle, &all[i]);
        if (error)
            job_cannot_make(error);
        pthread_barrier_wait(&started);
    }
    uintptr_t answer = time_requests(j, all, NULL);
    for (size_t i = 0; i < j->pass; i++) {
        shutdown(all[i].client, SHUT_WR);
        pthread_join(threads[i], NULL);
    }
    pthread_barrier_destroy(&started);
    pthread_attr_destroy(&small_stack);
    free(threads);
    close_connections(all, j->pass);
    return answer;
}

CALLBACK_BASELINE(.workload = "io", .run = by_calling);
BASELINE(.workload = "io", .name = "blocking-threads", .role = "threads",
         .about = "no coroutine: a thread for each connection, blocking in read",
         .run = by_blocking);
