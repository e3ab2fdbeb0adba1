/* Per-thread state, read in ways that stay right when a coroutine moves between threads: compilers
   assume that a function never changes thread, and keep a thread-local's address across a yield. */
#ifndef CORO_THREAD_H
#define CORO_THREAD_H

#include "../backend/contract.h"
#include "../backend/cpu.h"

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

enum { CORO_SIZE_CLASSES = 17 }; /* powers of two from 16 KiB to 1 GiB */

/* Free stacks of one size. An array, not a list through the stacks: following links would put a
   cache and TLB miss between one coro_new and the next. All NULL before first use. */
typedef struct {
    struct coro_stack **bottom, **top, **limit;
} coro_stack_cache;

typedef struct {
    uintptr_t serial; /* never reused, unlike a thread's address; 0 until it is needed */
    coro *current;    /* kept only where the stack pointer cannot tell */
    bool enrolled;
    bool forking; /* and so holding the stacks' lock */
    coro_stack_cache stacks[CORO_SIZE_CLASSES];
} coro_thread;

extern __thread coro_thread coro_this_thread __attribute__((tls_model("initial-exec")));

/* Readies the calling thread to run coroutines. Returns 0 or an errno value. */
int coro_thread_enrol(void);

#ifdef __cplusplus
}
#endif

static inline coro_thread *coro_here(void) {
    coro_thread *here;
#if defined __x86_64__
    __asm__ volatile("mov %%fs:0, %0\n add coro_this_thread@gottpoff(%%rip), %0"
                     : "=r"(here)::"cc");
#elif defined __aarch64__
    uintptr_t offset;
    __asm__ volatile("mrs %0, tpidr_el0\n"
                     "adrp %1, :gottprel:coro_this_thread\n"
                     "ldr %1, [%1, :gottprel_lo12:coro_this_thread]\n"
                     "add %0, %0, %1"
                     : "=r"(here), "=r"(offset));
#else
    __asm__ volatile(CORO_UNWIND_STOP "call 0f\n 0: pop %0\n" CORO_UNWIND_RESUME
                                      "1: add $_GLOBAL_OFFSET_TABLE_ + (1b - 0b), %0\n"
                                      "mov coro_this_thread@gotntpoff(%0), %0\n"
                                      "add %%gs:0, %0"
                     : "=r"(here)::"cc");
#endif
    return here;
}

/* coro_here()->serial, in one load where the CPU can. */
static inline uintptr_t coro_thread_serial(void) {
    uintptr_t serial;
#if defined __x86_64__
    __asm__ volatile("mov coro_this_thread@gottpoff(%%rip), %0\n mov %%fs:(%0), %0"
                     : "=r"(serial)::"memory");
#elif defined __i386__ && (defined __PIE__ || !defined __PIC__)
    __asm__ volatile("mov %%gs:coro_this_thread@ntpoff, %0" : "=r"(serial)::"memory");
#else
    serial = coro_here()->serial;
#endif
    return serial;
}

#endif
