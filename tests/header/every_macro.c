/* Uses all of coro.h, in what is both strict C11 and C++. */
#include "coro.h"

static __thread int visits;
CORO_TLS_ACCESSOR(visits_address, visits)

static void *two_items(coro *self, void *arg) {
    CORO_BEGIN(self, my, int i;);
    for (my->i = 0; my->i < 2; my->i++)
        CORO_YIELD(self, arg);
    CORO_END(NULL);
}

static void *all_items(coro *self, void *last) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, coro_new(two_items, last, NULL))
        CORO_YIELD(self, my->item);
    CORO_CALL(self, two_items, CORO_RECEIVED);
    CORO_TRANSFER(self, (coro *)last, NULL);
    CORO_END(NULL);
}

static void *no_members(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_END(arg);
}

int main(void) {
    coro *last = coro_new(no_members, NULL, NULL);
    CORO_FOR_EACH (item, coro_new(all_items, last, NULL))
        ++*visits_address();
    size_t used = coro_stack_used(last);
    coro_free(last);
    if (used > CORO_DEFAULT_STACK_SIZE)
        return 1;
    coro_errno = 0;
    return visits == 4 && pthread_equal(coro_thread_self(), pthread_self()) ? 0 : 1;
}
