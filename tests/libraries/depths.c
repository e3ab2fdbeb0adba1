/* A coroutine that has stopped at one depth many times over, and then stops at others. */
#include <coro.h>

enum { STREAK = 300, DEPTHS = 5 };

__attribute__((noinline)) static uintptr_t yield_below(coro *self, int depth, uintptr_t number) {
    volatile uintptr_t kept = number;
    if (depth)
        yield_below(self, depth - 1, number);
    else
        coro_yield(self, (void *)number);
    return kept;
}

static void *count(coro *self, void *arg) {
    for (uintptr_t number = 0; number < (uintptr_t)STREAK * DEPTHS; number++)
        yield_below(self, (int)(number / STREAK), number);
    return arg;
}

int main(void) {
    uintptr_t expected = 0;
    CORO_FOR_EACH (number, coro_new(count, NULL, NULL))
        if ((uintptr_t)number != expected++)
            return 1;
    return expected != (uintptr_t)STREAK * DEPTHS;
}
