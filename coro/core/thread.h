/* What the library keeps for each thread, and the accessors for coroutines that change thread. */
#ifndef CORO_THREAD_H
#define CORO_THREAD_H

#include "../backend/contract.h"
#include "../backend/cpu.h"
#include "../backend/shared.h"

#include <pthread.h>

/* Defines `accessor()`, the address of the running thread's `variable`. The empty asm stops the
   compiler from finding that the function is pure and calling it once. */
#define CORO_TLS_ACCESSOR(accessor, variable)                                                      \
    __attribute__((noinline, unused)) static __typeof__(variable) *accessor(void) {                \
        __typeof__(variable) *coro_address = &(variable);                                          \
        __asm__ volatile("" : "+r"(coro_address));                                                 \
        return coro_address;                                                                       \
    }

/* errno and pthread_self(), of the thread that is running the caller now. */
#define coro_errno (*coro_errno_address())

#ifdef __cplusplus
extern "C" {
#endif

int *coro_errno_address(void);
pthread_t coro_thread_self(void);

/* Readies the calling thread to run coroutines. Returns 0 or an errno value. */
int coro_thread_enrol(void);

#ifdef __cplusplus
}
#endif

/* What a C++ runtime keeps for each thread: __cxa_eh_globals, in the Itanium ABI. */
typedef struct {
    void *caught;
    unsigned uncaught;
} coro_exceptions;

/* One thread's free stacks of one size, from `bottom` up to `top`. An array, not a list through the
   stacks: following links would put a cache and TLB miss between one coro_new and the next.

   Only the owner writes `top`, and it takes no lock. Another thread can still empty the cache, from
   the bottom: see take_back in stack/pool.c. */
typedef struct {
    struct coro_stack **bottom, **top, **limit;
    struct coro_stack **slots;
} coro_stack_cache;

/* Thread-local. It is small because objects loaded with dlopen share about 1.5 KiB of such memory.
 */
typedef struct {
    uintptr_t plain_serial;      /* the serial, or 0 once the process has a C++ runtime */
    uintptr_t serial;            /* never reused, unlike a thread's address; 0 until it is needed */
    coro *current;               /* kept only where the stack pointer cannot tell */
    coro_exceptions *exceptions; /* the runtime's; until they are found, `stand_in` */
    struct coro_enrolment *enrolment; /* NULL unless the thread is ready to run coroutines */
    struct coro_unwinding *unwinding; /* the innermost that coro_free has started here */
    coro_stack_cache default_stacks;  /* here, because one load fewer shows in coro_new */
    long heap_change;                 /* not yet added to the process's count */
    uintptr_t backend;                /* for a backend's own use */
    coro_exceptions stand_in;
    unsigned plunger_generation;
    bool forking; /* and so holding the process's lock */
} coro_thread;

#include "../arch/tls.h"

CORO_INLINE uintptr_t coro_thread_serial(void) {
    uintptr_t serial;
    CORO_READ_THREAD(serial, serial);
    return serial;
}

#endif
