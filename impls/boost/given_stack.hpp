/* A stack allocator for Boost's C++ interfaces, which hands over one stack from our pool. */
#include "contract.h"

#include <boost/context/stack_context.hpp>

struct coro_given_stack {
    coro_bounds bounds;

    boost::context::stack_context allocate() const {
        boost::context::stack_context stack;
        stack.size = bounds.size;
        stack.sp = bounds.low + bounds.size;
        return stack;
    }

    void deallocate(boost::context::stack_context &) const {}
};
