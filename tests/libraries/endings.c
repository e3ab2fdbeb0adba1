/* Ends a thread or the process around a suspended coroutine, in the way that its argument names. */
#include <coro.h>
#include <stdlib.h>
#include <string.h>

static coro *suspended;

static void *yield_then_exit(coro *self, void *arg) {
    coro_yield(self, arg);
    exit(0);
}

static void *start(void *key) {
    suspended = coro_new(yield_then_exit, NULL, NULL);
    coro_resume(suspended, NULL);
    if (key)
        pthread_setspecific(*(pthread_key_t *)key, suspended);
    return NULL;
}

static void free_it(void *c) {
    coro_free(c);
}

static void free_suspended(void) {
    coro_free(suspended);
}

int main(int count, char **arguments) {
    const char *way = arguments[count - 1];
    start(NULL);
    if (strcmp(way, "inside") == 0)
        coro_resume(suspended, NULL);
    if (strcmp(way, "atexit") == 0)
        atexit(free_suspended);
    if (strcmp(way, "key") == 0) {
        pthread_key_t key;
        pthread_t thread;
        pthread_key_create(&key, free_it);
        pthread_create(&thread, NULL, start, &key);
        pthread_join(thread, NULL);
    }
    return 0;
}
