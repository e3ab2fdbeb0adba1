/* Boost has one kind of switch, so every case is the same job. */
#include "boost_raw/boost_raw.h"

#ifdef HAVE_BOOST
static void add_one(fcontext_transfer sent) {
    for (;;)
        sent = jump_fcontext(sent.from, (char *)sent.data + 1);
}

static uintptr_t run(const job *j) {
    task partner = start_body(add_one, NULL);
    uintptr_t ball = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        ball = jump_with(&partner.context, ball) + 2;
    clock_stop();
    free_task(partner);
    return ball;
}
#endif

BOOST_RAW(.workload = "pingpong", BOOST_RUN(run));
