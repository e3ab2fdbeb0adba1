/* coro_stack_used. A call to it changes how stacks are reused, so these rules are a suite apart. */
#include "../stacks/ours.h"

#include <alloca.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

#if defined CORO_BACKEND_POOLED_STACK || defined CORO_BACKEND_MEASURES_STACKS ||                   \
    (CORO_HAS(CORO_KERNEL_THREAD) && defined CORO_BACKEND_KNOWS_BOUNDS)
enum { CAN_TELL = true };
#else
enum { CAN_TELL = false };
#endif

/* It writes zeros, which a search for what has changed would miss. */
HELPER void dive(size_t bytes) {
    volatile char *block = alloca(bytes + 1);
    for (size_t i = bytes; i > 0; i -= i < 512 ? i : 512)
        block[i] = 0;
    block[0] = 0;
}

/* Goes as deep as its argument, and then as each value that it is sent, and comes up to yield. */
static void *diver(coro *self, void *bytes) {
    for (; bytes != VALUE(STOP); bytes = coro_yield(self, NULL))
        dive((size_t)bytes);
    return NULL;
}

static coro *after_dive(size_t bytes, size_t stack_size) {
    if (!CAN_TELL)
        not_applicable("this backend cannot tell how deep a coroutine has gone");
    coro *c = make_with(diver, VALUE(bytes), &(coro_options){.stack_size = stack_size});
    EXPECT_YIELD(c, 0, NULL);
    return c;
}

/* The rest of a page, and the library's own frames. A thread's first calls bind symbols too. */
static size_t most_over(void) {
    return (size_t)sysconf(_SC_PAGESIZE) + (CORO_HAS(CORO_KERNEL_THREAD) ? 4096 : 2048);
}

static void expect_depth(int line, const coro *c, size_t bytes) {
    size_t used = coro_stack_used(c);
    size_t most = bytes + most_over();
#ifdef SQUATTERS_SHARE /* whose page counts once the one above it has been touched */
    most += used == coro_stack_bounds(c).size ? most_over() : 0;
#endif
    if (used <= bytes || used > most)
        expect_at(__FILE__, line, "the depth", (intptr_t)used, (intptr_t)bytes);
}
#define EXPECT_DEPTH(c, bytes) expect_depth(__LINE__, c, bytes)

RULE(cannot_tell, 0, "a backend that cannot tell gives 0, and any other more") {
    EXPECT_EQUAL(coro_stack_used(suspended_echo(NULL)) > 0, CAN_TELL);
    EXPECT_EQUAL(coro_stack_used(make(echo, 0)) > 0, CAN_TELL);
}

RULE(deepest, CORO_STACK,
     "it is the deepest so far, and is still there when the body has returned") {
    coro *c = after_dive(20000, 0);
    EXPECT_DEPTH(c, 20000);
    EXPECT_YIELD(c, 90000, NULL);
    EXPECT_DEPTH(c, 90000);
    EXPECT_YIELD(c, 100, NULL);
    EXPECT_DEPTH(c, 90000);
    EXPECT_RETURN(c, STOP, NULL);
    usleep(10000); /* for a thread to end */
    EXPECT_DEPTH(c, 90000);
}

static __thread volatile int own;

static void *dive_and_set_thread_local(coro *self, void *bytes) {
    (void)self;
    dive((size_t)bytes);
    return VALUE(own = 1);
}

RULE(outlives_thread, CORO_STACK, "it outlives a thread that ends with the body") {
    coro_free(after_dive(0, 0));
    coro *c = make(dive_and_set_thread_local, 40000);
    EXPECT_RETURN(c, 0, 1);
    EXPECT_DEPTH(c, 40000);
}

static void reuse_a_deep_stack(void) {
    coro *deep = after_dive(100000, 0);
    char *low = coro_stack_bounds(deep).low;
    coro_free(deep);
    coro *shallow = after_dive(9000, 0);
#ifndef CORO_SANITIZED
    EXPECT(coro_stack_bounds(shallow).low == low);
#endif
    (void)low;
    EXPECT_DEPTH(shallow, 9000);
    EXPECT_YIELD(shallow, 50000, NULL);
    EXPECT_DEPTH(shallow, 50000);
}

RULE(reused, CORO_STACK,
     "an earlier coroutine on the stack does not count, even at the first call") {
    reuse_a_deep_stack();
}

