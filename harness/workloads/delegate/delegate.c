#include "delegate.h"
#include "contender.h"

#include <stdlib.h>

enum { STACK_PER_LEVEL = 512 }; /* enough without optimisation too */

typedef struct level {
    size_t number; /* at level 0, how many items it has */
    struct level *below;
    coro *coroutine; /* when re-yielding */
} level;

/* Yields once first, so that the descent is not timed. */
static void *innermost(coro *self, void *arg) {
    CORO_BEGIN(self, my, uintptr_t item, items;);
    my->items = ((const level *)arg)->number;
    CORO_YIELD(self, NULL);
    for (my->item = 0; my->item < my->items; my->item++)
        CORO_YIELD(self, (void *)my->item);
    CORO_END(NULL);
}

static void *delegate(coro *self, void *arg) {
    const level *own = arg;
    CORO_BEGIN(self, my);
    CORO_CALL(self, own->below->below ? delegate : innermost, own->below);
    CORO_YIELD(self, (void *)own->number);
    CORO_END(NULL);
}

static void *re_yield(coro *self, void *arg) {
    const level *own = arg;
    CORO_BEGIN(self, my, coro *below; void *item;);
    for (my->below = own->below->coroutine; coro_next(my->below, &my->item);)
        CORO_YIELD(self, my->item);
    CORO_YIELD(self, (void *)own->number);
    CORO_END(NULL);
}

static uintptr_t run(const job *j) {
    size_t depth = j->params->size;
    level *levels = job_allocate(depth + 1, sizeof *levels);
    for (size_t i = 0; i <= depth; i++) {
        levels[i] = (level){i ? i : j->count, i ? &levels[i - 1] : NULL, NULL};
        if (j->params->kind == RE_YIELDING) {
            job_check_room(i, depth + 1);
            levels[i].coroutine = make(i ? re_yield : innermost, &levels[i], NULL);
        }
    }
    coro_options roomy = {.stack_size = CORO_DEFAULT_STACK_SIZE + depth * STACK_PER_LEVEL};
    if (!levels[depth].coroutine)
        levels[depth].coroutine = make(delegate, &levels[depth], &roomy);

    coro *outermost = levels[depth].coroutine;
    coro_resume(outermost, NULL);
    uintptr_t answer = time_numbers(outermost, j->count);
    /* Each level's own item is checked at that level, since re-yielding them all is quadratic. */
    for (size_t i = 1; i <= depth; i++)
        answer = fold(answer, next_number(levels[i].coroutine ? levels[i].coroutine : outermost));
    for (size_t i = 0; i <= depth; i++)
        coro_free(levels[i].coroutine);
    free(levels);
    return answer;
}

CONTENDER(.workload = "delegate", .run = run);
