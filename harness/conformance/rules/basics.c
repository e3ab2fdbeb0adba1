/* The life cycle, values, and nesting. */
#include "../common.h"

static void *note_and_return(coro *self, void *arg) {
    (void)self;
    trail++;
    return arg;
}

RULE(lazy_start, 0, "coro_new runs nothing, and freeing a new coroutine runs nothing either") {
    coro *c = make(note_and_return, 5), *never = make(note_and_return, 6);
    coro_free(never);
    coro_free(NULL);
    EXPECT_EQUAL(trail, 0);
    EXPECT_RETURN(c, 0, 5);
    EXPECT_EQUAL(trail, 1);
    coro_free(c);
}

RULE(values, 0, "whole words pass both ways, and the first one sent is dropped") {
    coro *c = make(echo, 3);
    EXPECT_YIELD(c, 99, 3);
    EXPECT_YIELD(c, INTPTR_MIN, INTPTR_MIN);
    EXPECT_YIELD(c, INTPTR_MAX, INTPTR_MAX);
    EXPECT_YIELD(c, 0, 0);
    EXPECT_RETURN(c, STOP, STOPPED);
    coro_free(c);
}

static void *own_status(coro *self) {
    return VALUE(coro_status(self));
}

RULE(status, 0, "a coroutine is new, running, suspended and done in turn, and then stays done") {
    coro *c = make(perform, 0);
    EXPECT_EQUAL(coro_status(c), CORO_NEW);
    EXPECT_YIELD(c, 0, 0);
    EXPECT_EQUAL(coro_status(c), CORO_SUSPENDED);
    EXPECT_YIELD(c, own_status, CORO_RUNNING);
    EXPECT_RETURN(c, STOP, STOPPED);
    EXPECT_RETURN(c, 1, NULL);
    EXPECT_RETURN(c, 2, NULL);
    EXPECT_EQUAL(coro_status(c), CORO_DONE);
    coro_free(c);
}

static void *prefetch_self(coro *self) {
    coro_prefetch(self);
    return VALUE(coro_status(self));
}

RULE(prefetch, 0, "coro_prefetch changes nothing in any state, and reads nothing from its handle") {
    coro *c = make(perform, 0);
    coro_prefetch(c);
    EXPECT_EQUAL(coro_status(c), CORO_NEW);
    EXPECT_YIELD(c, 0, 0);
    coro_prefetch(c);
    EXPECT_EQUAL(coro_status(c), CORO_SUSPENDED);
    EXPECT_YIELD(c, prefetch_self, CORO_RUNNING);
    EXPECT_RETURN(c, STOP, STOPPED);
    coro_prefetch(c);
    EXPECT_EQUAL(coro_status(c), CORO_DONE);
    coro *volatile stale = c;
    coro_free(c);
    coro_prefetch(stale);
    stale = NULL;
    coro_prefetch(stale);
}

RULE(instances, 0, "coroutines of one body have separate state, also when others are freed") {
    enum { COUNT = 6 };
    coro *all[COUNT];
    for (int i = 0; i < COUNT; i++) {
        all[i] = make(count_to, INTPTR_MAX);
        for (int older = 0; older <= i; older++)
            EXPECT_YIELD(all[older], 0, i - older);
    }
    for (int i = 0; i < COUNT; i += 2) {
        coro_free(all[i]);
        all[i] = make(count_to, 0);
        EXPECT_YIELD(all[i + 1], 0, COUNT - i - 1);
        EXPECT_RETURN(all[i], 0, 0);
    }
    for (int i = 0; i < COUNT; i++)
        coro_free(all[i]);
}

/* Passes on the steps of a chain of `depth` coroutines below it, adding one to each value. */
static void *add_one(coro *self, void *depth) {
    CORO_BEGIN(self, my, coro *inner; coro_step step;);
    my->inner = depth ? make(add_one, NUMBER(depth) - 1) : make(count_to, 2);
    while (!(my->step = coro_resume(my->inner, NULL)).done)
        CORO_YIELD(self, VALUE(NUMBER(my->step.value) + 1));
    coro_free(my->inner);
    CORO_END(VALUE(NUMBER(my->step.value) + 1));
}

RULE(nesting, CORO_NESTS, "a coroutine can make, resume and free others, which yield to it") {
    coro *c = make(add_one, 3);
    EXPECT_YIELD(c, 0, 4);
    EXPECT_YIELD(c, 0, 5);
    EXPECT_RETURN(c, 0, 6);
    coro_free(c);
}

static coro *outer, *inner;

static void *status_of_outer(coro *self) {
    (void)self;
    return VALUE(coro_status(outer));
}

static void *ask_inner(coro *self) {
    (void)self;
    EXPECT_YIELD(inner, status_of_outer, CORO_RUNNING);
    return NULL;
}

RULE(changing_resumers, CORO_NESTS,
     "a yield goes to the latest resumer, which counts as running meanwhile") {
    outer = performer(NULL);
    inner = performer(NULL);
    EXPECT_YIELD(outer, ask_inner, NULL);
    EXPECT_YIELD(inner, status_of_outer, CORO_SUSPENDED);
    EXPECT_YIELD(outer, ask_inner, NULL);
    coro_free(outer);
    EXPECT_RETURN(inner, STOP, STOPPED);
    coro_free(inner);
}
