#include "coro.h"
#include "library/lodge.h"

#include <errno.h>

enum { ROOM_SIZE = 1 << 20 };
static lodge_room room;

int coro_context_thread_start(void) {
    static bool taken;
    if (__atomic_exchange_n(&taken, true, __ATOMIC_RELAXED))
        return ENOTSUP;
    return lodge_open(&room, ROOM_SIZE) == 0 ? 0 : ENOMEM;
}

void coro_context_thread_end(void) {
    lodge_close(&room);
}

static void entry(void *context) {
    coro_context_main(context);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    if (stack.size > ROOM_SIZE)
        return ENOTSUP;
    context->lodger = lodge_new(&room, entry, context);
    return context->lodger ? 0 : ENOMEM;
}

void coro_context_resume(coro_context *context) {
    lodge_resume(context->lodger);
}

void coro_context_suspend(coro_context *context) {
    lodge_yield(context->lodger);
}

void coro_context_destroy(coro_context *context) {
    lodge_free(context->lodger);
}

coro_bounds coro_context_bounds(const coro_context *context) {
    return (coro_bounds){context->lodger->room->low, ROOM_SIZE};
}
