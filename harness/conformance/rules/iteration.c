/* Delegation, callback iterators and the for-each loops. */
#include "../common.h"

/* Delegates `depth` levels down to an echo. Each level checks its frame and adds to the result. */
static void *delegate(coro *self, void *depth) {
    CORO_BEGIN(self, my, _Alignas(32) intptr_t mark; char padding[40];);
    my->mark = NUMBER(depth);
    CORO_CALL(self, depth ? delegate : echo, depth ? VALUE(NUMBER(depth) - 1) : VALUE(5));
    CORO_END(VALUE(NUMBER(CORO_RECEIVED) + my->mark));
}

static void *delegate_twice(coro *self, void *depth) {
    CORO_BEGIN(self, my, );
    CORO_CALL(self, delegate, depth);
    CORO_YIELD(self, CORO_RECEIVED);
    CORO_CALL(self, delegate, depth);
    CORO_END(CORO_RECEIVED);
}

RULE(delegation, 0, "sent, yielded and returned values pass through CORO_CALL at any depth") {
    enum { DEPTH = 100, RESULT = STOPPED + DEPTH * (DEPTH + 1) / 2 };
    coro *c = make(delegate_twice, DEPTH), *unfinished = make(delegate_twice, DEPTH);
    EXPECT_YIELD(c, 0, 5);
    EXPECT_YIELD(unfinished, 0, 5);
    EXPECT_YIELD(c, 6, 6);
    EXPECT_YIELD(c, STOP, RESULT);
    coro_free(unfinished);
    EXPECT_YIELD(c, 0, 5);
    EXPECT_RETURN(c, STOP, RESULT);
    coro_free(c);
}

static void *larger_frame(coro *self, void *arg) {
    CORO_BEGIN(self, my, volatile char bytes[64 << 10];);
    my->bytes[0] = 1;
    CORO_YIELD(self, arg);
    CORO_END(VALUE(my->bytes[0]));
}

static void *large_frame(coro *self, void *arg) {
    CORO_BEGIN(self, my, volatile char bytes[30 << 10];);
    my->bytes[0] = 2;
    CORO_CALL(self, larger_frame, arg);
    CORO_END(VALUE(NUMBER(CORO_RECEIVED) + my->bytes[0]));
}

RULE(uneven_frames, 0, "frames of uneven sizes fit if their sum does") {
    coro *c = make(large_frame, 5);
    EXPECT_YIELD(c, 0, 5);
    EXPECT_RETURN(c, 0, 3);
    coro_free(c);
}

static void *end_with_local(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, arg);
    intptr_t doubled = 2 * NUMBER(CORO_RECEIVED);
    CORO_END(VALUE(doubled));
}

RULE(end_sees_locals, 0, "CORO_END can return a local that was declared after the last yield") {
    coro *c = make(end_with_local, 1);
    EXPECT_YIELD(c, 0, 1);
    EXPECT_RETURN(c, 4, 8);
    coro_free(c);
}

static void *yield_from_echo(coro *self, void *arg) {
    return coro_yield(self, coro_yield_from(self, echo, arg));
}

RULE(yield_from, CORO_STACK, "values pass through coro_yield_from in both directions") {
    coro *c = make(yield_from_echo, 1);
    EXPECT_YIELD(c, 0, 1);
    EXPECT_YIELD(c, 2, 2);
    EXPECT_YIELD(c, STOP, STOPPED);
    EXPECT_RETURN(c, 3, 3);
    coro_free(c);
}

static void each_letter(void *text, coro_visit *visit, void *context) {
    for (const char *letter = text; *letter; letter++, trail++)
        visit(VALUE(*letter), context);
}

RULE(from_each, 0, "coro_from_each pulls items one by one, or gives ENOTSUP without a stack") {
    coro *c = coro_from_each(each_letter, "ab", NULL);
    if (!CORO_HAS(CORO_STACK)) {
        EXPECT(!c && coro_errno == ENOTSUP);
        return;
    }
    EXPECT_YIELD(c, 0, 'a');
    EXPECT_EQUAL(trail, 0);
    EXPECT_YIELD(c, 0, 'b');
    EXPECT_RETURN(c, 0, NULL);
    coro_free(c);
    c = coro_from_each(each_letter, "cd", NULL);
    EXPECT_YIELD(c, 0, 'c');
    coro_free(c);
    EXPECT_EQUAL(trail, 2);
    EXPECT(!coro_from_each(each_letter, "", &(coro_options){.stack_size = SIZE_MAX}));
    EXPECT_EQUAL(coro_errno, ENOMEM);
    EXPECT(!coro_from_each(NULL, "", NULL) && coro_errno == EINVAL);
}

enum { NEVER = 9 };

/* Leaves digits: each item but 0, then 8 when the source ends, and 9 after the loop. */
HELPER void loop_until(intptr_t break_at, intptr_t return_at) {
    trail = 0;
    CORO_FOR_EACH (item, with_cleanup(make(count_to, 4), 8)) {
        if (!item)
            continue;
        if (NUMBER(item) == break_at)
            break;
        if (NUMBER(item) == return_at)
            return;
        leave_digit(item);
    }
    leave_digit(VALUE(9));
}

RULE(for_each, 0, "CORO_FOR_EACH obeys continue, break and return, and frees its source") {
    loop_until(NEVER, NEVER);
    EXPECT_EQUAL(trail, 12389);
    loop_until(3, NEVER);
    EXPECT_EQUAL(trail, 1289);
    loop_until(NEVER, 2);
    EXPECT_EQUAL(trail, 18);
}

enum { GO_ON, BREAK, RETURN };

/* Yields each item but 0 and does as it is told. Leaves the same digits as loop_until. */
static void *loop_inside(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, with_cleanup(make(count_to, 3), 8)) {
        if (!my->item)
            continue;
        CORO_YIELD(self, my->item);
        if (CORO_RECEIVED == VALUE(BREAK))
            break;
        if (CORO_RECEIVED == VALUE(RETURN))
            return arg;
    }
    leave_digit(VALUE(9));
    CORO_END(arg);
}

/* Runs loop_inside from inside a loop of its own, whose source leaves a 7. */
static void *loop_around(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, with_cleanup(make(count_to, 1), 7)) {
        CORO_CALL(self, loop_inside, arg);
        leave_digit(VALUE(6));
    }
    CORO_END(arg);
}

static coro *in_two_loops(void) {
    trail = 0;
    coro *c = make(loop_around, 5);
    EXPECT_YIELD(c, 0, 1);
    return c;
}

RULE(for_each_in, CORO_NESTS,
     "CORO_FOR_EACH_IN frees its source at the end, a break, a return or a free half-way") {
    static const intptr_t trails[] = {[GO_ON] = 8967, [BREAK] = 8967, [RETURN] = 867};
    for (int order = GO_ON; order <= RETURN; order++) {
        coro *c = in_two_loops();
        if (order == GO_ON)
            EXPECT_YIELD(c, order, 2);
        EXPECT_RETURN(c, order, 5);
        coro_free(c);
        EXPECT_EQUAL(trail, trails[order]);
    }
    coro_free(in_two_loops());
    EXPECT_EQUAL(trail, 87);
}

static void *defer_in_loop(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, with_cleanup(make(count_to, 1), 8)) {
        with_cleanup(self, 1);
        return arg;
    }
    CORO_END(NULL);
}

RULE(loop_ends_first, CORO_NESTS, "a return frees a loop's source before any cleanup runs") {
    coro *c = make(defer_in_loop, 5);
    EXPECT_RETURN(c, 0, 5);
    EXPECT_EQUAL(trail, 81);
    coro_free(c);
}
