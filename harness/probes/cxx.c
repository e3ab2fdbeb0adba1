#include "cxx.h"

#if defined PROBE_HAS_CXX
#define IN_CXX(probe) probe()
#elif defined __aarch64__
#define IN_CXX(probe)                                                                              \
    probe_skip("C++ does not build for it here (package g++, or g++-aarch64-linux-gnu to cross)")
#elif defined __i386__
#define IN_CXX(probe)                                                                              \
    probe_skip("C++ does not build for it here (packages g++ and lib32stdc++-VERSION-dev)")
#else
#define IN_CXX(probe) probe_skip("C++ does not build with this compiler (package g++)")
#endif

/* A thread of its own has exception state of its own, with no help. */
#define EXCEPTION_STATE (CORO_HAS(CORO_SAME_THREAD) ? "C++ exception state" : NULL)

PROBE("cxx-catch", .group = "C++", .needs = CORO_STACK, .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_IN_CXX, .symptom = "a catch block that yields gets another's exception",
      .owed_to_layer = EXCEPTION_STATE,
      .property = "Two C++ coroutines that yield inside `catch` each rethrow their own exception.",
      .advice = "Save std::current_exception(), leave the catch block, and yield after it.") {
    IN_CXX(probe_cxx_catch);
}

PROBE("cxx-unwinding", .group = "C++", .needs = CORO_STACK, .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_IN_CXX, .symptom = "a destructor that yields sees another's exception",
      .owed_to_layer = EXCEPTION_STATE,
      .property = "A coroutine that yields in a destructor or a handler keeps its exception to "
                  "itself, and keeps it alive.",
      .advice = "Do not yield in a destructor or a catch block.") {
    IN_CXX(probe_cxx_unwinding);
}

PROBE("cxx-free", .group = "C++", .needs = CORO_STACK, .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_IN_CXX, .symptom = "freeing a coroutine skips its destructors",
      .owed_to_layer = "unwinding on free",
      .property = "Freeing a suspended coroutine runs its destructors.",
      .advice = "Resume it with a request to stop, and free it when it has returned.") {
    IN_CXX(probe_cxx_free);
}

PROBE("static-init", .group = "C++", .needs = CORO_STACK, .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_IN_CXX, .symptom = "a static whose initialiser yields gets stuck",
      .property = "A second coroutine can wait for a static whose initialiser has yielded.",
      .advice = "Do not yield while initialising a local static, or under std::call_once. Compute "
                "the value first, or initialise it before any coroutine runs.") {
    IN_CXX(probe_static_init);
}
