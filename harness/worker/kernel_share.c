/* What the kernel keeps for a thread: a stack, a task record and the records of its mappings. Only
   the whole machine's counters show that. So this starts batches of threads and takes the median
   batch, which other programs' comings and goings leave alone. */
#include "worker.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BATCHES = 7, BATCH = 128, STACK = 256 << 10 };
/* The stack alone, on x86-64 and arm64. Some containers show none of the counters. */
enum { LEAST_BYTES = 16 << 10 };

static sem_t may_end;

static void *wait_for_end(void *unused) {
    while (sem_wait(&may_end) != 0 && errno == EINTR)
        continue;
    return unused;
}

static double kernel_bytes(void) {
    return 1024 * (number_in_file("/proc/meminfo", "KernelStack:", 0) +
                   number_in_file("/proc/meminfo", "SUnreclaim:", 0));
}

/* On our own stacks, since the C library would keep its own, and lend them to the job's threads. */
static bool start_on(char *stack, pthread_t *thread) {
    size_t guard = (size_t)sysconf(_SC_PAGESIZE);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack + guard, STACK - guard);
    bool started = mprotect(stack + guard, STACK - guard, PROT_READ | PROT_WRITE) == 0 &&
                   pthread_create(thread, &attributes, wait_for_end, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static int by_size(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double measure(void) {
    const size_t room = (size_t)BATCHES * BATCH * STACK;
    char *stacks = mmap(NULL, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stacks == MAP_FAILED)
        return 0;
    pthread_t threads[BATCHES * BATCH];
    double each[BATCHES] = {0};
    size_t started = 0, batches = 0;
    sem_init(&may_end, 0, 0);
    for (bool has_room = true; has_room && batches < BATCHES; batches += has_room) {
        double before = kernel_bytes();
        for (int i = 0; has_room && i < BATCH; i++)
            started += has_room = start_on(stacks + started * STACK, &threads[started]);
        each[batches] = (kernel_bytes() - before) / BATCH;
    }
    for (size_t i = 0; i < started; i++)
        sem_post(&may_end);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    munmap(stacks, room);
    qsort(each, batches, sizeof *each, by_size);
    return batches ? each[batches / 2] : 0;
}

double known_thread_bytes;

double kernel_bytes_per_thread(void) {
    if (!known_thread_bytes)
        known_thread_bytes = fmax(measure(), LEAST_BYTES);
    return known_thread_bytes;
}
