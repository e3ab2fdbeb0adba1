/* A family is a kind of backend. Its header defines CORO_FAMILY_FIELDS, which go in the control
   block, and these hooks, so that the core need not ask what kind it has:

   coro_family_make(c, body, arg, stack)   prepares the context; 0 or an errno value
   coro_family_has_started(c)
   coro_family_is_current(c)               whether the caller is running in `c`
   coro_family_entering(c)                 the resumer, before a switch in; returns a token
   coro_family_left(token)                 the resumer, after it
   coro_family_woken(self)                 the coroutine, each time that it starts to run
   coro_family_handing_over(to, serial)    the coroutine, before a direct transfer
   coro_family_base(c)                     the stack address at which unwinding stops
   coro_family_quit(self)                  in main.c: leaves the body for good, from any depth

   A family whose cleanups run with the coroutine's identity also defines these, as macros:

   coro_family_run_cleanup(c, run, arg)    has run(arg) called with that identity
   coro_family_cleaning_up()               the resumer, before the cleanups of a body that has ended
   coro_family_cleaned_up(c)               after them. It may mark `c` done and end the thread
   coro_family_freed()                     last in a coro_free that ran anything; it too may end it

   It also sets CORO_MUST_FINISH, if a context has to run to its end before it is destroyed. */
#ifndef CORO_FAMILY_H
#define CORO_FAMILY_H

#include "../backend/options.h"

#if defined CORO_BACKEND_RUNS_BODY
#include "self_running.h"
#elif defined CORO_BACKEND_OWN_IDENTITY
#include "own_identity.h"
#elif defined CORO_BACKEND_MUST_FINISH
#include "finishing.h"
#elif defined CORO_BACKEND_POOLED_STACK && CORO_HAS(CORO_NESTS | CORO_SAME_THREAD)
#include "pooled.h"
#else
#include "tracked.h"
#endif

#ifndef coro_family_run_cleanup
#define coro_family_run_cleanup(c, run, arg) (run)(arg)
#define coro_family_cleaning_up() ((void)0)
#define coro_family_cleaned_up(c) ((void)(c))
#define coro_family_freed() ((void)0)
#endif

#include "prefetch.h"

#endif
