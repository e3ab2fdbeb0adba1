#ifdef HAVE_FIBER
#define NDEBUG
#include "given_stack.hpp"

#include <boost/fiber/fiber.hpp>

using boost::fibers::context;
using switch_state = context *;
#include "task.h"

static context *outside;

/* With `dispatch` it runs at once, and it comes back here when it suspends. */
static void prepare(task *t, void (*entry)(void *)) {
    outside = context::active();
    boost::fibers::fiber(boost::fibers::launch::dispatch, std::allocator_arg,
                         coro_given_stack{new_stack()},
                         [t, entry] {
                             t->state = context::active();
                             t->state->suspend();
                             entry(t);
                         })
        .detach();
}

static inline void switch_in(task *t) {
    outside->schedule(t->state);
    outside->suspend();
}

static inline void switch_out(task *t) {
    t->state->schedule(outside);
    t->state->suspend();
}

/* Or the scheduler would wait for it at exit. */
#define FORGET(word) static_cast<task *>(word)->state->detach()
#define RAW "boost_fiber-raw"
#include "raw.h"
#endif
