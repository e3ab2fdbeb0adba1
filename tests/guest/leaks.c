/* leaks CASE: leaves memory reachable, or lost, for a leak checker to judge at exit. */
#include <coro.h>
#include <stdlib.h>
#include <string.h>

coro *kept;
void **lent;

/* Stale copies of a pointer would hide a leak from any checker. */
__attribute__((noinline, no_sanitize_address)) static void wipe_stack(void) {
    volatile char dead[32 << 10];
    for (size_t i = 0; i < sizeof dead; i++)
        dead[i] = 0;
}

static void *holds(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *volatile block;);
    my->block = malloc(101);
    CORO_YIELD(self, NULL);
    free(my->block);
    CORO_END(arg);
}

static void *waits(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    CORO_END(arg);
}

static void *lends(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *slot;);
    lent = &my->slot;
    CORO_YIELD(self, NULL);
    lent = NULL;
    CORO_END(arg);
}

/* swapcontext saves scratch registers too. */
#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) static void
lose_a_block(void) {
    void *volatile blocks[128];
    blocks[0] = malloc(102);
    (void)blocks[0];
} // NOLINT(clang-analyzer-unix.Malloc): the leak under test

static void *loses(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    lose_a_block();
    CORO_YIELD(self, NULL);
    CORO_END(arg);
}

static void *exits(coro *self, void *arg) {
    (void)self, (void)arg;
    exit(0);
}

static coro *started(coro_body *body) {
    coro *c = coro_new(body, NULL, NULL);
    coro_resume(c, NULL);
    return c;
}

__attribute__((noinline)) static void run(const char *name) {
    if (!strcmp(name, "suspended"))
        kept = started(holds);
    if (!strcmp(name, "argument"))
        kept = coro_new(waits, malloc(103), NULL);
    if (!strcmp(name, "deferred"))
        coro_defer(kept = started(waits), free, malloc(104));
    if (!strcmp(name, "lent-local") && CORO_HAS(CORO_ADDRESSES)) {
        kept = started(lends);
        *lent = malloc(105);
    }
    if (!strcmp(name, "exit-inside")) {
        void *volatile plain = malloc(106), *addressed = malloc(107);
        __asm__ volatile("" : : "r"(&addressed) : "memory");
        coro_resume(kept = coro_new(exits, NULL, NULL), NULL);
        free(plain);
        free(addressed);
    }
    for (int i = 0; i < 100 && !strcmp(name, "lost-handles"); i++)
        started(waits);
    if (!strcmp(name, "lost-inside"))
        kept = started(loses);
    if (!strcmp(name, "freed-early") || !strcmp(name, "then-reused")) {
        coro *c = started(holds);
        coro_free(started(waits));
        coro_free(c);
    }
    if (!strcmp(name, "then-reused"))
        kept = started(waits);
}

int main(int argc, char **argv) {
    run(argv[argc - 1]);
    wipe_stack();
}
