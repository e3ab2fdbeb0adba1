/* Both sides of a switch run the same function with different values, so whatever the switch fails
   to keep is replaced by the other side's. */
#include "probe.h"

#include <string.h>

enum { VALUES = 32, WIDEST = 64, WORDS = VALUES * WIDEST / 4, ROUNDS = 3 };

static _Alignas(WIDEST) uint32_t patterns[2][WORDS], survivors[WORDS];
static coro *other;

#define EACH_OF_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
/* Octal, 000 to 037: as many as the largest register file holds. */
#define EACH(X) EACH_OF_8(X, 00) EACH_OF_8(X, 01) EACH_OF_8(X, 02) EACH_OF_8(X, 03)

#define LOAD(n) const value kept_##n = before[n];
#define STORE(n) after[n] = kept_##n;

/* `self` is NULL on the resumer's side. The switch is spelt out so that it can be inlined. */
#define SWITCH(self) ((self) ? (void)coro_yield(self, NULL) : (void)coro_resume(other, NULL))

#define HOLD(name, type, ...)                                                                      \
    __attribute__((noinline, flatten, __VA_ARGS__)) static bool name(coro *self) {                 \
        typedef type __attribute__((may_alias)) value;                                             \
        const volatile value *before = probe_opaque(patterns[self != NULL]);                       \
        EACH(LOAD)                                                                                 \
        SWITCH(self);                                                                              \
        volatile value *after = probe_opaque(survivors);                                           \
        EACH(STORE)                                                                                \
        return memcmp(probe_opaque(survivors), patterns[self != NULL], VALUES * sizeof(value)) ==  \
               0;                                                                                  \
    }

typedef uint32_t narrow_vector __attribute__((vector_size(16)));
typedef uint32_t wide_vector __attribute__((vector_size(WIDEST)));

HOLD(hold_integers, uintptr_t, )
HOLD(hold_reals, double, )
HOLD(hold_vectors, narrow_vector, )
#ifndef __aarch64__
/* A function may have registers that its file has not, and a list of clobbers must know. */
HOLD(hold_avx512, wide_vector, target("avx512f"))
#endif

/* In a frame both over-aligned and variable-sized, compilers reserve a base register. */
__attribute__((noinline, flatten)) static bool hold_base_pointer(coro *self) {
    uintptr_t mark = patterns[self != NULL][0];
    _Alignas(WIDEST) volatile uintptr_t aligned[2] = {mark, mark};
    volatile uintptr_t sized[1 + (mark & 3)];
    sized[0] = mark;
    probe_opaque(aligned), probe_opaque(sized);
    SWITCH(self);
    mark = patterns[self != NULL][0];
    return aligned[1] == mark && sized[0] == mark;
}

/* The compiler takes 16 bytes for granted, so a misaligned stack shows in this local's address. */
__attribute__((noinline)) static bool stack_is_aligned(void) {
    _Alignas(16) char local[16];
    return (uintptr_t)probe_opaque(local) % 16 == 0;
}

static bool (*hold)(coro *self);
static const char *held;

static void check(coro *self) {
    if (!stack_is_aligned())
        probe_fail("the stack was not aligned to 16 bytes");
    if (!hold(self))
        probe_fail("%s changed across a switch", held);
}

static void *check_for_ever(coro *self, void *arg) {
    for (;;)
        check(self);
    return arg;
}

static void try_holding(bool (*function)(coro *self), const char *what) {
    hold = function;
    held = what;
    other = probe_new(check_for_ever, NULL);
    for (int round = 0; round < ROUNDS; round++)
        check(NULL);
}

PROBE("registers", .group = "stacks", .needs = CORO_STACK, .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_STAYING, .symptom = "a switch corrupts registers or misaligns the stack",
      .property = "Live integer, floating-point and vector values survive a switch, and the stack "
                  "is aligned.",
      .advice = "Do not use a backend that fails this: it must save or declare every register.") {
    for (unsigned side = 0; side < 2; side++)
        for (unsigned i = 0; i < WORDS; i++)
            patterns[side][i] = 0x40000000 + side * WORDS + i; /* no NaN when read as doubles */
    try_holding(hold_integers, "an integer");
    try_holding(hold_reals, "a double");
    try_holding(hold_vectors, "a vector");
    try_holding(hold_base_pointer, "a local of an over-aligned frame");
#ifndef __aarch64__
    if (__builtin_cpu_supports("avx512f")) {
        try_holding(hold_avx512, "an AVX-512 vector");
        probe_pass("%d each of integers, doubles, vectors and AVX-512 vectors were kept", VALUES);
    }
#endif
    probe_pass("%d each of integers, doubles and vectors were kept", VALUES);
}
