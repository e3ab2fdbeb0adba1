#include "boost_raw/boost_raw.h"

#ifdef HAVE_BOOST
static void yield_once(fcontext_transfer place) {
    jump_fcontext(jump_fcontext(place.from, place.data).from, (char *)place.data + 1);
}

CORO_INLINE uintptr_t start_task(task *t, size_t place) {
    *t = make_task(yield_once);
    return jump_with(&t->context, place);
}

CORO_INLINE uintptr_t finish_task(task *t) {
    uintptr_t result = jump_with(&t->context, 0);
    free_task(*t);
    return result;
}

#include "lifecycle.h"
#endif

BOOST_RAW(.workload = "lifecycle", BOOST_RUN(time_bursts));
