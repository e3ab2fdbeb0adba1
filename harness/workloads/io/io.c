#include "io.h"
#include "contender.h"

/* To yield is to wait until the socket can be read. */
static void *handle(coro *self, void *own) {
    CORO_BEGIN(self, my);
    do
        CORO_YIELD(self, NULL);
    while (echo(own));
    CORO_END(NULL);
}

static void resume_handler(connection *c) {
    coro_resume(c->handler, NULL);
}

static uintptr_t run(const job *j) {
    connection *all = open_connections(j->pass);
    for (size_t i = 0; i < j->pass; i++) {
        job_check_room(i, j->pass);
        all[i].handler = make(handle, &all[i], NULL);
        resume_handler(&all[i]);
    }
    uintptr_t answer = time_requests(j, all, resume_handler);
    for (size_t i = 0; i < j->pass; i++)
        coro_free(all[i].handler);
    close_connections(all, j->pass);
    return answer;
}

CONTENDER(.workload = "io", .run = run);
