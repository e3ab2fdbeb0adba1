#include "cxx20/rival.h"

#ifdef __cplusplus
using cxx20::generator;

typedef void *task;

[[gnu::noinline]] static generator yield_once(size_t place) {
    co_yield place;
    co_return place + 1;
}

CORO_INLINE uintptr_t start_task(task *t, size_t place) {
    generator made = yield_once(place);
    uintptr_t first = made.value();
    *t = made.release();
    return first;
}

CORO_INLINE uintptr_t finish_task(task *t) {
    return generator::adopt(*t).next();
}

#include "lifecycle.h"
#endif

CXX20_BASELINE(.workload = "lifecycle", CXX20_RUN(time_bursts));
