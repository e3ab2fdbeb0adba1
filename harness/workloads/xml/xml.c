#include "xml.h"
#include "contender.h"

#ifdef HAVE_EXPAT
typedef coro *parser_task;

CORO_INLINE void yield_event(const parser_task *task, void *event) {
    coro_yield(*task, event);
}

CORO_INLINE void *next_event(const parser_task *task) {
    return coro_resume(*task, NULL).value;
}

#include "pull.h"

static void *parse(coro *self, void *parser) {
    (void)self;
    parse_again_and_again(parser);
    return NULL;
}

static uintptr_t run(const job *j) {
    pull_parser parser = {.task = make(parse, &parser, NULL)};
    next_event(&parser.task);
    uintptr_t answer = time_pulling(j, &parser);
    coro_free(parser.task);
    return answer;
}
#endif

CONTENDER(.workload = "xml", XML_RUN(run));
