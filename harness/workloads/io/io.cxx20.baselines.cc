#include "cxx20/rival.h"

#ifdef __cplusplus
extern "C" {
#include "io.h"
}

using cxx20::generator;

/* To yield is to wait until the socket can be read. */
static generator handle(const connection *own) {
    do
        co_yield 0;
    while (echo(own));
    co_return 0;
}

static void resume_handler(connection *c) {
    generator::resume(c->handler);
}

static uintptr_t run(const job *j) {
    connection *all = open_connections(j->pass);
    for (size_t i = 0; i < j->pass; i++)
        all[i].handler = handle(&all[i]).release();
    uintptr_t answer = time_requests(j, all, resume_handler);
    for (size_t i = 0; i < j->pass; i++)
        generator::destroy(all[i].handler);
    close_connections(all, j->pass);
    return answer;
}
#endif

CXX20_BASELINE(.workload = "io", CXX20_RUN(run));
