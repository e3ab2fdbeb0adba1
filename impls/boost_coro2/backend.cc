#include "coro.h"
#include "given_stack.hpp"

#include <boost/coroutine2/coroutine.hpp>
#include <new>

/* Of the two kinds, a push_type is the one that runs nothing until it is called. */
using outside = boost::coroutines2::coroutine<void>::push_type;
using inside = boost::coroutines2::coroutine<void>::pull_type;

static_assert(sizeof(outside) == sizeof(coro_context::outside));

static outside &outside_of(coro_context *context) {
    return *std::launder(reinterpret_cast<outside *>(&context->outside));
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    new (&context->outside) outside(coro_given_stack{stack}, [context](inside &resumer) noexcept {
        context->inside = &resumer;
        coro_context_main(context);
    });
    return 0;
}

void coro_context_resume(coro_context *context) {
    outside_of(context)();
}

void coro_context_suspend(coro_context *context) {
    (*static_cast<inside *>(context->inside))();
}

void coro_context_destroy(coro_context *context) {
    outside_of(context).~outside();
}