RULE(any_history, CORO_STACK, "it is right for any depths and sizes, made and freed in any order") {
    coro *live[40] = {0};
    size_t depths[40];
    unsigned seed = 2003;
    for (int turn = 0; turn < 400; turn++) {
        int i = rand_r(&seed) % 40;
        if (live[i])
            EXPECT_DEPTH(live[i], depths[i]);
        coro_free(live[i]);
        size_t size = (size_t)16 << 10 << rand_r(&seed) % 5;
        live[i] = after_dive(depths[i] = (size_t)rand_r(&seed) % (size - 2048), size);
    }
}

RULE(to_the_end, CORO_STACK, "a coroutine that reaches its stack's last page has used it all") {
    needs_a_stack_each();
#ifdef SQUATTERS_SHARE
    not_applicable("this backend keeps data there");
#endif
    coro *c = after_dive(0, 0);
    EXPECT_YIELD(c, coro_stack_bounds(c).size - 2048, NULL);
    EXPECT_EQUAL(coro_stack_used(c), coro_stack_bounds(c).size);
}

static void *measure(void *c) {
    return VALUE(coro_stack_used(c));
}

static void *measure_itself(coro *self, void *bytes) {
    dive((size_t)bytes);
    return measure(self);
}

RULE(who_asks, CORO_STACK, "the coroutine itself, or another thread, may ask; errno is kept") {
    coro *c = after_dive(30000, 0);
    errno = EDOM;
    size_t used = coro_stack_used(c);
    EXPECT_EQUAL(errno, EDOM);
    EXPECT_EQUAL(on_another_thread(measure, c), used);
    c = make(measure_itself, 60000);
    used = (size_t)resume_it(c);
    EXPECT_EQUAL(used, coro_stack_used(c));
    EXPECT_DEPTH(c, 60000);
}

RULE(huge_pages, CORO_STACK,
     "a stack that is large enough for huge pages is measured in small ones") {
    EXPECT_DEPTH(after_dive(3 << 20, 16 << 20), 3 << 20);
}

static bool swap_is_in_use(void) {
    struct sysinfo system;
    return sysinfo(&system) != 0 || system.freeswap != system.totalswap;
}

RULE(swapped, CORO_STACK, "pages count when the kernel has been asked to swap them out") {
    enum { PAGE_OUT = 21 };
    coro *c = after_dive(70000, 0);
    madvise(coro_stack_bounds(c).low, coro_stack_bounds(c).size, PAGE_OUT);
    if (!swap_is_in_use())
        not_applicable("nothing goes to swap here");
    EXPECT_DEPTH(c, 70000);
}

RULE(no_pagemap, CORO_STACK, "a process that can open no file gets the answer, or with swap, 0") {
    needs_real_kernel();
    coro *c = after_dive(70000, 0);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    if (swap_is_in_use())
        EXPECT_EQUAL(coro_stack_used(c), 0);
    else
        EXPECT_DEPTH(c, 70000);
}

/* malloc's second heap, and the program itself, might not fit under the limit. */
static void lock_memory(int flags) {
    needs_real_kernel();
    struct rlimit limit;
    getrlimit(RLIMIT_MEMLOCK, &limit);
    if ((geteuid() && limit.rlim_cur != RLIM_INFINITY) || syscall(SYS_mlockall, flags) != 0)
        not_applicable("this system does not let us lock enough memory");
}

RULE(locked, CORO_STACK, "it is right under mlockall, where every page is resident") {
    lock_memory(MCL_FUTURE);
    reuse_a_deep_stack();
}

RULE(locked_on_fault, CORO_STACK, "and with MCL_ONFAULT, whose stacks stay locked and small") {
    enum { ON_FAULT = 4 };
    lock_memory(MCL_FUTURE | ON_FAULT);
    reuse_a_deep_stack();
    coro_bounds stack = coro_stack_bounds(after_dive(0, 0));
    unsigned char is_resident;
    EXPECT(mincore(stack.low + (64 << 10), 1, &is_resident) == 0 && !(is_resident & 1));
    EXPECT(madvise(stack.low, 1, MADV_DONTNEED) != 0);
}

static void *leave_a_mark(coro *self, void *bytes) {
    *(volatile char *)alloca((size_t)bytes) = 1;
    return coro_yield(self, NULL);
}

RULE(locked_later, CORO_STACK, "a later mlockall, which brings in every page, does not count") {
    coro_free(after_dive(0, 0));
    coro *c = make(leave_a_mark, 40000);
    EXPECT_YIELD(c, 0, NULL);
    lock_memory(MCL_CURRENT);
    size_t used = coro_stack_used(c);
    EXPECT(used > 40000 && used < 40000 + most_over() + 4096); /* its yield may bind a symbol */
}
