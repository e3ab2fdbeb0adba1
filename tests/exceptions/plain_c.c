/* A C library under C++ code. The empty asm keeps each frame on the stack. */
#include <coro.h>

void c_yield(coro *self) {
    coro_yield(self, NULL);
    __asm__ volatile("");
}

void c_transfer(coro *self, coro *to) {
    coro_transfer(self, to, NULL);
    __asm__ volatile("");
}

bool c_resume(coro *c) {
    return coro_resume(c, NULL).done;
}
