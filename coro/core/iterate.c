#include "../coro.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    coro_each *each;
    void *collection;
} iteration;

static void yield_item(void *item, void *self) {
    coro_yield(self, item);
}

static void *run_each(coro *self, void *arg) {
    const iteration *wanted = arg;
    wanted->each(wanted->collection, yield_item, self);
    return NULL;
}

coro *coro_from_each(coro_each *each, void *collection, const coro_options *options) {
    if (!each || !CORO_HAS(CORO_STACK)) {
        coro_errno = each ? ENOTSUP : EINVAL;
        return NULL;
    }
    iteration *wanted = malloc(sizeof *wanted);
    if (!wanted)
        return NULL;
    *wanted = (iteration){each, collection};
    coro *c = coro_new(run_each, wanted, options);
    if (c && coro_defer(c, free, wanted))
        return c;
    int error = coro_errno;
    coro_free(c);
    free(wanted);
    coro_errno = error;
    return NULL;
}
