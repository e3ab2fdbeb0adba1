/* The unwinder and the C++ runtime, where the program has them. The library links neither, so a
   plain C program does not come to depend on them. */
#ifndef CORO_RUNTIME_H
#define CORO_RUNTIME_H

#include "thread.h"

typedef void coro_function(void);

typedef struct {
    coro_function *forced_unwind, *get_cfa;
    coro_function *get_exceptions, *end_catch, *set_terminate; /* NULL without C++ */
    bool expected; /* code that is built with exceptions has included coro.h */
} coro_runtime;

/* While any coroutine is being unwound, std::terminate comes to us first. */
typedef struct {
    unsigned watchers;
    coro_function *ours, *programs;
} coro_terminate_watch;

#ifdef __cplusplus
extern "C" {
#endif

void coro_runtime_adopt(const coro_runtime *found);
/* Adopts what the library itself can see. */
void coro_runtime_look(void);
/* A worker defines this, and the library then adopts only a runtime that is offered to it. */
extern const char coro_bodies_are_plain_c;
/* Under the lock. */
void coro_runtime_thread_came(coro_thread *thread);

#define CORO_WEAK(name, symbol) static coro_function name __attribute__((weakref(symbol), unused))
CORO_WEAK(coro_weak_forced_unwind, "_Unwind_ForcedUnwind");
CORO_WEAK(coro_weak_get_cfa, "_Unwind_GetCFA");
CORO_WEAK(coro_weak_get_exceptions, "__cxa_get_globals");
CORO_WEAK(coro_weak_end_catch, "__cxa_end_catch");
CORO_WEAK(coro_weak_set_terminate, "_ZSt13set_terminatePFvvE");

#ifdef __cplusplus
}
#endif

static inline void coro_runtime_offer(bool expected) {
    coro_runtime seen = {coro_weak_forced_unwind, coro_weak_get_cfa,       coro_weak_get_exceptions,
                         coro_weak_end_catch,     coro_weak_set_terminate, expected};
    if (expected || seen.get_exceptions)
        coro_runtime_adopt(&seen);
}

/* A plugin may bring a runtime that the library, loaded earlier, cannot see. That a backend is
   written in C++ says nothing of the bodies that run on it. */
#if defined __EXCEPTIONS && !defined CORO_NO_BODIES_HERE
__attribute__((constructor(101))) static void coro_offer_runtime_at_load(void) {
    coro_runtime_offer(true);
}
#endif

#endif
