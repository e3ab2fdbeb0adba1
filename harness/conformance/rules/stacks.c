/* Plain C bodies, and what a real stack promises. */
#include "../common.h"

#include <alloca.h>

/* Yields from each level, down and up, with a frame too large to be a few spilled registers. */
__attribute__((noinline)) static intptr_t descend(coro *self, intptr_t depth) {
    volatile intptr_t ends[40];
    ends[0] = ends[39] = NUMBER(coro_yield(self, VALUE(depth)));
    intptr_t below = depth ? descend(self, depth - 1) : 0;
    return below + ends[0] + ends[39];
}

static void *descend_from(coro *self, void *depth) {
    return VALUE(descend(self, NUMBER(depth)));
}

RULE(deep_yield, CORO_STACK, "plain C yields from deep in a recursion, and keeps its locals") {
    coro *a = make(descend_from, 8), *b = make(descend_from, 8);
    for (int depth = 8; depth >= 0; depth--) {
        EXPECT_YIELD(a, 1, depth);
        EXPECT_YIELD(b, 100, depth);
    }
    EXPECT_RETURN(a, 1, 18);
    EXPECT_RETURN(b, 100, 1800);
    coro_free(a);
    coro_free(b);
}

static void *use_stack(coro *self, void *arg) {
    size_t size = (size_t)arg;
    volatile char *block = alloca(size);
    for (size_t i = 0; i < size; i += 4096)
        block[size - 1 - i] = 1;
    block[0] = 2;
    coro_yield(self, NULL);
    return VALUE(block[0] + block[size - 1]);
}

RULE(stack_size, CORO_STACK, "a coroutine can use the stack that it asked for, or gets ENOTSUP") {
    coro *c = coro_new(use_stack, VALUE(280 << 10), &(coro_options){.stack_size = 300001});
    if (!c && coro_errno == ENOTSUP)
        not_applicable("this backend has no stacks of that size");
    EXPECT(c);
    EXPECT_YIELD(c, 0, NULL);
    coro_free(suspended_echo(NULL));
    EXPECT_RETURN(c, 0, 3);
    coro_free(c);
}

static void *is_in_bounds(coro *self) {
    coro_bounds bounds = coro_stack_bounds(self);
    return VALUE(coro_stack_pointer() - (uintptr_t)bounds.low < bounds.size);
}

RULE(bounds, CORO_STACK, "coro_stack_bounds contains the coroutine's stack pointer, and not ours") {
    coro *c = performer(NULL);
    if (!coro_stack_bounds(c).low)
        not_applicable("this backend cannot tell where its stacks are");
    EXPECT_YIELD(c, is_in_bounds, true);
    EXPECT(!is_in_bounds(c));
    coro_free(c);
}

static void *lend_local(coro *self, void *first) {
    CORO_BEGIN(self, my, intptr_t local;);
    my->local = NUMBER(first);
    CORO_YIELD(self, &my->local);
    CORO_END(VALUE(my->local));
}

RULE(addresses, CORO_ADDRESSES, "a pointer to a suspended coroutine's local stays good") {
    coro *a = make(lend_local, 1), *b = make(lend_local, 2);
    intptr_t *of_a = resume_it(a), *of_b = resume_it(b);
    *of_a += 10;
    *of_b += 20;
    EXPECT_RETURN(a, 0, 11);
    EXPECT_RETURN(b, 0, 22);
    coro_free(a);
    coro_free(b);
}
