/* An allocator's per-thread cache is a thread-local like any other: once malloc is inlined, its
   address may be kept across a move. Two threads then share a cache that has no lock.

   Waiting for that race to do damage would be luck. Instead the threads take turns, and the probe
   sees whether blocks pass between the coroutine and the thread that it has left. Some allocators
   pass blocks between threads rightly, so the same is tried with calls that cannot be inlined. */
#include "probe.h"

#include <stdlib.h>

enum { SIZE = 48, ROUNDS = 8, OLD_THREAD = 0, NEW_THREAD = 1 };

#define REPLACE_BLOCK(held, allocate, release)                                                     \
    do {                                                                                           \
        void *fresh = probe_opaque(allocate(SIZE));                                                \
        release(*(void **)(held));                                                                 \
        *(void **)(held) = fresh;                                                                  \
    } while (0)

__attribute__((flatten)) static void *inlined_straight(coro *self, void *held) {
    CORO_BEGIN(self, my, );
    // NOLINTBEGIN(clang-analyzer-unix.Malloc): each block is kept in *held
    REPLACE_BLOCK(held, malloc, free);
    CORO_YIELD(self, NULL);
    REPLACE_BLOCK(held, malloc, free);
    // NOLINTEND(clang-analyzer-unix.Malloc)
    CORO_END(NULL);
}

__attribute__((flatten)) static void *inlined_in_a_loop(coro *self, void *held) {
    CORO_BEGIN(self, my, );
    for (;;) {
        REPLACE_BLOCK(held, malloc, free);
        CORO_YIELD(self, NULL);
    }
    CORO_END(NULL);
}

static void *never_inlined(coro *self, void *held) {
    CORO_BEGIN(self, my, );
    for (;;) {
        REPLACE_BLOCK(held, probe_malloc, probe_free);
        CORO_YIELD(self, NULL);
    }
    CORO_END(NULL);
}

static void take(void *block) {
    *(void **)block = probe_malloc(SIZE);
}

static bool blocks_cross(coro_body *body) {
    void *held = probe_malloc(SIZE);
    coro *c = probe_new_migrant(body, &held);
    probe_resume_on(OLD_THREAD, c);
    void *cached_by_old, *taken_by_old, *released = held;
    probe_call_on(OLD_THREAD, take, &cached_by_old);
    probe_call_on(OLD_THREAD, probe_free, cached_by_old);
    probe_resume_on(NEW_THREAD, c);
    probe_call_on(OLD_THREAD, take, &taken_by_old);
    return held == cached_by_old || taken_by_old == released;
}

static int crossings(coro_body *body) {
    int count = 0;
    for (int round = 0; round < ROUNDS; round++)
        count += blocks_cross(body);
    return count;
}

PROBE("malloc-cache", .group = "malloc", .needs = CORO_MIGRATES, .checks = PROBE_LANGUAGE_HAZARD,
      .repeat = PROBE_EACH_ALLOCATOR, .situation = PROBE_MOVING,
      .symptom = "an inlined malloc uses the old thread's cache",
      .property = "An allocator with an inlined thread-local cache survives a move to another "
                  "thread. Only a static allocator built with -flto can fail this.",
      .advice = "Link the allocator as a shared library, or build it without -flto.",
      .needs_inlined_malloc = true) {
    int too_many = crossings(never_inlined) + ROUNDS / 2;
    if (crossings(inlined_straight) > too_many || crossings(inlined_in_a_loop) > too_many)
        probe_fail("after a move, malloc or free went on using the old thread's cache");
    probe_pass("no sign of the old thread's cache after a move");
}
