#include "cxx.h"

#include <exception>

namespace {

void *rethrow_after_yield(coro *self, void *number) {
    try {
        try {
            throw int(*static_cast<int *>(number));
        } catch (int) {
            coro_yield(self, nullptr);
            throw;
        }
    } catch (int rethrown) {
        *static_cast<int *>(number) = rethrown;
    }
    return nullptr;
}

/* Sets a flag when it is destroyed. */
struct Witness {
    bool *destroyed;
    ~Witness() {
        *destroyed = true;
    }
};

struct SlowToClose {
    coro *self;
    ~SlowToClose() {
        coro_yield(self, nullptr);
    }
};

/* Yields while it unwinds, and again in its handler. */
void *fail_slowly(coro *self, void *destroyed) {
    try {
        __attribute__((unused)) SlowToClose connection{self};
        throw Witness{static_cast<bool *>(destroyed)};
    } catch (const Witness &) {
        coro_yield(self, nullptr);
    }
    return nullptr;
}

void *count_uncaught(coro *, void *) {
#ifdef __cpp_lib_uncaught_exceptions
    return reinterpret_cast<void *>(intptr_t{std::uncaught_exceptions()});
#else
    return reinterpret_cast<void *>(intptr_t{std::uncaught_exception()});
#endif
}

void *hold_witness(coro *self, void *destroyed) {
    __attribute__((unused)) Witness held{static_cast<bool *>(destroyed)};
    coro_yield(self, nullptr);
    probe_fail("freeing it ran the rest of its body");
}

void *initialise_slowly(coro *self) {
    coro_yield(self, nullptr);
    return self;
}

void *use_static(coro *self, void *) {
    static void *initialiser = initialise_slowly(self);
    return initialiser;
}

} // namespace

void probe_cxx_catch() {
    static int numbers[] = {1, 2};
    coro *first = probe_new(rethrow_after_yield, &numbers[0]);
    coro *second = probe_new(rethrow_after_yield, &numbers[1]);
    coro_resume(first, nullptr);
    coro_resume(second, nullptr);
    PROBE_SET_UP(coro_resume(first, nullptr).done);
    if (numbers[0] != 1)
        probe_fail("a coroutine rethrew the other's exception");
    PROBE_SET_UP(coro_resume(second, nullptr).done);
    if (numbers[1] != 2)
        probe_fail("the second coroutine lost its exception");
    probe_pass("each rethrew its own");
}

void probe_cxx_unwinding() {
    static bool destroyed[2];
    coro *first = probe_new(fail_slowly, &destroyed[0]);
    coro *second = probe_new(fail_slowly, &destroyed[1]);
    coro_resume(first, nullptr);
    if (coro_resume(probe_new(count_uncaught, nullptr), nullptr).value)
        probe_fail("one coroutine saw another's exception in flight");
    coro_resume(first, nullptr);
    coro_resume(second, nullptr);
    coro_resume(second, nullptr);
    PROBE_SET_UP(coro_resume(first, nullptr).done);
    if (destroyed[1] || !destroyed[0])
        probe_fail("the end of one handler destroyed the other's exception");
    probe_pass("each saw only its own exception, which outlived the other's handler");
}

void probe_cxx_free() {
    static bool destroyed;
    coro *c = probe_new(hold_witness, &destroyed);
    coro_resume(c, nullptr);
    PROBE_SET_UP(!destroyed);
    coro_free(c);
    if (!destroyed)
        probe_fail("a local's destructor never ran");
    probe_pass("a local's destructor ran");
}

void probe_static_init() {
    coro *first = probe_new(use_static, nullptr), *second = probe_new(use_static, nullptr);
    PROBE_SET_UP(!coro_resume(first, nullptr).done);
    probe_watch_for_deadlock();
    coro_resume(second, nullptr);
    if (coro_resume(first, nullptr).value != first || coro_resume(second, nullptr).value != first)
        probe_fail("the static was initialised twice, or used too soon");
    probe_pass("the second waited for the first");
}
