/* What the library keeps for the whole process, and the one lock over it. */
#ifndef CORO_PROCESS_H
#define CORO_PROCESS_H

#include "../stack/heap.h"
#include "../stack/overflow.h"
#include "../stack/pool.h"
#include "../tools/debugger.h"
#include "runtime.h"
#include "thread.h"

/* A thread that is ready to run coroutines. */
typedef struct coro_enrolment {
    coro_thread_caches caches;
    coro_stack *signal_stack;
    coro_thread *thread; /* NULL once a fork has left it behind */
    uintptr_t serial;
    struct coro_cleanup *spare_cleanup;
    struct coro_enrolment *next, **link;
} coro_enrolment;

typedef struct {
    const coro_fact *layout; /* first, where a debugger looks for it */
    pthread_mutex_t lock;    /* all zeros is unlocked, in glibc and in musl */
    pthread_once_t set_up;
    pthread_key_t exit_key;
    int exit_key_error;
    uintptr_t serials_used;
    coro_enrolment *threads;
    unsigned thread_count;
    coro_runtime runtime;
    coro_terminate_watch terminate;
    coro_overflow_watch overflow;
    coro_heap_count heap;
    coro_stack_chunks chunks;
    coro_stack_pool pool;
    void *backend; /* for a backend's own use */
} coro_process_state;

extern coro_process_state coro_process __asm__(CORO_SHARED_SYMBOL(process));

/* Whether this kernel thread is inside fork. A coroutine with thread-locals of its own shares the
   flag of the thread whose enrolment it borrows. */
static inline bool *coro_forking(void) {
    coro_enrolment *own = coro_here()->enrolment;
    return &(own && own->thread ? own->thread : coro_here())->forking;
}

/* It is held across fork. */
void coro_lock(void);
void coro_unlock(void);

/* The calling thread now owns the coroutines of that serial, in place of its own. */
void coro_thread_stand_for(uintptr_t serial);
bool coro_thread_lives(uintptr_t serial);

/* Whether a coroutine's state says that it is running only because its thread ended inside it. */
bool coro_is_stranded(const coro *c, uintptr_t state);

#endif
