/* Yields at every distance from the alignment of an inline switch's landing, and then overflows. */
#include <coro.h>

#define BODY(n)                                                                                    \
    __attribute__((aligned(64))) static void *at_##n(coro *self, void *arg) {                      \
        __asm__ volatile(".rept 0" #n "\n nop\n .endr" : : : "memory");                            \
        coro_yield(self, NULL);                                                                    \
        return arg;                                                                                \
    }
#define START(n) coro_resume(coro_new(at_##n, NULL, NULL), NULL);
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)

EACH(BODY)

static volatile bool deeper = true;

__attribute__((noinline)) static void *bottomless(coro *self, void *arg) {
    volatile char frame[4000];
    frame[0] = 1;
    if (deeper)
        bottomless(self, arg);
    return frame[0] ? arg : NULL;
}

int main(void) {
    EACH(START)
    coro_resume(coro_new(bottomless, NULL, &(coro_options){.stack_size = 20000}), NULL);
}
