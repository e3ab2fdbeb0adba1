#include "coro.h"

#include <boost/coroutine2/coroutine.hpp>
#include <boost/coroutine2/fixedsize_stack.hpp>
#include <cerrno>

using push = boost::coroutines2::coroutine<void>::push_type;
using pull = boost::coroutines2::coroutine<void>::pull_type;

int coro_context_make(coro_context *context, coro_bounds stack) {
    try {
        context->push =
            new push(boost::coroutines2::fixedsize_stack(stack.size + 4096), [context](pull &back) {
                context->pull = &back;
                coro_context_main(context);
            });
    } catch (const std::bad_alloc &) {
        return ENOMEM;
    }
    return 0;
}

void coro_context_resume(coro_context *context) {
    try {
        (*static_cast<push *>(context->push))();
    } catch (...) {
        coro_fatal("an exception left a body");
    }
}

void coro_context_suspend(coro_context *context) {
    (*static_cast<pull *>(context->pull))();
}

void coro_context_destroy(coro_context *context) {
    delete static_cast<push *>(context->push);
}
