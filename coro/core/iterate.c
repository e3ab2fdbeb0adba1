#include "cleanup.h"

#include <errno.h>

static void yield_item(void *item, void *self) {
    coro_yield(self, item);
}

static void *run_each(coro *self, void *arg) {
    const coro_cleanup *wanted = arg;
    wanted->iteration.each(wanted->iteration.collection, yield_item, self);
    return NULL;
}

coro *coro_from_each(coro_each *each, void *collection, const coro_options *options) {
    if (!each || !CORO_HAS(CORO_STACK)) {
        coro_errno = each ? ENOTSUP : EINVAL;
        return NULL;
    }
    coro_cleanup *wanted = coro_cleanup_new();
    if (!wanted)
        return NULL;
    wanted->kind = CORO_ITERATION;
    wanted->iteration.each = each;
    wanted->iteration.collection = collection;
    coro *c = coro_new(run_each, wanted, options);
    if (c) {
        coro_cleanup_attach(c, wanted);
        return c;
    }
    int error = coro_errno;
    coro_cleanup_discard(wanted);
    coro_errno = error;
    return NULL;
}
