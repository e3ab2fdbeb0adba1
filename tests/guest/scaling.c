/* scaling CASE COUNT: work whose instructions must grow in step with COUNT. */
#include <coro.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void nothing(void *unused) {
    (void)unused;
}

static void *one_item(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, arg);
    CORO_END(NULL);
}

static void *one_loop(coro *self, void *arg) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, coro_new(one_item, arg, NULL))
        continue;
    CORO_END(NULL);
}

static void *cleanups_between_loops(coro *self, void *count) {
    CORO_BEGIN(self, my, intptr_t i;);
    for (my->i = 0; my->i < (intptr_t)count; my->i++) {
        coro_defer(self, nothing, NULL);
        CORO_CALL(self, one_loop, NULL);
    }
    CORO_END(NULL);
}

static void *cleanups_inside_loops(coro *self, void *count) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, coro_new(one_item, NULL, NULL)) {
        coro_defer(self, nothing, NULL);
        if (count)
            CORO_CALL(self, cleanups_inside_loops, (char *)count - 1);
    }
    CORO_END(NULL);
}

enum { EACH_THREAD = 20 };
static coro **made;
static sem_t has_made;

static void *make_some(void *first) {
    for (int i = 0; i < EACH_THREAD; i++)
        coro_resume(((coro **)first)[i] = coro_new(one_item, NULL, NULL), NULL);
    sem_post(&has_made);
    while (first)
        pause();
    return NULL;
}

/* Only these two are counted. */
__attribute__((noinline)) static void counted_frees(intptr_t count) {
    for (intptr_t i = 0; i < count; i++)
        coro_free(made[i]);
}

__attribute__((noinline)) static void counted_run(coro_body *body, intptr_t count) {
    coro *c = coro_new(body, (void *)count, &(coro_options){.stack_size = 4 << 20});
    coro_resume(c, NULL);
    coro_free(c);
}

int main(int argc, char **argv) {
    intptr_t count = strtol(argv[argc - 1], NULL, 10);
    if (strcmp(argv[1], "threads") != 0) {
        counted_run(strcmp(argv[1], "inside") ? cleanups_between_loops : cleanups_inside_loops,
                    count);
        return 0;
    }
    made = calloc((size_t)count, sizeof(coro *));
    sem_init(&has_made, 0, 0);
    for (intptr_t i = 0; i < count; i += EACH_THREAD) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, make_some, made + i) != 0)
            return 1;
        sem_wait(&has_made);
    }
    counted_frees(count);
}
