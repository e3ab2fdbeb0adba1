/* One source for every backend. Each function named wrong_ has one hazard. */
#include "coro.h"

#include <errno.h>
#include <unistd.h>

static __thread int counter;
CORO_TLS_ACCESSOR(this_counter, counter)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *right(coro *self, void *arg) {
    CORO_BEGIN(self, my);
    ++*this_counter();
    pthread_mutex_lock(&mutex);
    (void)!close(coro_errno);
    pthread_mutex_unlock(&mutex);
    CORO_YIELD(self, NULL);
    ++*this_counter();
    *(pthread_t *)arg = coro_thread_self();
    CORO_END(NULL);
}

/* A resumer, although nothing shows that it does not run in a coroutine itself. */
static int resumes(coro *c) {
    static pthread_mutex_t resuming = PTHREAD_MUTEX_INITIALIZER;
    int *kept = this_counter();
    pthread_mutex_lock(&resuming);
    while (!coro_resume(c, NULL).done)
        ++*kept;
    coro_free(c);
    pthread_mutex_unlock(&resuming);
    return *kept + errno;
}

int (*volatile resumer)(coro *) = resumes;

#ifdef WRONG
static void *wrong_lock(coro *self, void *arg) {
    CORO_BEGIN(self, my);
    pthread_mutex_lock(&mutex); /* taken */
    CORO_YIELD(self, arg);      /* held */
    pthread_mutex_unlock(&mutex);
    CORO_END(NULL);
}

coro_body *volatile locks = wrong_lock;

#if CORO_HAS(CORO_STACK)
__attribute__((noinline)) static void pause_for(coro *self) {
    coro_yield(self, NULL); /* yields */
}

static void *wrong_address(coro *self, void *arg) {
    int *kept = this_counter(); /* got */
    pause_for(self);            /* waits */
    *kept = 1;                  /* stale */
    return arg;
}

/* The resume is harmless, and the yield is not. */
static void *wrong_errno(coro *self, void *arg) {
    int *error = &coro_errno;
    coro_resume(arg, NULL);
    *error = 0;
    coro_yield(self, NULL);
    *error = 1; /* after the yield */
    return NULL;
}

static coro *initialiser;

static void initialise(void) {
    coro_yield(initialiser, NULL);
}

static void *wrong_once(coro *self, void *arg) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    initialiser = self;
    pthread_once(&once, initialise);
    return arg;
}

coro_body *volatile bodies[] = {wrong_address, wrong_errno, wrong_once};
#endif
#endif

int main(void) {
    pthread_t last;
    return resumer(coro_new(right, &last, NULL)) < 0;
}
