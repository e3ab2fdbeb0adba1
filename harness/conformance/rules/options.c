/* coro_options, and how coro_new fails. */
#include "../common.h"

#include <fenv.h>
#include <math.h>

HELPER int error_of(coro_body *body, coro_options options) {
    coro_errno = 0;
    coro *c = coro_new(body, VALUE(1), &options);
    if (!c)
        return coro_errno;
    EXPECT_YIELD(c, 0, 1);
    coro_free(c);
    return 0;
}

RULE(options, 0, "zero means the defaults, and an option that the backend lacks gives ENOTSUP") {
    EXPECT_EQUAL(error_of(echo, (coro_options){0}), 0);
    EXPECT_EQUAL(error_of(echo, migrating), CORO_HAS(CORO_MIGRATES) ? 0 : ENOTSUP);
    EXPECT_EQUAL(error_of(echo, (coro_options){.own_fp_mode = true}),
                 CORO_HAS(CORO_OWN_FP) ? 0 : ENOTSUP);
}

RULE(new_fails, 0, "no body gives EINVAL, and an impossible stack ENOMEM") {
    EXPECT_EQUAL(error_of(NULL, (coro_options){0}), EINVAL);
    EXPECT_EQUAL(error_of(echo, (coro_options){.stack_size = SIZE_MAX}), ENOMEM);
    EXPECT_EQUAL(error_of(echo, (coro_options){.stack_size = CORO_MAX_STACK_SIZE + 1}), ENOMEM);
    EXPECT_EQUAL(error_of(echo, (coro_options){0}), 0);
}

/* On x86 these read two different registers. -1 if they disagree. */
HELPER void *rounding(coro *self) {
    (void)self;
    static volatile double half = 0.5, minus_half = -0.5;
    int mode = lrint(half) == 1 ? FE_UPWARD : lrint(minus_half) == -1 ? FE_DOWNWARD : FE_TONEAREST;
    return VALUE(mode == fegetround() ? mode : -1);
}

static void *round_upward(coro *self) {
    fesetround(FE_UPWARD);
    return rounding(self);
}

RULE(own_fp_mode, CORO_OWN_FP,
     "with `own_fp_mode`, rounding starts as the maker's and then crosses no switch") {
    fesetround(FE_DOWNWARD);
    coro *c = make_with(perform, NULL, &(coro_options){.own_fp_mode = true});
    fesetround(FE_TONEAREST);
    EXPECT_YIELD(c, 0, NULL);
    EXPECT_YIELD(c, rounding, FE_DOWNWARD);
    EXPECT_YIELD(c, round_upward, FE_UPWARD);
    EXPECT_EQUAL(rounding(NULL), FE_TONEAREST);
    fesetround(FE_DOWNWARD);
    EXPECT_YIELD(c, rounding, FE_UPWARD);
    EXPECT_EQUAL(rounding(NULL), FE_DOWNWARD);

    coro *second = make(relay, c), *first = make(relay, second);
    relayed = (void *)rounding;
    EXPECT_YIELD(first, 0, FE_UPWARD);
    EXPECT_EQUAL(rounding(NULL), FE_DOWNWARD);
    EXPECT_RETURN(c, STOP, STOPPED);
    EXPECT_EQUAL(rounding(NULL), FE_DOWNWARD);
    coro_free(first);
    coro_free(second);
    coro_free(c);
}

#if defined CORO_SWAPS_FP_MODE && defined __GLIBC__
static volatile long double long_zero, long_one = 1, long_result;

static void *trap_division(coro *self) {
    (void)self;
    feenableexcept(FE_DIVBYZERO);
    return NULL;
}

static void *add_ones(coro *self) {
    (void)self;
    long_result = long_one + long_one;
    return VALUE(long_result == 2);
}

RULE(own_fp_traps, CORO_OWN_FP, "an exception that one side masks does not trap on the other") {
    coro *c = performer(&(coro_options){.own_fp_mode = true});
    EXPECT_YIELD(c, trap_division, NULL);
    long_result = long_one / long_zero;
    EXPECT_YIELD(c, add_ones, true);
    coro_free(c);
}
#endif
