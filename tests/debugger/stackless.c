/* A macro body that is suspended two calls deep. */
#include <coro.h>

coro *task;

static void *inner(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, arg);
    CORO_END(NULL);
}

static void *outer(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_CALL(self, inner, (void *)0x2003);
    CORO_END(arg);
}

__attribute__((noinline)) void stuck(void) {
    __asm__ volatile("" : : : "memory");
}

int main(void) {
    coro_resume(task = coro_new(outer, NULL, NULL), NULL);
    stuck();
}
