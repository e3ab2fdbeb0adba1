/* Running off the end of a stack that has neighbours. */
#include "probe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NEIGHBOURS = 16, MARK = 0x5a, FRAME = 256 };

/* Where a backend cannot tell its bounds, this far past any guard counts as outside. */
#define SURELY_OUTSIDE (2 * CORO_DEFAULT_STACK_SIZE)

#if defined CORO_BACKEND_POOLED_STACK || defined CORO_BACKEND_BORROWS_STACKS
#define OUR_GUARD "the stack guard"
#else
#define OUR_GUARD NULL
#endif

static volatile char *marks[NEIGHBOURS];
static coro_bounds bounds;
static size_t depth, gap, room;
static coro_body *overrun;

static void *keep_mark(coro *self, void *slot) {
    CORO_BEGIN(self, my, char mark[2 * FRAME];);
    *(void **)slot = memset(my->mark, MARK, sizeof my->mark);
    CORO_YIELD(self, NULL);
    CORO_CALL(self, overrun, NULL);
    probe_opaque(my->mark);
    CORO_END(NULL);
}

static bool neighbours_intact(void) {
    for (int i = 0; CORO_HAS(CORO_ADDRESSES) && i < NEIGHBOURS; i++)
        for (int at = 0; at < 2 * FRAME; at++)
            if (marks[i][at] != MARK)
                return false;
    return true;
}

/* An unguarded stack that happens to lie above a hole would fault by luck, so the one that
   overflows is the one with a neighbour closest below. Leaves that distance in `gap`. */
static int most_exposed(void) {
    enum { FURTHEST = 64 << 20 };
    int chosen = 0;
    for (int above = 0; above < NEIGHBOURS; above++) {
        for (int below = 0; below < NEIGHBOURS; below++) {
            uintptr_t distance = (uintptr_t)marks[above] - (uintptr_t)marks[below];
            if (distance && distance < (gap ? gap : FURTHEST))
                gap = distance, chosen = above;
        }
    }
    return chosen;
}

static uintptr_t start_of_mapping(uintptr_t address) {
    FILE *maps = fopen("/proc/self/maps", "re");
    uintptr_t start = address, low, high;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
    while (maps && fscanf(maps, "%" SCNxPTR "-%" SCNxPTR "%*[^\n]", &low, &high) == 2)
        if (low <= address && address < high)
            start = low;
    if (maps)
        fclose(maps);
    return start;
}

/* How far below a local its stack's guard is, or 0 if there is none. A guard is mapped, and the
   kernel cannot read it. A hole is no guard, since the next mmap may fill it. */
static size_t distance_to_guard(uintptr_t local) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), last = start_of_mapping(local) - page;
    for (uintptr_t at = local & -page; at >= last; at -= page)
        if (access((const char *)at, F_OK) != 0 && errno == EFAULT)
            return msync((void *)at, page, MS_ASYNC) == 0 ? local - at : 0;
    return 0;
}

static void run_among_neighbours(coro_body *body) {
    coro *all[NEIGHBOURS];
    for (int i = 0; i < NEIGHBOURS; i++)
        coro_resume(all[i] = probe_new(keep_mark, (void *)&marks[i]), NULL);
    PROBE_SET_UP(neighbours_intact());
    int chosen = most_exposed();
    coro *c = all[chosen];
    overrun = body;
    bounds = coro_stack_bounds(c);
    room = bounds.size || !CORO_HAS(CORO_STACK) ? bounds.size
                                                : distance_to_guard((uintptr_t)marks[chosen]);
    probe_expect_fault("overflow");
    coro_resume(c, NULL);
}

/* A verdict needs a stack, and this one is used up. */
static void fail_from_safety(void *seen) {
    probe_fail("%s", (const char *)seen);
}

static void fail_if_outside(const void *written, size_t used) {
    static char spare[64 << 10];
    const char *seen = NULL;
    if (!neighbours_intact())
        seen = "it overwrote another coroutine's local, and went on";
    else if (bounds.size ? (uintptr_t)written < (uintptr_t)bounds.low
                         : used > room + SURELY_OUTSIDE)
        seen =
            bounds.size || room
                ? "it wrote beyond the end of its stack, and went on"
                : "it wrote beyond the size that was asked for, with no guard below, and went on";
    if (seen)
        probe_call_on_stack((coro_bounds){spare, sizeof spare}, fail_from_safety, (void *)seen);
}

static void *descend(coro *self, void *arg) {
    CORO_BEGIN(self, my, char filler[FRAME];);
    fail_if_outside(probe_opaque(memset(my->filler, 0, FRAME)), depth += FRAME);
    if (probe_opaque(self)) /* always, which the compiler must not know */
        CORO_CALL(self, descend, arg);
    probe_opaque(my->filler);
    CORO_END(NULL);
}

PROBE("overflow", .group = "stacks", .checks = CORO_GUARDS, .situation = PROBE_STAYING,
      .symptom = "a stack overflow is not stopped", .owed_to_layer = OUR_GUARD,
      .property = "Recursing off the end of a coroutine's stack is stopped.",
      .advice = "Without a guard an overflow corrupts silently: raise stack_size and bound the "
                "recursion, or choose a backend with guards.") {
    run_among_neighbours(descend);
}

/* Aims at the neighbour's stack, so that it cannot land in a further guard by luck. */
static void *leap_over_guard(coro *self, void *arg) {
    (void)self;
    char huge[gap ? gap : room + SURELY_OUTSIDE];
    fail_if_outside(probe_opaque(memset(huge, 0, FRAME)), SIZE_MAX);
    return arg;
}

PROBE("overflow-jump", .group = "stacks", .needs = CORO_STACK, .checks = CORO_GUARDS,
      .situation = PROBE_STAYING, .symptom = "one huge frame gets past the end of the stack",
      .owed_to_layer = OUR_GUARD,
      .property = "One frame larger than the stack and its guard is stopped too.",
      .advice = "Build all code that runs in a coroutine with -fstack-clash-protection.") {
    run_among_neighbours(leap_over_guard);
}
