/* Freeing a suspended coroutine unwinds it. A `!` in the trail is the rest of a body, run wrongly.
 */
#include "cases.hpp"

#include <csignal>
#include <stdexcept>
#include <thread>

static void expect_freeing(void (*body)(coro *), const char *wanted) {
    trail.clear();
    coro *c = started(body);
    coro_free(started([](coro *self) { pause(self); })); /* displaces it from a shared stack */
    coro_defer(
        c, [](void *) { trail += '.'; }, nullptr);
    coro_free(c);
    EXPECT(trail == wanted);
}

template <void wait(coro *)> [[gnu::noinline]] static void holds_b(coro *self) {
    Mark b{'b'};
    wait(self);
    trail += '!';
}

template <void wait(coro *)> static void holds_a_and_b(coro *self) {
    Mark a{'a'};
    holds_b<wait>(self);
    trail += '!';
}

CASE(destructors_then_cleanups, CORO_STACK) {
    expect_freeing(holds_a_and_b<pause>, "ba.");
}

CASE(through_plain_c, CORO_STACK) {
    expect_freeing(holds_a_and_b<c_yield>, "ba.");
}

CASE(new_one_runs_nothing, CORO_STACK) {
    coro_free(make(holds_a_and_b<pause>));
    EXPECT(trail.empty());
}

static coro *target;

CASE(after_a_transfer, CORO_STACK) {
    target = make([](coro *self) { holds_b<pause>(self); });
    coro *from_c = make([](coro *self) {
        Mark c{'c'};
        c_transfer(self, target);
    });
    coro *last = target;
    coro *from_cxx = coro_new(
        [](coro *self, void *to) -> void * {
            Mark x{'x'};
            return coro_transfer(self, static_cast<coro *>(to), nullptr);
        },
        from_c, nullptr);
    coro *first = coro_new(
        [](coro *self, void *to) { return coro_transfer(self, static_cast<coro *>(to), nullptr); },
        from_cxx, nullptr);
    coro_resume(first, nullptr);
    for (coro *c : {first, from_cxx, from_c, last})
        coro_free(c);
    EXPECT(trail == "xcb");
}

#if CORO_HAS(CORO_STACK)
CASE(loops_that_break, CORO_STACK | CORO_NESTS) {
    auto each = [](void *, coro_visit *visit, void *context) {
        Mark e{'e'};
        visit(nullptr, context);
    };
    CORO_FOR_EACH (item, coro_from_each(each, nullptr, nullptr))
        break;
    EXPECT(trail == "e");
    expect_freeing(
        [](coro *self) {
            Mark o{'o'};
            void *item;
            coro *source;
            CORO_FOR_EACH (plain, make(holds_b<pause>))
                CORO_FOR_EACH_IN (self, item, source, make(holds_a_and_b<c_yield>))
                    pause(self);
        },
        "babo.");
}
#endif

CASE(guards_roll_back, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            struct Transaction {
                coro *self;
                ~Transaction() {
                    trail += std::uncaught_exceptions() && coro_is_being_freed(self) ? 'r' : 'c';
                }
            } transaction{self};
            EXPECT(!coro_is_being_freed(self));
            pause(self);
        },
        "r.");
}

template <void handler(coro *)> static void catches_all(coro *self) {
    Mark a{'a'};
    for (int i = 0; i < 2; i++) {
        try {
            holds_b<pause>(self);
        } catch (const std::exception &) {
            trail += '!';
        } catch (...) {
            trail += 'h';
            handler(self);
        }
        trail += '!';
    }
}

static void rethrow(coro *) {
    throw;
}

static void nothing(coro *) {}

CASE(catch_all_that_rethrows, CORO_STACK) {
    expect_freeing(catches_all<rethrow>, "bha.");
}

CASE(catch_all_that_swallows, CORO_STACK) {
    expect_freeing(catches_all<nothing>, "bha.");
}

CASE(catch_all_that_yields, CORO_STACK) {
    expect_freeing(catches_all<pause>, "bha.");
}

CASE(rethrown_and_then_swallowed, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            Mark o{'o'};
            try {
                catches_all<rethrow>(self);
            } catch (...) {
                trail += 'H';
            }
            trail += '!';
        },
        "bhaHo.");
}

static void sort_by_type(coro *) {
    try {
        throw;
    } catch (const Error &) {
        trail += '!';
    } catch (...) {
        trail += 's';
    }
}

