/* Stacks are measured from before a program's own constructors. */
#include <coro.h>

static coro *early;

static void *deep(coro *self, void *arg) {
    volatile char frame[50000];
    frame[0] = 1;
    (void)self;
    return frame[0] ? arg : NULL;
}

__attribute__((constructor)) static void make_early(void) {
    early = coro_new(deep, NULL, NULL);
}

int main(void) {
    coro_resume(early, NULL);
    return coro_stack_used(early) < 50000 || coro_stack_used(early) > CORO_DEFAULT_STACK_SIZE - 1;
}
