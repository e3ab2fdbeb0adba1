/* A scheduler that hangs: `holder` yields with a mutex held, and `waiter` then blocks its thread.
   Around them are coroutines in every other state, and freed ones in every kind of free list.
   Once it hangs it calls `stuck`, or with an argument, aborts. */
#include <coro.h>

#include <alloca.h>
#include <stdlib.h>
#include <unistd.h>

#define FRAME __attribute__((noinline, used)) static
#define NOT_A_TAIL_CALL() __asm__ volatile("" : : : "memory")

enum { SHALLOW, HOLDER, NEW, DONE, LARGE, OUTER, WAITER, COUNT };

coro *tasks[COUNT];
static pthread_mutex_t account = PTHREAD_MUTEX_INITIALIZER;

FRAME void wait_for_reply(coro *self) {
    coro_yield(self, NULL); /* the yield */
    NOT_A_TAIL_CALL();
}

/* alloca gives it a frame pointer. */
FRAME void update_account(coro *self, int amount) {
    volatile int balance = amount + 1;
    __asm__ volatile("" : : "r"(alloca((size_t)balance)) : "memory");
    pthread_mutex_lock(&account);
    wait_for_reply(self);
    pthread_mutex_unlock(&account);
    balance = 0;
}

FRAME void *holder(coro *self, void *amount) {
    __asm__ volatile("" : : "r"(alloca((size_t)amount)) : "memory");
    update_account(self, (int)(intptr_t)amount);
    NOT_A_TAIL_CALL();
    return NULL;
}

FRAME void *waiter(coro *self, void *arg) {
    (void)self;
    pthread_mutex_lock(&account);
    return arg;
}

FRAME void *outer(coro *self, void *arg) {
    (void)self;
    coro_resume(tasks[WAITER], NULL);
    return arg;
}

FRAME void *shallow(coro *self, void *arg) {
    coro_yield(self, NULL);
    return arg;
}

FRAME void *quick(coro *self, void *arg) {
    (void)self;
    return arg;
}

FRAME void *freed(coro *self, void *arg) {
    return coro_yield(self, arg);
}

static coro *started(coro_body *body, void *arg, size_t stack_size) {
    coro *c = coro_new(body, arg, &(coro_options){.stack_size = stack_size});
    coro_resume(c, NULL);
    return c;
}

static void *schedule(void *arg) {
    coro *gone[200];
    for (int i = 0; i < 200; i++)
        gone[i] = started(freed, NULL, i % 4 ? 0 : 16 << 10);
    tasks[SHALLOW] = started(shallow, NULL, 0);
    tasks[HOLDER] = started(holder, (void *)2002, 0);
    tasks[NEW] = coro_new(quick, NULL, NULL);
    tasks[DONE] = started(quick, NULL, 0);
    tasks[LARGE] = started(shallow, NULL, 1 << 20);
    tasks[OUTER] = coro_new(outer, NULL, NULL);
    tasks[WAITER] = coro_new(waiter, NULL, NULL);
    for (int i = 0; i < 200; i++)
        coro_free(gone[i]);
    coro_resume(tasks[OUTER], NULL);
    return arg;
}

__attribute__((noinline)) void stuck(void) {
    NOT_A_TAIL_CALL();
}

/* A mutex's first word changes when a thread starts to wait for it: to 2 in glibc, and below 0 in
   musl, where it is the second. */
static bool has_waiter(void) {
    const volatile int *words = (const volatile int *)&account;
    return words[0] == 2 || words[1] < 0;
}

int main(int argc, char **argv) {
    (void)argv;
    pthread_t worker;
    pthread_create(&worker, NULL, schedule, NULL);
    while (!has_waiter())
        usleep(1000);
    if (argc > 1)
        abort();
    stuck();
    _exit(0);
}
