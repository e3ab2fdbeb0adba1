/* Whether malloc minds coroutines. It is called out of line here; malloc_cache.c inlines it. */
#include "probe.h"

#include <malloc.h>
#include <string.h>

typedef struct {
    size_t size;
    unsigned char mark, bytes[];
} block;

static block *filled_block(size_t size, unsigned mark) {
    block *b = probe_malloc(sizeof *b + size);
    b->size = size;
    b->mark = (unsigned char)mark;
    memset(b->bytes, b->mark, size);
    return b;
}

static void check_and_free(block *b, size_t size, unsigned mark) {
    if (b->size != size || b->mark != (unsigned char)mark || b->bytes[0] != b->mark ||
        memcmp(b->bytes, b->bytes + 1, size - 1) != 0)
        probe_fail("a block changed between malloc and free");
    probe_free(b);
}

/* Small enough for malloc to take from the heap, not from a mapping of its own. */
enum { HEAP_STACK = 96 << 10, LARGE = 32 << 10, LARGE_BLOCKS = 32, GROWTHS = 4 };

static void grow_and_trim(void *seed) {
    block *all[LARGE_BLOCKS];
    unsigned first_mark = (unsigned)(uintptr_t)seed * LARGE_BLOCKS;
    for (unsigned i = 0; i < LARGE_BLOCKS; i++)
        all[i] = filled_block(LARGE + i, first_mark + i);
    for (unsigned i = LARGE_BLOCKS; i-- > 0;)
        check_and_free(all[i], LARGE + i, first_mark + i);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* Backends choose their own stacks, so the coroutine also steps on to one from malloc. */
static void *churn_on_both_stacks(coro *self, void *seed) {
    coro_bounds heap_stack = {probe_malloc(HEAP_STACK), HEAP_STACK};
    for (;;) {
        grow_and_trim(seed);
        coro_yield(self, NULL);
        probe_call_on_stack(heap_stack, grow_and_trim, seed);
    }
    return NULL;
}

static void churn(int thread) {
    void *seed = (void *)(uintptr_t)thread;
    coro *c = thread % 2 ? NULL : probe_new(churn_on_both_stacks, seed);
    for (int i = 0; i < GROWTHS; i++) {
        if (c)
            coro_resume(c, NULL);
        else
            grow_and_trim(seed);
    }
}

PROBE("malloc-2003", .group = "malloc", .needs = CORO_STACK | CORO_THREADS, .checks = CORO_THREADS,
      .repeat = PROBE_EACH_ALLOCATOR, .situation = PROBE_STAYING,
      .symptom = "malloc goes wrong on a stack in the heap",
      .property = "A coroutine on a heap-allocated stack grows and trims the heap while other "
                  "threads allocate. Windows, where this crashed in 2003, is untested.",
      .advice = "An allocator that fails this goes by the stack pointer: use another.",
      .question = "Windows's crash, on this malloc", .question_order = 2,
      .if_none_fail = "The heap corruption that the paper saw on Windows does not happen here: the "
                      "heap grew and shrank from a stack inside it while other threads allocated.",
      .if_some_fail =
          "Allocating from a stack on the heap, which crashed on Windows, goes wrong here too") {
    churn(0); /* the first thread's heap is the one that grows by brk */
    probe_in_parallel(churn);
    probe_pass("every block was intact");
}

enum { SMALL_BLOCKS = 64, ROUNDS = 12 };

/* In each round a coroutine frees what another made in the last, on another thread. */
static block *shelves[2][PROBE_THREADS][SMALL_BLOCKS];
static coro *traders[PROBE_THREADS];
static unsigned this_round;

static size_t size_at(unsigned i) {
    return 1 + (size_t)i * i * 7 % 3000;
}

static unsigned mark_at(unsigned round, unsigned trader, unsigned i) {
    return round + trader * SMALL_BLOCKS + i;
}

static void trade(unsigned trader) {
    unsigned supplier = (trader + 2) % PROBE_THREADS, last_round = this_round - 1;
    for (unsigned i = 0; i < SMALL_BLOCKS; i++) {
        shelves[this_round % 2][trader][i] =
            filled_block(size_at(i), mark_at(this_round, trader, i));
        if (this_round > 0)
            check_and_free(shelves[last_round % 2][supplier][i], size_at(i),
                           mark_at(last_round, supplier, i));
    }
}

static void *trade_and_keep(coro *self, void *number) {
    unsigned trader = (unsigned)(uintptr_t)number;
    CORO_BEGIN(self, my, block *kept;);
    for (;;) {
        my->kept = filled_block(size_at(trader), trader);
        trade(trader);
        CORO_YIELD(self, NULL);
        check_and_free(my->kept, size_at(trader), trader);
    }
    CORO_END(NULL);
}

static void take_turn(int thread) {
    bool moves = CORO_HAS(CORO_MIGRATES);
    uintptr_t trader = ((unsigned)thread + (moves ? this_round : 0)) % PROBE_THREADS;
    if (!traders[trader])
        traders[trader] = (moves ? probe_new_migrant : probe_new)(trade_and_keep, (void *)trader);
    coro_resume(traders[trader], NULL);
}

PROBE("malloc-threads", .group = "malloc", .needs = CORO_THREADS, .checks = CORO_THREADS,
      .repeat = PROBE_EACH_ALLOCATOR, .situation = PROBE_STAYING,
      .symptom = "blocks from malloc are corrupted beside threads",
      .property = "Blocks allocated, filled, passed on and freed across yields and threads stay "
                  "intact.",
      .advice = "If this fails under one allocator, use another; under all, suspect the backend.") {
    for (this_round = 0; this_round < ROUNDS; this_round++)
        probe_in_parallel(take_turn);
    probe_pass("every block was intact");
}
