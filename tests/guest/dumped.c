/* Suspends many coroutines with a mark on each stack, for a debugger to dump. */
#include <coro.h>

enum { COUNT = 12000 };

volatile long *marks[COUNT];

static void *mark(coro *self, void *number) {
    volatile long local = 2003000 + (long)number;
    marks[(long)number] = &local;
    coro_yield(self, NULL);
    marks[(long)number] = NULL;
    return NULL;
}

__attribute__((noinline)) void all_suspended(void) {
    __asm__ volatile("" : : : "memory");
}

int main(void) {
    for (long i = 0; i < COUNT; i++)
        coro_resume(coro_new(mark, (void *)i, NULL), NULL);
    all_suspended();
}
