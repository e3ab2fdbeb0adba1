/* Bodies and helpers that many rules use. Bodies are written with the macros wherever they can be,
   so that they run without a stack too, and share no local's address. */
#ifndef COMMON_H
#define COMMON_H

#include "rule.h"

#include <errno.h>
#include <stdlib.h>

#define HELPER __attribute__((noinline, unused)) static
#define VALUE(number) ((void *)(intptr_t)(number))
#define NUMBER(value) ((intptr_t)(value))

enum { STOP = -1, STOPPED = -2 };

static const coro_options migrating = {.migrates = true};

HELPER coro *make_with(coro_body *body, void *arg, const coro_options *options) {
    coro *c = coro_new(body, arg, options);
    if (!c)
        expect_at(__FILE__, __LINE__, "coro_new failed: errno", coro_errno, 0);
    return c;
}

#define make(body, arg) make_with(body, VALUE(arg), NULL)

HELPER void expect_step(const char *file, int line, coro *c, intptr_t sent, intptr_t value,
                        bool done) {
    coro_step step = coro_resume(c, VALUE(sent));
    expect_at(file, line, "the step's `done`", step.done, done);
    expect_at(file, line, "the step's value", NUMBER(step.value), value);
}

#define EXPECT_YIELD(c, sent, value)                                                               \
    expect_step(__FILE__, __LINE__, c, NUMBER(sent), NUMBER(value), false)
#define EXPECT_RETURN(c, sent, value)                                                              \
    expect_step(__FILE__, __LINE__, c, NUMBER(sent), NUMBER(value), true)

/* Yields its argument, and then whatever it is sent, until that is STOP. */
HELPER void *echo(coro *self, void *first) {
    CORO_BEGIN(self, my, void *next;);
    for (my->next = first; my->next != VALUE(STOP); my->next = CORO_RECEIVED)
        CORO_YIELD(self, my->next);
    CORO_END(VALUE(STOPPED));
}

HELPER coro *suspended_echo(const coro_options *options) {
    coro *c = make_with(echo, VALUE(1), options);
    EXPECT_YIELD(c, 0, 1);
    return c;
}

/* Yields 0, 1, 2 and so on below its argument, and returns that. */
HELPER void *count_to(coro *self, void *limit) {
    CORO_BEGIN(self, my, intptr_t i;);
    for (my->i = 0; my->i < NUMBER(limit); my->i++)
        CORO_YIELD(self, VALUE(my->i));
    CORO_END(limit);
}

typedef void *action(coro *self);

/* Is sent an action each time but the first, and yields its result. */
HELPER void *perform(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, arg);
    while (CORO_RECEIVED != VALUE(STOP))
        CORO_YIELD(self, ((action *)CORO_RECEIVED)(self));
    CORO_END(VALUE(STOPPED));
}

HELPER coro *performer(const coro_options *options) {
    coro *c = make_with(perform, NULL, options);
    EXPECT_YIELD(c, 0, 0);
    return c;
}

/* Transfers to each coroutine that it is given, as its argument and then sent, with `relayed` as
   the value. It yields NULL in place of a transfer to NULL, and returns at STOP. */
static void *relayed;
HELPER void *relay(coro *self, void *first) {
    CORO_BEGIN(self, my, coro *to;);
    for (my->to = first; my->to != VALUE(STOP); my->to = CORO_RECEIVED) {
        if (my->to)
            CORO_TRANSFER(self, my->to, relayed);
        else
            CORO_YIELD(self, NULL);
    }
    CORO_END(VALUE(STOPPED));
}

/* A cleanup. The digits of `trail` show which ran, in what order. */
static intptr_t trail;
HELPER void leave_digit(void *digit) {
    trail = trail * 10 + NUMBER(digit);
}

HELPER coro *with_cleanup(coro *c, int digit) {
    EXPECT(coro_defer(c, leave_digit, VALUE(digit)));
    return c;
}

HELPER pthread_t start_thread(void *(*run)(void *), void *arg) {
    pthread_t thread;
    EXPECT_EQUAL(pthread_create(&thread, NULL, run, arg), 0);
    return thread;
}

HELPER void *on_another_thread(void *(*run)(void *), void *arg) {
    void *result = NULL;
    pthread_join(start_thread(run, arg), &result);
    return result;
}

HELPER void *resume_it(void *c) {
    return coro_resume(c, VALUE(7)).value;
}

HELPER void *free_it(void *c) {
    coro_free(c);
    return NULL;
}

#endif
