/* The two coroutine types of the rival cxx20. C++20 itself comes with none.

   Each hides its handle from the optimiser, as a body in another file would. So every resume is an
   indirect call, and every frame is allocated. Nothing else is held back, and nothing is checked.
 */
#ifndef CXX20_COROUTINES_HPP
#define CXX20_COROUTINES_HPP

#include "frames.hpp"

#include <coroutine>

namespace cxx20 {

template <class Promise> struct basic_promise : pooled_frame {
    std::coroutine_handle<Promise> handle() noexcept {
        return std::coroutine_handle<Promise>::from_promise(static_cast<Promise &>(*this));
    }
    std::coroutine_handle<Promise> get_return_object() noexcept {
        return std::coroutine_handle<Promise>::from_address(OPAQUE(handle().address()));
    }
    void unhandled_exception() noexcept {
        abort();
    }
};

/* Destroys its coroutine, wherever that is suspended. */
template <class Promise> class owner {
  public:
    using promise_type = Promise;

    owner() = default;
    owner(std::coroutine_handle<Promise> made) noexcept : handle(made) {}
    owner(owner &&other) noexcept : handle(other.handle) {
        other.handle = nullptr;
    }
    owner &operator=(owner &&other) noexcept {
        std::coroutine_handle<Promise> old = handle;
        handle = other.handle;
        other.handle = old;
        return *this;
    }
    ~owner() {
        if (handle)
            handle.destroy();
    }

    bool done() const noexcept {
        return handle.done();
    }

    void *address() const noexcept {
        return handle.address();
    }
    /* The caller becomes the owner. */
    void *release() noexcept {
        void *owned = address();
        handle = nullptr;
        return owned;
    }

  protected:
    std::coroutine_handle<Promise> handle;
};

/* One word carries what is yielded, sent and returned. */
struct generator_promise : basic_promise<generator_promise> {
    uintptr_t word;

    std::suspend_never initial_suspend() noexcept {
        return {};
    }
    std::suspend_always final_suspend() noexcept {
        return {};
    }
    std::suspend_always yield_value(uintptr_t value) noexcept {
        word = value;
        return {};
    }
    void return_value(uintptr_t value) noexcept {
        word = value;
    }
};

/* It runs to its first co_yield when it is called, which saves a resume. */
class generator : public owner<generator_promise> {
    using typed_handle = std::coroutine_handle<generator_promise>;
    static constexpr size_t SMALL_FRAME = 48; /* with one local */

  public:
    using owner::done;
    using owner::owner;

    uintptr_t value() const noexcept {
        return handle.promise().word;
    }
    uintptr_t next() const {
        return resume(handle.address());
    }
    uintptr_t send(uintptr_t sent) const {
        typed_handle own = handle;
        own.promise().word = sent;
        return resume(own.address());
    }

    /* By address, as C code holds it. */
    static generator adopt(void *address) noexcept {
        return typed_handle::from_address(address);
    }
    static uintptr_t resume(void *address) {
        typed_handle own = typed_handle::from_address(address);
        own.resume();
        return own.promise().word;
    }
    static uintptr_t resume_at(void **turn) {
        return resume(*turn);
    }
    static void prefetch(const void *address) noexcept {
        coro_prefetch_bytes((uintptr_t)address, SMALL_FRAME);
    }
    static bool done(void *address) noexcept {
        return typed_handle::from_address(address).done();
    }
    static void destroy(void *address) {
        typed_handle::from_address(address).destroy();
    }

    /* `const uintptr_t &sent = co_await generator::inbox()` waits to be resumed, and gives the
       place where sent values arrive. If co_yield returned them, each would store an awaiter too.
     */
    struct inbox : std::suspend_always {
        uintptr_t *word;

        void await_suspend(typed_handle self) noexcept {
            word = &self.promise().word;
        }
        const uintptr_t &await_resume() const noexcept {
            return *word;
        }
    };

    struct transfer : std::suspend_always {
        typed_handle target;

        std::coroutine_handle<> await_suspend(std::coroutine_handle<>) const noexcept {
            return target;
        }
    };

    /* `co_await other.hand(value)` goes straight on to the other, by symmetric transfer. */
    transfer hand(uintptr_t sent) const noexcept {
        handle.promise().word = sent;
        return {{}, handle};
    }
};

/* At -O0 and -O1, and under sanitizers, gcc makes a symmetric transfer a call and not a jump, so
   the stack grows until some coroutine yields. So a loop of transfers yields after each stretch of
   a few thousand. This takes the next stretch's units off those `left`. */
inline size_t take_stretch(size_t &left, size_t transfers_per_unit) {
    size_t most = 4096 / transfers_per_unit + 1, taken = left < most ? left : most;
    left -= taken;
    return taken;
}

/* What all the levels of one recursion share. */
struct recursion {
    std::coroutine_handle<> innermost;
    uintptr_t value = 0;
};

struct recursive_promise : basic_promise<recursive_promise> {
    recursion *shared;
    std::coroutine_handle<> caller;

    struct back_to_caller : std::suspend_always {
        std::coroutine_handle<>
        await_suspend(std::coroutine_handle<recursive_promise> self) const noexcept {
            return self.promise().shared->innermost = self.promise().caller;
        }
    };

    std::suspend_always initial_suspend() noexcept {
        return {};
    }
    back_to_caller final_suspend() noexcept {
        return {};
    }
    std::suspend_always yield_value(uintptr_t value) const noexcept {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the body runs only after `join`
        shared->value = value;
        return {};
    }
    void return_void() noexcept {}
};

/* To co_await one is to yield all its items, as elements_of does in C++23's std::generator. Calls
   and returns are symmetric transfers, and the consumer resumes the innermost level directly. */
class recursive_generator : public owner<recursive_promise> {
  public:
    using owner::owner;

    std::coroutine_handle<> join(recursion *shared, std::coroutine_handle<> caller) const noexcept {
        handle.promise().shared = shared;
        handle.promise().caller = caller;
        return shared->innermost = handle;
    }

    bool await_ready() const noexcept {
        return false;
    }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> from) const noexcept {
        return join(from.promise().shared, from);
    }
    void await_resume() const noexcept {}
};

/* The consumer's end of a recursive_generator. */
class items_of : recursion {
    recursive_generator outermost;

  public:
    explicit items_of(recursive_generator all)
        : outermost(static_cast<recursive_generator &&>(all)) {
        outermost.join(this, std::noop_coroutine());
    }
    items_of(items_of &&) = delete;

    /* 0 at the end. */
    uintptr_t next() {
        value = 0;
        innermost.resume();
        return value;
    }
};

/* Times the taking of `count` numbers, and folds them. */
template <class Source> uintptr_t time_numbers(Source &numbers, size_t count) {
    uintptr_t answer = 0;
    clock_start();
    for (; count; count--)
        answer = fold(answer, numbers.next());
    clock_stop();
    return answer;
}

/* Times one that yields only to unwind the stack, and gives what it returns. */
inline uintptr_t time_to_the_end(const generator &g) {
    clock_start();
    while (!g.done())
        g.next();
    clock_stop();
    return g.value();
}

} // namespace cxx20

#endif
