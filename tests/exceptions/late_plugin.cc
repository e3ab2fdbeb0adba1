#include <coro.h>

static int count;

struct Counted {
    ~Counted() {
        count++;
    }
};

extern "C" int destroyed() {
    return count;
}

extern "C" bool handles(void (*wait)(void *), void *arg, int number) {
    Counted local;
    try {
        try {
            throw int{number};
        } catch (int) {
            wait(arg);
            throw;
        }
    } catch (int rethrown) {
        return rethrown == number;
    }
}
