/* Finding the C++ runtime, and exchanging a coroutine's exception state with its thread's. */
#include "cleanup.h"
#include "process.h"

/* Until the thread finds its real state, every resume takes the call that does so. */
static void stop_plain_switches(coro_thread *thread) {
    __atomic_store_n(&thread->plain_serial, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&thread->stand_in.uncaught, 1, __ATOMIC_RELAXED);
}

void coro_runtime_adopt(const coro_runtime *found) {
    coro_runtime *runtime = &coro_process.runtime;
    coro_lock();
    if (found->expected && !runtime->expected)
        __atomic_store_n(&runtime->expected, true, __ATOMIC_RELAXED);
    if (found->get_exceptions && !runtime->get_exceptions) {
        runtime->end_catch = found->end_catch;
        runtime->set_terminate = found->set_terminate;
        __atomic_store_n(&runtime->get_exceptions, found->get_exceptions, __ATOMIC_RELEASE);
        for (coro_enrolment *each = coro_process.threads; each; each = each->next)
            if (each->thread)
                stop_plain_switches(each->thread);
    }
    if (found->forced_unwind && found->get_cfa && !runtime->forced_unwind) {
        runtime->get_cfa = found->get_cfa;
        __atomic_store_n(&runtime->forced_unwind, found->forced_unwind, __ATOMIC_RELEASE);
    }
    coro_unlock();
}

#pragma weak coro_bodies_are_plain_c

/* At load too, for a plugin whose threads another copy of the library has enrolled. */
__attribute__((constructor(101))) void coro_runtime_look(void) {
    if (!&coro_bodies_are_plain_c)
        coro_runtime_offer(false);
}

coro_exceptions *coro_runtime_exceptions(void) {
    coro_function *get = __atomic_load_n(&coro_process.runtime.get_exceptions, __ATOMIC_ACQUIRE);
    return get ? ((coro_exceptions * (*)(void)) get)() : NULL;
}

void coro_runtime_thread_came(coro_thread *thread) {
    thread->exceptions = &thread->stand_in;
    thread->plain_serial = thread->serial;
    if (coro_process.runtime.get_exceptions)
        stop_plain_switches(thread);
}

__attribute__((noinline)) void coro_exchange_exceptions_now(coro *c) {
    coro_thread *here = coro_here();
    if (here->exceptions == &here->stand_in)
        here->exceptions = coro_runtime_exceptions();
    coro_exceptions leaving = *here->exceptions, arriving = coro_take_kept_exceptions(c);
    here->exceptions->caught = arriving.caught;
    here->exceptions->uncaught = arriving.uncaught;
    if (!coro_exceptions_are_empty(&leaving))
        coro_keep_exceptions(c, leaving);
}
