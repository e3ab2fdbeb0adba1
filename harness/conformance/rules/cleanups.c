/* coro_defer. */
#include "../common.h"

static void *defer_three(coro *self) {
    with_cleanup(self, 3);
    return NULL;
}

static coro *with_three_cleanups(void) {
    coro *c = with_cleanup(with_cleanup(performer(NULL), 1), 2);
    EXPECT_YIELD(c, defer_three, NULL);
    EXPECT_EQUAL(trail, 0);
    return c;
}

RULE(defer_on_return, 0, "cleanups run once, newest first, when the body returns") {
    coro *c = with_three_cleanups();
    EXPECT_RETURN(c, STOP, STOPPED);
    EXPECT_EQUAL(trail, 321);
    EXPECT_RETURN(c, 0, NULL);
    coro_free(with_cleanup(c, 4));
    EXPECT_EQUAL(trail, 3214);
}

RULE(defer_on_free, 0, "cleanups run once, newest first, when an unfinished coroutine is freed") {
    coro_free(with_three_cleanups());
    EXPECT_EQUAL(trail, 321);
    coro_free(with_cleanup(make(echo, 0), 4));
    EXPECT_EQUAL(trail, 3214);
}

static void finish_and_free(void *c) {
    EXPECT_RETURN(c, STOP, STOPPED);
    coro_free(c);
}

RULE(defer_uses_coroutines, 0, "a cleanup may resume and free other coroutines") {
    coro *c = with_cleanup(suspended_echo(NULL), 1);
    EXPECT(coro_defer(c, finish_and_free, with_cleanup(suspended_echo(NULL), 2)));
    coro_free(c);
    EXPECT_EQUAL(trail, 21);
}
