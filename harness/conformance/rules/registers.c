/* What the compiler keeps in registers survives a switch. Two coroutines run the same function with
   different numbers, so whichever register one trusts, the other overwrites. */
#include "../common.h"

#if defined __aarch64__
#define FLOAT_REGISTER "+w"
#elif defined __x86_64__
#define FLOAT_REGISTER "+x"
#else
#define FLOAT_REGISTER "+t"
#endif

/* The compiler can neither recompute a value that passed through here, nor use it sooner. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a constraint cannot be parenthesised
#define PIN(constraint, variable) __asm__ volatile("" : constraint(variable) : : "memory")

#define EACH_OF_EIGHT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define EACH_OF_TWELVE(X) EACH_OF_EIGHT(X) X(8) X(9) X(10) X(11)
#define HOLD_INTEGER(n)                                                                            \
    intptr_t integer##n = seed + (n);                                                              \
    PIN("+r", integer##n);
#define HOLD_FLOAT(n)                                                                              \
    double real##n = (int)seed + (n);                                                              \
    PIN(FLOAT_REGISTER, real##n);
#define ADD_INTEGER(n)                                                                             \
    PIN("+r", integer##n);                                                                         \
    sum = sum * 2 + integer##n;
#define ADD_FLOAT(n)                                                                               \
    PIN(FLOAT_REGISTER, real##n);                                                                  \
    sum = sum * 2 + (int)real##n;

/* What the ADD macros make of `count` held values. */
HELPER intptr_t add_up(intptr_t sum, intptr_t seed, int count) {
    for (int n = 0; n < count; n++)
        sum = sum * 2 + seed + n;
    return sum;
}

#define DEFINE_HOLDER(name, switching)                                                             \
    __attribute__((noinline)) static void *name(coro *c, void *arg) {                              \
        intptr_t seed = NUMBER(arg), sum = 0;                                                      \
        EACH_OF_TWELVE(HOLD_INTEGER)                                                               \
        EACH_OF_EIGHT(HOLD_FLOAT)                                                                  \
        switching;                                                                                 \
        EACH_OF_TWELVE(ADD_INTEGER)                                                                \
        EACH_OF_EIGHT(ADD_FLOAT)                                                                   \
        return VALUE(sum == add_up(add_up(0, seed, 12), seed, 8));                                 \
    }

static void yield_once(coro *self) {
    coro_yield(self, NULL);
}

/* Through a pointer, so that the caller relies on the ABI's callee-saved registers. */
static void (*volatile yield_in_a_call)(coro *) = yield_once;

DEFINE_HOLDER(hold_across_yield, coro_yield(c, NULL))
DEFINE_HOLDER(hold_across_call, yield_in_a_call(c))
DEFINE_HOLDER(hold_across_resume, coro_resume(c, NULL))

static void expect_both_intact(coro_body *holder) {
    coro *a = make(holder, 100), *b = make(holder, 200);
    EXPECT_YIELD(a, 0, NULL);
    EXPECT_YIELD(b, 0, NULL);
    EXPECT_RETURN(a, 0, true);
    EXPECT_RETURN(b, 0, true);
    coro_free(a);
    coro_free(b);
}

RULE(registers, CORO_STACK, "integers and doubles survive a switch, on both of its sides") {
    expect_both_intact(hold_across_yield);
    coro *c = make(hold_across_yield, 300);
    EXPECT(hold_across_resume(c, VALUE(400)));
    EXPECT_RETURN(c, 0, true);
    coro_free(c);
}

RULE(callee_saved, CORO_STACK,
     "a function that yields keeps the callee-saved registers, d8 to d15 on arm64 among them") {
    expect_both_intact(hold_across_call);
}

/* A loop with no call, round which the compiler may keep the resumer in registers. */
static void *echo_tightly(coro *self, void *value) {
    for (;;)
        value = coro_yield(self, value);
    return NULL;
}

__attribute__((noinline)) static bool resume_at_each_depth(coro *c, intptr_t depth) {
    volatile intptr_t mine = depth;
    bool is_intact = coro_resume(c, VALUE(depth)).value == VALUE(depth);
    return is_intact && (!depth || resume_at_each_depth(c, depth - 1)) &&
           hold_across_resume(c, VALUE(depth)) && mine == depth;
}

RULE(changing_resumer, CORO_STACK, "a loop that only yields goes back to each turn's own resumer") {
    coro *c = make(echo_tightly, 0);
    EXPECT_YIELD(c, 0, NULL);
    EXPECT(resume_at_each_depth(c, 5));
    coro_free(c);
}

static void *misalignment(coro *self) {
    _Alignas(16) char local[16];
    uintptr_t address = (uintptr_t)local;
    PIN("+r", address);
    (void)self;
    return VALUE(address % 16);
}

RULE(alignment, 0, "a body's stack is aligned as the ABI says") {
    coro *c = performer(NULL);
    EXPECT_YIELD(c, misalignment, 0);
    coro_free(c);
}

/* In a frame that is both over-aligned and variable-sized, clang addresses the locals through a
   base pointer, and ignores an asm statement that says it clobbers that register. */
__attribute__((noinline)) static void *hold_in_odd_frame(coro *self, void *arg) {
    intptr_t seed = NUMBER(arg);
    _Alignas(64) volatile intptr_t aligned[2] = {seed, seed + 1};
    volatile char sized[seed];
    __asm__ volatile("" : : "r"(aligned), "r"(sized) : "memory");
    sized[seed - 1] = 3;
    coro_yield(self, NULL);
    return VALUE(aligned[0] == seed && aligned[1] == seed + 1 && sized[seed - 1] == 3);
}

RULE(base_pointer, CORO_STACK, "an over-aligned, variable-sized frame survives a switch") {
    expect_both_intact(hold_in_odd_frame);
}

#if defined __x86_64__ || defined __i386__
typedef int wide_vector __attribute__((vector_size(64)));

/* This function has zmm16 to zmm31 and the masks, though no macro in its file says so. */
__attribute__((noinline)) __attribute__((target("avx512f"))) static void *hold_wide(coro *self,
                                                                                    void *arg) {
    int seed = (int)NUMBER(arg);
    wide_vector low = (wide_vector){0} + seed, high = low + 1;
    unsigned short mask = (unsigned short)seed;
    PIN("+v", low);
    PIN("+v", high);
    PIN("+k", mask);
    coro_yield(self, NULL);
    PIN("+v", low);
    PIN("+v", high);
    PIN("+k", mask);
    return VALUE(low[0] == seed && high[15] == seed + 1 && mask == seed);
}

RULE(wide_registers, CORO_STACK, "AVX-512 values survive in a function with its own target") {
    if (!__builtin_cpu_supports("avx512f"))
        not_applicable("this CPU has no AVX-512");
    expect_both_intact(hold_wide);
}
#endif