CASE(catch_all_that_sorts_by_type, CORO_STACK) {
    expect_freeing(catches_all<sort_by_type>, "bhsa.");
}

CASE(at_the_end_of_its_stack, CORO_STACK) {
    coro_options options{};
    options.stack_size = 16 << 10;
    auto body = [](coro *self) {
        volatile char frame[15 << 10];
        frame[0] = 1;
        holds_b<pause>(self);
        frame[1] = frame[0];
    };
    coro *all[40]; /* at each offset in the page */
    for (coro *&c : all)
        c = started(body, &options);
    for (coro *c : all)
        coro_free(c);
    EXPECT(trail == std::string(40, 'b'));
}

static void wrap(coro *) {
    throw Error(3);
}

CASE(catch_all_that_throws_another, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            Mark o{'o'};
            try {
                catches_all<wrap>(self);
            } catch (const Error &) {
                trail += 'e';
            }
            pause(self);
            trail += '!';
        },
        "bhaeo.");
}

CASE(inside_handlers, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            try {
                throw Error(1);
            } catch (const Error &) {
                try {
                    throw Error(2);
                } catch (...) {
                    catches_all<nothing>(self);
                }
            }
        },
        "bha.");
}

CASE(from_a_handler, CORO_STACK) {
    try {
        throw Error(9);
    } catch (const Error &) {
        expect_freeing(catches_all<nothing>, "bha.");
        EXPECT(handled() == 9 && std::uncaught_exceptions() == 0);
    }
}

/* Whether a noexcept function's own locals are destroyed is the compiler's choice. */
[[gnu::noinline]] static void promises_not_to_throw(coro *self) noexcept {
    holds_b<pause>(self);
    trail += '!';
}

CASE(stops_at_noexcept, CORO_STACK) {
    expect_freeing(promises_not_to_throw, "b.");
}

struct Waits {
    coro *self;
    int turns;
    ~Waits() {
        for (int i = 0; i != turns; i += turns > 0)
            EXPECT(!coro_yield(self, this));
        trail += 'w';
    }
};

CASE(destructor_that_yields, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            Mark a{'a'};
            Waits closing{self, 3};
            pause(self);
        },
        "wa.");
}

CASE(destructor_that_never_ends, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            Waits closing{self, -1};
            holds_b<pause>(self);
        },
        "b.");
}

CASE(suspended_in_a_destructor, CORO_STACK) {
    expect_freeing(
        [](coro *self) {
            try {
                throw Error(1);
            } catch (const Error &) {
                { Waits closing{self, 1}; }
                trail += '!';
            }
        },
        ".");
}

CASE(on_another_thread, CORO_STACK | CORO_MIGRATES) {
    std::thread(coro_free, started(holds_a_and_b<c_yield>)).join();
    EXPECT(trail == "ba");
}

CASE(elsewhere_with_a_child_to_finish, CORO_STACK | CORO_MIGRATES | CORO_NESTS) {
    std::thread(coro_free, started([](coro *self) {
                    struct Drains {
                        coro *child;
                        ~Drains() {
                            finish(child);
                        }
                    } drains{started(holds_b<pause>)};
                    pause(self);
                }))
        .join();
    EXPECT(trail == "!b");
}

CASE(after_its_thread_has_gone, CORO_STACK) {
    std::thread([] { target = started(holds_b<pause>); }).join();
    coro_free(target);
    EXPECT(trail == (CORO_HAS(CORO_MIGRATES) ? "b" : ""));
}

static void exit_if_aborted(int) {
    std::_Exit(0);
}

#if !CORO_HAS(CORO_MIGRATES)
CASE(refused_where_it_cannot_move, CORO_STACK) {
    std::signal(SIGABRT, exit_if_aborted);
    std::thread(coro_free, started(holds_a_and_b<pause>)).join();
    EXPECT(!"stopped");
}
#endif

CASE(a_destructor_that_throws_still_terminates, CORO_STACK) {
    struct Throws {
        ~Throws() { // NOLINT(bugprone-exception-escape): the mistake under test
            wrap(nullptr);
        }
    };
    std::set_terminate([] { exit_if_aborted(0); });
    coro_free(started([](coro *self) {
        Throws throws;
        pause(self);
    }));
    EXPECT(!"terminated");
}
