/* coro_free wakes the coroutine, and its yield starts a forced unwind, as pthread_exit does. */
#include "abandon.h"
#include "../arch/redirect.h"
#include "cleanup.h"

#include <stdlib.h>
#include <unwind.h>

/* A destructor that yields is woken again at once. One that is still yielding after this many turns
   is waiting for something that cannot happen. */
enum { MOST_YIELDS = 100000 };

typedef struct coro_unwinding {
    struct _Unwind_Exception exception;
    coro *self;
    struct coro_unwinding *outer;
    coro_exceptions *exceptions; /* of the thread that it runs on; NULL without C++ */
    coro_exceptions before;
    bool started;
    bool interrupted; /* by another exception, so the next yield starts it again */
    bool given_up;
} unwinding;

#define OUR_CLASS UINT64_C(0x434f524f46524545) /* "COROFREE" */
#define runtime coro_process.runtime

/* Destroys the exceptions that its handlers held. */
static void end_handlers(unwinding *u) {
    if (!u->exceptions)
        return;
    u->exceptions->caught = u->before.caught;
    while (u->exceptions->caught && runtime.end_catch)
        runtime.end_catch();
    *u->exceptions = (coro_exceptions){0};
}

__attribute__((noreturn)) static void finish(unwinding *u) {
    end_handlers(u);
    u->started = false;
    coro_here()->unwinding = u->outer;
    coro_family_quit(u->self);
}

static _Unwind_Reason_Code at_each_frame(int version, _Unwind_Action actions,
                                         _Unwind_Exception_Class class,
                                         struct _Unwind_Exception *exception,
                                         struct _Unwind_Context *frame, void *arg) {
    (void)version, (void)class, (void)exception;
    unwinding *u = arg;
    /* So that a guard object rolls back, and does not commit. A rethrow would count it twice. */
    if (u->exceptions)
        u->exceptions->uncaught = 1;
    uintptr_t frame_address = ((__typeof__(&_Unwind_GetCFA))runtime.get_cfa)(frame);
    if (actions & _UA_END_OF_STACK || frame_address >= coro_family_base(u->self))
        finish(u);
    return _URC_NO_REASON;
}

__attribute__((noreturn)) static void unwind(unwinding *u) {
    u->interrupted = false;
    coro_forget_frames();
    ((__typeof__(&_Unwind_ForcedUnwind))runtime.forced_unwind)(&u->exception, at_each_frame, u);
    finish(u);
}

/* libc++ rethrows ours as an ordinary exception, which unwinds nothing unless it has a handler. */
__attribute__((used, visibility("hidden"))) _Unwind_Reason_Code
coro_catch_abandoning(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                      struct _Unwind_Exception *exception, struct _Unwind_Context *frame) {
    (void)version, (void)frame;
    if (class != OUR_CLASS)
        return _URC_CONTINUE_UNWIND;
    if (actions & _UA_SEARCH_PHASE)
        return _URC_HANDLER_FOUND;
    finish((unwinding *)exception);
}

/* A `catch (...)` has ended without rethrowing. */
static void on_swallowed(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
    (void)reason;
    unwinding *u = (unwinding *)exception;
    if (u->exceptions)
        u->exceptions->caught = NULL; /* libc++ does so only afterwards */
    if (!u->exceptions || u->exceptions->uncaught <= 1)
        unwind(u);
    u->exceptions->uncaught--;
    u->interrupted = true;
}

/* Compilers leave a `noexcept` function no way to be unwound but a call to std::terminate. */
static void on_terminate(void) {
    unwinding *u = coro_here()->unwinding;
    if (u && u->started && u->exceptions && coro_family_is_current(u->self)) {
        /* The runtime takes an exception's header to end where the unwinder's part does. */
        char *caught = u->exceptions->caught;
        bool is_ours = (uintptr_t)u - (uintptr_t)caught < 256;
        if (!caught || is_ours)
            finish(u);
    }
    __atomic_load_n(&coro_process.terminate.programs, __ATOMIC_ACQUIRE)();
}

static void watch_terminate(bool on) {
    coro_terminate_watch *watch = &coro_process.terminate;
    coro_lock();
    coro_function *(*set)(coro_function *) = (__typeof__(set))runtime.set_terminate;
    if (set && on && !watch->watchers++) {
        if (!watch->programs)
            watch->programs = abort; /* for the moment in between */
        coro_function *programs = set(watch->ours = on_terminate);
        if (programs != watch->ours)
            __atomic_store_n(&watch->programs, programs, __ATOMIC_RELEASE);
    } else if (set && !on && watch->watchers && !--watch->watchers) {
        coro_function *latest = set(watch->programs);
        if (latest != watch->ours)
            set(latest);
    }
    coro_unlock();
}

void coro_abandon(coro *self, void *order) {
    unwinding *u = order;
    if (!u)
        coro_family_quit(self);
    coro_set_state(self, CORO_STATE_UNWINDING);
    coro_here()->unwinding = u;
    if (u->given_up)
        finish(u);
    /* The runtime cannot stack our exception on one that is being handled. */
    if (!u->started && (u->exceptions = coro_runtime_exceptions())) {
        u->before = *u->exceptions;
        u->exceptions->caught = NULL;
    }
    u->started = true;
    unwind(u);
}

void coro_abandon_redirected(void) {
    coro_abandon(coro_here()->unwinding->self, coro_here()->unwinding);
}

#ifdef CORO_REDIRECTS_LANDINGS
CORO_ON_ANY_STACK __attribute__((used, visibility("hidden"))) void coro_abandon_at_landing(void) {
    coro_abandon_redirected();
}

__attribute__((used)) static void define_redirected(void) {
    __asm__(".pushsection .text.coro_redirected, \"ax\"\n .p2align 2\n"
            ".globl coro_redirected\n .hidden coro_redirected\n"
            "coro_redirected:\n" CORO_FAKE_CALL ".popsection" ::);
}
#endif

static void wake(coro *c, uintptr_t state, void *value) {
    coro_set_state(c, state);
    coro_exchange_fp_mode(c, true);
    coro_exchange_exceptions(c);
    coro_switch_in(c, value);
    coro_exchange_fp_mode(c, false);
    coro_exchange_exceptions(c);
}

void coro_end_half_way(coro *c, bool unwinds) {
    /* On the heap, because the stack of whoever frees may be copied away. */
    unwinding *u = unwinds ? aligned_alloc(_Alignof(unwinding), sizeof *u) : NULL;
    if (unwinds && !u)
        coro_fatal("out of memory while unwinding a coroutine to free it");
    if (!u) {
        wake(c, CORO_STATE_ABANDONED, NULL);
        return;
    }
    *u = (unwinding){.exception = {.exception_class = OUR_CLASS, .exception_cleanup = on_swallowed},
                     .self = c};
    u->outer = coro_here()->unwinding;
    coro_here()->unwinding = u;
    watch_terminate(true);
    for (int turn = 0; coro_state_of(c) != CORO_STATE_RETURNED; turn++) {
        u->given_up = turn > MOST_YIELDS;
        if (!turn || u->interrupted || u->given_up)
            wake(c, CORO_STATE_ABANDONED, coro_context_redirect(&c->context, u));
        else
            wake(c, CORO_STATE_UNWINDING, NULL);
    }
    if (u->started && u->before.caught && CORO_EXCHANGES_EXCEPTIONS) { /* the body returned */
        coro_exceptions ours = *u->exceptions;
        end_handlers(u);
        *u->exceptions = ours;
    }
    watch_terminate(false);
    coro_here()->unwinding = u->outer;
    free(u);
}

#undef runtime
