/* Backends that give each coroutine thread-locals of its own, on its resumer's kernel thread. They
   keep the layer's thread-locals there in step themselves, and know their stacks. */
#define CORO_MUST_FINISH 0
#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;

#include "launch.h"

static inline bool coro_family_is_current(const coro *c) {
    return coro_context_is_current(&c->context);
}

#define coro_family_run_cleanup(c, run, arg) coro_context_run_cleanup(&(c)->context, run, arg)
#define coro_family_cleaning_up() coro_context_cleaning_up()
#define coro_family_cleaned_up(c) coro_context_cleaned_up(&(c)->context)
#define coro_family_freed() coro_context_freed()

#include "untracked.h"
