#ifdef HAVE_BOOST
#define NDEBUG
#include "given_stack.hpp"
#include "stack.h"

#include <boost/coroutine2/coroutine.hpp>

using source = boost::coroutines2::coroutine<uintptr_t>::pull_type;
using yielder = boost::coroutines2::coroutine<uintptr_t>::push_type &;

static void *start(void (*body)(yielder, void *), void *arg) {
    void *word;
    static_assert(sizeof(source) == sizeof word);
    new (&word)
        source(coro_given_stack{new_stack()}, [body, arg](yielder self) { body(self, arg); });
    void *made;
    __builtin_memcpy(&made, &word, sizeof made);
    return made;
}

CORO_INLINE uintptr_t resume(void **word) {
    return (*reinterpret_cast<source *>(word))().get();
}

static inline void yield(yielder self, uintptr_t value) {
    self(value);
}

#define RAW "boost_coro2-raw"
#include "raw.h"
#endif
