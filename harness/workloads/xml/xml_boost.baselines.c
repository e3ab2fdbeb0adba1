#include "boost_raw/boost_raw.h"
#include "xml.h"

#if defined HAVE_BOOST && defined HAVE_EXPAT
typedef fcontext parser_task; /* whichever side is not running */

CORO_INLINE void yield_event(parser_task *other, void *event) {
    jump_with(other, (uintptr_t)event);
}

CORO_INLINE void *next_event(parser_task *other) {
    return (void *)jump_with(other, 0);
}

#include "pull.h"

static void parse(fcontext_transfer first) {
    pull_parser *parser = first.data;
    parser->task = first.from;
    parse_again_and_again(parser);
}

static uintptr_t run(const job *j) {
    pull_parser parser = {0};
    task parsing = start_body(parse, &parser);
    parser.task = parsing.context;
    uintptr_t answer = time_pulling(j, &parser);
    free_task(parsing);
    return answer;
}
#endif

#ifdef HAVE_EXPAT
BOOST_RAW(.workload = "xml", BOOST_RUN(run));
#else
BOOST_RAW(.workload = "xml", XML_RUN(run));
#endif
