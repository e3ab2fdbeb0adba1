/* Wraps an inline x86 switch in the list of floating-point and vector registers that it clobbers.

   An #ifdef cannot choose the list: a function with target("avx512f") has registers that its file
   has not, and leaving them out corrupts them silently. clang accepts their names anywhere. gcc
   accepts them only where they exist, but it inlines a function only into one with all its
   features, so whether a call folds to a constant tells what the surrounding function has. */
#ifndef CORO_X86_CLOBBERS_H
#define CORO_X86_CLOBBERS_H

#define CORO_X86_LEGACY                                                                            \
    "memory", "cc", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "mm0",    \
        "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",   \
        "xmm5", "xmm6", "xmm7"
#define CORO_X86_MASKS "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"

#ifdef __x86_64__
#define CORO_X86_NARROW                                                                            \
    CORO_X86_LEGACY, "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
#define CORO_X86_WIDE                                                                              \
    CORO_X86_NARROW, CORO_X86_MASKS, "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21",         \
        "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31"
#else
#define CORO_X86_NARROW CORO_X86_LEGACY
#define CORO_X86_WIDE CORO_X86_NARROW, CORO_X86_MASKS
#endif

/* CORO_X86_SWITCH(statement, otherwise) expands `statement(first_lines, clobbers)` with the right
   list. Where that cannot be known it runs `otherwise`, a call, across which the ABI keeps no such
   register. */
#ifdef __clang__

#if defined __x86_64__ && __clang_major__ >= 19
#define CORO_X86_ALL                                                                               \
    CORO_X86_WIDE, "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26",    \
        "r27", "r28", "r29", "r30", "r31"
#else
#define CORO_X86_ALL CORO_X86_WIDE
#endif
#define CORO_X86_OUT_OF_LINE __attribute__((noinline, unused)) static
#if defined __EGPR__ && __clang_major__ < 19
#define CORO_X86_SWITCH(statement, otherwise) otherwise
#else
#define CORO_X86_SWITCH(statement, otherwise) statement("", CORO_X86_ALL)
#endif

#else

/* gnu_inline: no copy is emitted, so no analysis of one can fold a call that was not inlined.
   arch/x86_feature_tests.c is there for any call that is left over. */
#ifdef __cplusplus
extern "C" {
#endif
#define CORO_X86_TEST extern __inline__ __attribute__((gnu_inline, const, nothrow))
#define CORO_X86_HAS(feature) __builtin_constant_p(coro_x86_with_##feature(1))
#define CORO_X86_DEFINE_TEST(feature)                                                              \
    CORO_X86_TEST __attribute__((target(#feature))) int coro_x86_with_##feature(int x) {           \
        return x;                                                                                  \
    }
#if defined __x86_64__ && __GNUC__ >= 14
CORO_X86_DEFINE_TEST(apxf)
#define CORO_X86_HAS_APX CORO_X86_HAS(apxf)
#else
#define CORO_X86_HAS_APX 0
#endif

#define CORO_X86_ALL CORO_X86_NARROW
#define CORO_X86_OUT_OF_LINE __attribute__((noipa, unused)) static

/* A test that does not fold proves nothing: gcc does not ask again when it inlines our caller into
   a wider function, or clones it for one. Each case below has its own answer to that. */
#if defined __NO_INLINE__ || defined __APX_F__
#define CORO_X86_SWITCH(statement, otherwise) otherwise

#elif defined __AVX512F__
#define CORO_X86_SWITCH(statement, otherwise)                                                      \
    if (CORO_X86_HAS_APX)                                                                          \
        otherwise;                                                                                 \
    else                                                                                           \
        statement("", CORO_X86_WIDE)

#elif !defined __AVX2__
/* The assembler has the last word: %~ prints `i` in a function with AVX2, as any wider one is. */
#define CORO_X86_CHECK_NARROW                                                                      \
    ".ifc %~,i\n .error \"coro: a switch has ended up in a function with wider registers than "    \
    "its file; resume and yield through a noinline function there\"\n .endif\n"
CORO_X86_DEFINE_TEST(avx2)
#define CORO_X86_SWITCH(statement, otherwise)                                                      \
    if (CORO_X86_HAS_APX || CORO_X86_HAS(avx2))                                                    \
        otherwise;                                                                                 \
    else                                                                                           \
        statement(CORO_X86_CHECK_NARROW, CORO_X86_NARROW)

#else
/* With AVX2 everywhere the assembler cannot tell. Instead, an alloca that is never run keeps our
   caller from being inlined, and a test for no feature at all must fold too. That one is behind
   three pointers, so that gcc cannot answer it before it has made its clones. */
typedef int coro_x86_first(int);
typedef int coro_x86_second(coro_x86_first *, int);
typedef int coro_x86_third(coro_x86_second *, int);
CORO_X86_TEST int coro_x86_identity(int x) {
    return x;
}
CORO_X86_TEST int coro_x86_call_first(coro_x86_first *f, int x) {
    return f(x);
}
CORO_X86_TEST int coro_x86_call_second(coro_x86_second *f, int x) {
    return f(coro_x86_identity, x);
}
CORO_X86_TEST int coro_x86_call_third(coro_x86_third *f, int x) {
    return f(coro_x86_call_first, x);
}
int coro_x86_unknown(void) __attribute__((const));
CORO_X86_DEFINE_TEST(avx512f)
#define CORO_X86_SWITCH(statement, otherwise)                                                      \
    if (__builtin_constant_p(coro_x86_unknown()))                                                  \
        __asm__ volatile("" : : "r"(__builtin_alloca(1)));                                         \
    else if (CORO_X86_HAS_APX || CORO_X86_HAS(avx512f) ||                                          \
             !__builtin_constant_p(coro_x86_call_third(coro_x86_call_second, 1)))                  \
        otherwise;                                                                                 \
    else                                                                                           \
        statement("", CORO_X86_NARROW)
#endif
#ifdef __cplusplus
}
#endif
#endif

#endif
