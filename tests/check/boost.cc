// Boost as its users call it. Each function named wrong_ has one hazard.
#include <boost/context/fiber.hpp>
#include <boost/coroutine2/all.hpp>
#include <boost/fiber/operations.hpp>

#include <cerrno>
#include <mutex>
#include <thread>
#include <unistd.h>

#define APART __attribute__((noinline))

using numbers = boost::coroutines2::coroutine<int>;
using boost::context::fiber;

static std::mutex mutex;

APART void wrong_errno(numbers::push_type &yield) {
    int *error = &errno;
    *error = 0;
    yield(1);
    close(*error);
}

APART void wrong_catch(fiber &back) {
    try {
        throw 1;
    } catch (int) {
        back = std::move(back).resume();
    }
}

APART void wrong_lock() {
    std::lock_guard<std::mutex> held(mutex);
    boost::this_fiber::yield();
}

APART void right(numbers::push_type &yield) {
    {
        std::lock_guard<std::mutex> held(mutex);
        close(-1);
    }
    yield(2);
}

APART static void resumes() {
    std::lock_guard<std::mutex> held(mutex);
    numbers::pull_type source([](numbers::push_type &yield) {
        wrong_errno(yield);
        right(yield);
    });
    int *error = &errno;
    for (int number : source)
        *error += number;
}

int main() {
    std::thread([] { resumes(); }).join();
    fiber([](fiber &&back) {
        wrong_catch(back);
        return std::move(back);
    }).resume();
    boost::fibers::fiber([] { wrong_lock(); }).join();
}
