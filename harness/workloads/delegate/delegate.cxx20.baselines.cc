#include "cxx20/rival.h"

#ifdef __cplusplus
#include "delegate.h"

#include <sys/resource.h>

using cxx20::generator, cxx20::recursive_generator;

/* Level 0 yields once first, so that the descent is not timed. */
static recursive_generator innermost(size_t items) {
    co_yield 0;
    for (uintptr_t item = 0; item < items; item++)
        co_yield item;
}

static recursive_generator delegate(size_t level, size_t items) {
    recursive_generator below = level > 1 ? delegate(level - 1, items) : innermost(items);
    co_await below;
    co_yield level;
}

static uintptr_t by_delegating(const job *j) {
    cxx20::items_of all(delegate(j->params->size, j->count));
    all.next();
    uintptr_t answer = cxx20::time_numbers(all, j->count);
    for (size_t level = 1; level <= j->params->size; level++)
        answer = fold(answer, all.next());
    return answer;
}

static generator count_to(size_t items) {
    co_yield 0;
    for (uintptr_t item = 0; item < items; item++)
        co_yield item;
    co_return 0;
}

static generator re_yield(size_t level, void *below) {
    co_yield 0;
    for (;;) {
        uintptr_t item = generator::resume(below);
        if (generator::done(below))
            break;
        co_yield item;
    }
    co_yield level;
    co_return 0;
}

static uintptr_t by_re_yielding(const job *j) {
    size_t depth = j->params->size;
    void **levels = (void **)job_allocate(depth + 1, sizeof *levels);
    levels[0] = count_to(j->count).release();
    for (size_t i = 1; i <= depth; i++)
        levels[i] = re_yield(i, levels[i - 1]).release();
    generator outermost = generator::adopt(levels[depth]);
    uintptr_t answer = cxx20::time_numbers(outermost, j->count);
    for (size_t i = 1; i <= depth; i++) {
        answer = fold(answer, generator::resume(levels[i]));
        generator::destroy(levels[i - 1]);
    }
    free((void *)levels);
    return answer;
}

/* Each level that re-yields is a call on the thread's stack, which is large under a sanitizer. */
static void make_room_on_stack(size_t depth) {
    rlim_t wanted = depth * 2048;
    rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < wanted) {
        stack.rlim_cur = wanted < stack.rlim_max ? wanted : stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

static uintptr_t run(const job *j) {
    make_room_on_stack(j->params->size);
    return j->params->kind == RE_YIELDING ? by_re_yielding(j) : by_delegating(j);
}
#endif

CXX20_BASELINE(.workload = "delegate", CXX20_RUN(run));
