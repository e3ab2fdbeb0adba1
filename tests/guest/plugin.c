#include <coro.h>

#ifdef LARGE_THREAD_LOCALS
__thread char own_thread_locals[64 << 10];
#endif

static void *count(coro *self, void *arg) {
    CORO_BEGIN(self, my, intptr_t i;);
    for (my->i = 1; my->i < 3; my->i++)
        CORO_YIELD(self, (void *)my->i);
    CORO_END(arg);
}

coro *make(void) {
    return coro_new(count, NULL, NULL);
}

/* Whether it is new, and then gives its items. */
bool use(coro *c) {
    intptr_t digits = coro_status(c) == CORO_NEW ? 0 : 9;
    CORO_FOR_EACH (item, c)
        digits = digits * 10 + (intptr_t)item;
    return digits == 12;
}
