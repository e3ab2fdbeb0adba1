#include "boost_raw/boost_raw.h"
#include "depth.h"

#ifdef HAVE_BOOST
__attribute__((noinline)) static void every_other(fcontext_transfer first) {
    const side *own = first.data;
    volatile unsigned char near_half = 1;
    jump_with(&first.from, 0);
    for (uintptr_t number = own->first;; number += near_half + *own->far_half)
        jump_with(&first.from, number);
}

static void under_ballast(fcontext_transfer first) {
    HOLD_BALLAST((side *)first.data);
    every_other(first);
}

static fcontext start(side *own) {
    size_t size = RAW_STACK_SIZE + own->ballast;
    task_body *body = own->ballast ? under_ballast : every_other;
    return jump_fcontext(make_fcontext(new_raw_stack(size), size, body), own).from;
}

static uintptr_t run(const job *j) {
    side sides[] = {new_side(j, 0), new_side(j, 1)};
    return time_turns(j, start(&sides[0]), start(&sides[1]), next_number_at);
}
#endif

BOOST_RAW(.workload = "depth", BOOST_RUN(run));
