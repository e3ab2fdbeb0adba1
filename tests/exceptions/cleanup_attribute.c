/* Freeing runs `cleanup` attributes where C is built with -fexceptions. Prints what ran. */
#include <coro.h>
#include <stdio.h>

static void print(const char **word) {
    fputs(*word, stdout);
}

static void *inner(coro *self, void *arg) {
    __attribute__((cleanup(print), unused)) const char *word = "inner ";
    return coro_yield(self, arg);
}

static void *outer(coro *self, void *arg) {
    __attribute__((cleanup(print), unused)) const char *word = "outer ";
    return inner(self, arg);
}

int main(void) {
    CORO_FOR_EACH (item, coro_new(outer, NULL, NULL))
        break;
    puts("freed");
}
