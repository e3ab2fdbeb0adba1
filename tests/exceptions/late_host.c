/* A C program whose coroutines, on two threads, are older than the C++ runtime that it loads. */
#include <coro.h>
#include <dlfcn.h>
#include <semaphore.h>

static bool (*handles)(void (*wait)(void *), void *arg, int number);
static int (*destroyed)(void);
static sem_t ready, loaded;

static void wait_in(void *self) {
    coro_yield(self, NULL);
}

static void *body(coro *self, void *number) {
    wait_in(self);
    return handles(wait_in, self, (int)(intptr_t)number) ? self : NULL;
}

static void *use(void *unused) {
    (void)unused;
    coro *first = coro_new(body, (void *)1, NULL), *second = coro_new(body, (void *)2, NULL);
    coro_resume(first, NULL);
    coro_resume(second, NULL);
    sem_post(&ready);
    sem_wait(&loaded);
    coro_resume(first, NULL);
    coro_resume(second, NULL);
    void *kept_its_own = coro_resume(first, NULL).value;
    coro_free(first);
    coro_free(second);
    return kept_its_own;
}

int main(int argc, char **argv) {
    pthread_t thread;
    void *worked = NULL;
    sem_init(&ready, 0, 0);
    sem_init(&loaded, 0, 0);
    pthread_create(&thread, NULL, use, NULL);
    sem_wait(&ready);
    void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
    *(void **)&handles = dlsym(plugin, "handles");
    *(void **)&destroyed = dlsym(plugin, "destroyed");
    sem_post(&loaded);
    pthread_join(thread, &worked);
    return !worked || destroyed() != 2;
}
