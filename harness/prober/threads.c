/* Helper threads for probes, and the watch for deadlocks. */
#include "probe.h"

#include <dirent.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    bool started;
    sem_t go, done;
    void (*function)(void *arg);
    void *arg;
} helper;

static helper helpers[PROBE_THREADS];

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *serve(void *arg) {
    for (helper *h = arg;; sem_post(&h->done)) {
        await(&h->go);
        h->function(h->arg);
    }
    return NULL;
}

static void start_thread(void *(*function)(void *), void *arg) {
    pthread_t thread;
    PROBE_SET_UP(pthread_create(&thread, NULL, function, arg) == 0);
}

static void begin(int thread, void (*function)(void *arg), void *arg) {
    PROBE_SET_UP(thread >= 0 && thread < PROBE_THREADS);
    helper *h = &helpers[thread];
    if (!h->started) {
        h->started = true;
        sem_init(&h->go, 0, 0);
        sem_init(&h->done, 0, 0);
        start_thread(serve, h);
    }
    h->function = function;
    h->arg = arg;
    sem_post(&h->go);
}

void probe_call_on(int thread, void (*function)(void *arg), void *arg) {
    begin(thread, function, arg);
    await(&helpers[thread].done);
}

static void resume(void *step) {
    *(coro_step *)step = coro_resume(((coro_step *)step)->value, NULL);
}

coro_step probe_resume_on(int thread, coro *c) {
    coro_step step = {.value = c};
    probe_call_on(thread, resume, &step);
    return step;
}

static void (*parallel_function)(int thread);
static pthread_barrier_t all_started;

static void take_part(void *h) {
    pthread_barrier_wait(&all_started);
    parallel_function((int)((helper *)h - helpers));
}

void probe_in_parallel(void (*function)(int thread)) {
    parallel_function = function;
    pthread_barrier_init(&all_started, NULL, PROBE_THREADS);
    for (int i = 0; i < PROBE_THREADS; i++)
        begin(i, take_part, &helpers[i]);
    for (int i = 0; i < PROBE_THREADS; i++)
        await(&helpers[i].done);
    pthread_barrier_destroy(&all_started);
}

static bool is_asleep(const char *task) {
    char path[300], status[128] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", task);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return false;
    (void)!read(file, status, sizeof status - 1);
    close(file);
    const char *after_name = strrchr(status, ')');
    return after_name && strncmp(after_name, ") S", 3) == 0;
}

static bool all_others_asleep(void) {
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return false;
    bool asleep = true;
    for (struct dirent *task; asleep && (task = readdir(tasks));)
        if (task->d_name[0] != '.' && strtol(task->d_name, NULL, 10) != syscall(SYS_gettid))
            asleep = is_asleep(task->d_name);
    closedir(tasks);
    return asleep;
}

/* A thread that only waits for a CPU is not asleep, so a busy machine cannot cause this verdict. */
static void *watch(void *unused) {
    enum { CHECKS = 30, MICROSECONDS_APART = 5000 };
    for (int quiet = 0; quiet < CHECKS; quiet = all_others_asleep() ? quiet + 1 : 0)
        usleep(MICROSECONDS_APART);
    probe_fail("hung: every thread is waiting for another");
    return unused;
}

void probe_watch_for_deadlock(void) {
    start_thread(watch, NULL);
}
