/* Ordinary threaded code with real libraries, in coroutines that change thread at each yield.
   Prints how many of them got a wrong answer.

   error-queue   each leaves an error on OpenSSL's queue, and looks for it after a move
   counter       each reads jemalloc's count of the bytes that its thread has allocated
   heap          each gives its thread a mimalloc heap, and expects malloc to use it
   blocks        each only allocates and frees, which is right on every backend */
#include "coro.h"

#include <dlfcn.h>
#include <openssl/err.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TASKS = 8, TURNS = 40, THREADS = 2, SIZE = 1024 };

static void *(*volatile allocate)(size_t) = malloc;

static void *keep_error(coro *self, void *number) {
    int reason = (int)(intptr_t)number + 1;
    for (bool is_wrong = false;;) {
        ERR_raise(ERR_LIB_USER, reason);
        coro_yield(self, (void *)is_wrong);
        is_wrong |= ERR_GET_REASON(ERR_get_error()) != reason;
    }
    return NULL;
}

/* jemalloc hands out the counter's address so that a thread can keep it. */
static void *count_bytes(coro *self, void *number) {
    int (*control)(const char *, void *, size_t *, void *, size_t) = dlsym(RTLD_DEFAULT, "mallctl");
    volatile uint64_t *allocated;
    if (!control || control("thread.allocatedp", &allocated, &(size_t){sizeof allocated}, NULL, 0))
        abort();
    for (bool is_wrong = false;;) {
        uint64_t before = *allocated;
        coro_yield(self, (void *)is_wrong);
        free(allocate(SIZE));
        is_wrong |= *allocated - before != SIZE;
    }
    return number;
}

static void *keep_heap(coro *self, void *number) {
    void *(*new_heap)(void) = dlsym(RTLD_DEFAULT, "mi_heap_new");
    void *(*set_default)(void *) = dlsym(RTLD_DEFAULT, "mi_heap_set_default");
    bool (*contains)(void *, const void *) = dlsym(RTLD_DEFAULT, "mi_heap_contains_block");
    if (!new_heap || !set_default || !contains)
        abort();
    void *heap = new_heap();
    set_default(heap);
    for (bool is_wrong = false;;) {
        coro_yield(self, (void *)is_wrong);
        void *block = allocate(SIZE);
        is_wrong |= !contains(heap, block);
        free(block);
    }
    return number;
}

static void *keep_blocks(coro *self, void *number) {
    char expected[SIZE];
    memset(expected, (int)(intptr_t)number, SIZE);
    for (bool is_wrong = false;;) {
        char *block = memcpy(allocate(SIZE), expected, SIZE);
        coro_yield(self, (void *)is_wrong);
        is_wrong |= memcmp(block, expected, SIZE) != 0;
        free(block);
    }
    return NULL;
}

static coro *tasks[TASKS];
static bool went_wrong[TASKS];
static sem_t turn[THREADS];

static void *take_turns(void *number) {
    intptr_t thread = (intptr_t)number;
    for (int round = 0; round < TURNS; round++) {
        sem_wait(&turn[thread]);
        for (int i = 0; i < TASKS; i++)
            went_wrong[i] = coro_resume(tasks[i], NULL).value;
        sem_post(&turn[(thread + 1) % THREADS]);
    }
    return NULL;
}

int main(int argc, char **argv) {
    coro_body *body = argc != 2                             ? NULL
                      : strcmp(argv[1], "error-queue") == 0 ? keep_error
                      : strcmp(argv[1], "counter") == 0     ? count_bytes
                      : strcmp(argv[1], "heap") == 0        ? keep_heap
                                                            : keep_blocks;
    for (intptr_t i = 0; i < TASKS; i++)
        if (!(tasks[i] = coro_new(body, (void *)i, &(coro_options){.migrates = true})))
            return 2;
    sem_init(&turn[0], 0, 1);
    sem_init(&turn[1], 0, 0);
    pthread_t other;
    if (pthread_create(&other, NULL, take_turns, (void *)1) != 0)
        return 2;
    take_turns(NULL);
    pthread_join(other, NULL);
    int wrong = 0;
    for (int i = 0; i < TASKS; i++) {
        wrong += went_wrong[i];
        coro_free(tasks[i]);
    }
    printf("%d of %d wrong\n", wrong, TASKS);
    return 0;
}
