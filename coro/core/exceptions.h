/* Each coroutine has its own C++ exception state. The resumer exchanges it with the thread's, so it
   does not matter what language a yield is in. Usually both are empty, and nothing is done. */
#ifndef CORO_EXCEPTIONS_H
#define CORO_EXCEPTIONS_H

#include "../family/family.h"
#include "runtime.h"

/* On a thread of its own, a coroutine has that thread's. */
#define CORO_EXCHANGES_EXCEPTIONS CORO_HAS(CORO_SAME_THREAD)

/* Code that is built with exceptions tests the thread's state inline. Plain C tests nothing: in a
   process with a C++ runtime its usual compare fails, and it makes a call. */
#if (defined __cplusplus || defined __EXCEPTIONS) && CORO_EXCHANGES_EXCEPTIONS
#define CORO_TESTS_EXCEPTIONS 1
#else
#define CORO_TESTS_EXCEPTIONS 0
#endif

/* What an idle coroutine's state must be, for the calling code to switch to it inline. */
CORO_INLINE uintptr_t coro_inline_serial(void) {
    uintptr_t serial;
    if (CORO_TESTS_EXCEPTIONS || !CORO_EXCHANGES_EXCEPTIONS)
        return coro_thread_serial();
    CORO_READ_THREAD(serial, plain_serial);
    return serial;
}

CORO_INLINE bool coro_exceptions_are_empty(const coro_exceptions *exceptions) {
    return !((uintptr_t)exceptions->caught | exceptions->uncaught);
}

/* On a thread that has been enrolled. */
CORO_INLINE bool coro_no_exceptions_here(void) {
    coro_exceptions *exceptions;
    CORO_READ_THREAD(exceptions, exceptions);
    return coro_exceptions_are_empty(exceptions);
}

/* The rest of the test for an inline switch. */
CORO_INLINE bool coro_exceptions_allow_inline(void) {
    return !CORO_TESTS_EXCEPTIONS || coro_no_exceptions_here();
}

#endif
