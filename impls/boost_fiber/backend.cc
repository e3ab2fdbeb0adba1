/* A switch makes one fiber ready and suspends the other, which is what Boost.Fiber's channels and
   condition variables do, less their locks.

   A fiber is attached to a thread's scheduler only from a resume until it yields. So it can move
   between threads, and a thread can end before it: a scheduler waits for all that are attached. */
#include "coro.h"
#include "given_stack.hpp"

#include <boost/fiber/context.hpp>

using fiber = boost::fibers::context;

/* One resume. It is on the resumer's stack. */
struct coro_fiber_visit {
    fiber *resumer;
    fiber *leaver; /* it cannot detach itself, so whoever runs next does */
};

static fiber *fiber_of(coro_context *context) {
    return static_cast<fiber *>(context->fiber);
}

static void switch_to(fiber *running, fiber *next) {
    running->schedule(next);
    running->suspend();
}

static void detach_leaver(coro_fiber_visit *visit) {
    if (visit->leaver)
        std::exchange(visit->leaver, nullptr)->detach();
}

static void enter(fiber *running, coro_context *context, coro_fiber_visit *visit) {
    context->visit = visit;
    running->attach(fiber_of(context));
    switch_to(running, fiber_of(context));
}

/* Made after the thread's scheduler, and so destroyed before it. */
struct coro_fiber_exit_watch {
    ~coro_fiber_exit_watch() {
        if (!fiber::active()->is_context(boost::fibers::type::main_context))
            coro_fatal("exit inside a coroutine, for which Boost.Fiber would wait for ever");
    }
};

int coro_context_thread_start(void) {
    if (fiber::active()) {
        static thread_local coro_fiber_exit_watch watch;
    }
    return 0;
}

void coro_context_thread_end(void) {}

int coro_context_make(coro_context *context, coro_bounds stack) {
    auto entry = [context]() noexcept {
        detach_leaver(context->visit);
        coro_context_main(context);
        /* The scheduler's own fiber is ahead in the queue, and destroys this one. */
        fiber_of(context)->schedule(context->visit->resumer);
    };
    /* As a boost::fibers::fiber that is detached at once, but not yet made ready. */
    context->fiber = boost::fibers::make_worker_context(boost::fibers::launch::post,
                                                        coro_given_stack{stack}, std::move(entry))
                         .get();
    return 0;
}

void coro_context_resume(coro_context *context) {
    coro_fiber_visit visit{fiber::active(), nullptr};
    if (CORO_UNLIKELY(!visit.resumer))
        coro_fatal("this thread is ending, and Boost.Fiber's scheduler has gone; resume or free "
                   "coroutines before that");
    enter(visit.resumer, context, &visit);
    detach_leaver(&visit);
}

void coro_context_suspend(coro_context *context) {
    context->visit->leaver = fiber_of(context);
    switch_to(fiber_of(context), context->visit->resumer);
    detach_leaver(context->visit);
}

void coro_context_transfer(coro_context *from, coro_context *to) {
    from->visit->leaver = fiber_of(from);
    enter(fiber_of(from), to, from->visit);
    detach_leaver(from->visit);
}

void coro_context_destroy(coro_context *) {}
