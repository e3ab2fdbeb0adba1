/* Each coroutine has its own exception state. */
#include "cases.hpp"

#include <random>
#include <thread>

struct YieldsWhenDestroyed {
    coro *self;
    ~YieldsWhenDestroyed() {
        pause(self);
        EXPECT(std::uncaught_exceptions() == 1);
    }
};

static void sees_none(coro *self) {
    for (int i = 0; i < 2; i++) {
        EXPECT(std::uncaught_exceptions() == 0 && handled() == 0);
        if (!i)
            pause(self);
    }
}

CASE(unwinding_is_private, CORO_STACK) {
    coro *other = started(sees_none), *failing = started([](coro *self) {
        try {
            YieldsWhenDestroyed connection{self};
            throw Error(1);
        } catch (const Error &) {
        }
    });
    EXPECT(std::uncaught_exceptions() == 0);
    finish(other);
    finish(failing);
}

template <int number, void wait(coro *)> static void handles(coro *self) {
    try {
        throw Error(number);
    } catch (const Error &error) {
        wait(self);
        EXPECT(error.number == number && handled() == number);
    }
}

CASE(handlers_end_in_any_order, CORO_STACK) {
    coro *first = started(handles<1, pause>), *second = started(handles<2, pause>);
    EXPECT(handled() == 0);
    finish(first);
    EXPECT(Error::alive == 1);
    finish(second);
}

CASE(c_yields_under_a_handler, CORO_STACK) {
    coro *first = make(handles<1, c_yield>), *second = make(handles<2, c_yield>);
    EXPECT(!c_resume(first) && !c_resume(second) && handled() == 0 && c_resume(first));
    finish(second);
    coro_free(first);
}

CASE(resumer_in_a_handler, CORO_STACK) {
    coro *own = started(handles<1, pause>), *from_c = make(sees_none);
    try {
        throw Error(9);
    } catch (const Error &) {
        finish(started(sees_none));
        EXPECT(!c_resume(from_c) && handled() == 9 && c_resume(from_c));
        finish(own);
        EXPECT(handled() == 9);
    }
    coro_free(from_c);
}

CASE(body_without_a_stack_sees_none, 0) {
    auto body = [](coro *, void *) -> void * {
        EXPECT(handled() == 0);
        return nullptr;
    };
    try {
        throw Error(9);
    } catch (const Error &) {
        finish(coro_new(body, nullptr, nullptr));
        EXPECT(handled() == 9);
    }
}

CASE(state_moves_between_threads, CORO_STACK | CORO_MIGRATES) {
    coro_options options{};
    options.migrates = true;
    coro *c = started(handles<1, pause>, &options);
    EXPECT(handled() == 0);
    std::thread(finish, c).join();
}

/* Coroutines enter and leave handlers and destructors at random, and switch in every way. */
static std::mt19937 chance(2003); // NOLINT(cert-msc*): seeded, so that a failure repeats
static coro *crowd[6];
static int steps_left, last_number;

static void wander(coro *self, int handling, int unwinding, int depth);

struct WandersWhenDestroyed {
    coro *self;
    int handling, unwinding, depth;
    ~WandersWhenDestroyed() { // NOLINT(bugprone-exception-escape): wander catches its own
        wander(self, handling, unwinding, depth);
    }
};

static void wander(coro *self, int handling, int unwinding, int depth) {
    while (steps_left > 0 && (depth == 0 || chance() % 4)) {
        steps_left--;
        coro *other = crowd[chance() % 6];
        bool is_idle = coro_status(other) < CORO_RUNNING;
        unsigned choice = chance() % 8;
        if (choice == 0 && depth < 4) {
            try {
                [[maybe_unused]] WandersWhenDestroyed guard{self, handling, unwinding + 1,
                                                            depth + 1};
                throw Error(++last_number);
            } catch (const Error &error) {
                wander(self, error.number, unwinding, depth + 1);
            }
        } else if (choice == 1 && is_idle) {
            c_resume(other);
        } else if (choice == 2 && is_idle) {
            coro_resume(other, nullptr);
        } else if (self && choice == 3) {
            chance() % 2 ? pause(self) : c_yield(self);
        } else if (self && choice < 6 && is_idle) {
            c_transfer(self, other);
        } else if (self && is_idle) {
            coro_transfer(self, other, nullptr);
        }
        EXPECT(handled() == handling && std::uncaught_exceptions() == unwinding);
    }
}

CASE(random_switches, CORO_STACK | CORO_NESTS) {
    for (coro *&c : crowd)
        c = make([](coro *self) { wander(self, 0, 0, 0); });
    steps_left = 20000;
    wander(nullptr, 0, 0, 0);
    for (coro *c : crowd) {
        c_resume(c);
        coro_free(c);
    }
    EXPECT(last_number > 500);
}
