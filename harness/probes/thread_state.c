/* State that may go with the coroutine or stay with the thread. Either is fine; a mixture is not.
 */
#include "probe.h"

#include <errno.h>
#include <fenv.h>
#include <signal.h>

enum { RESUMERS_FIRST, COROUTINES, RESUMERS_SECOND, UNKNOWN };

typedef struct {
    void (*set)(int which);
    int (*get)(void);
    int seen_inside;
} state;

static void *set_then_look(coro *self, void *arg) {
    state *s = arg;
    CORO_BEGIN(self, my, );
    s->set(COROUTINES);
    CORO_YIELD(self, NULL);
    s->seen_inside = s->get();
    CORO_END(NULL);
}

static bool is_private(state *s, const coro_options *options) {
    coro *c = coro_new(set_then_look, s, options);
    PROBE_SET_UP(c);
    s->set(RESUMERS_FIRST);
    PROBE_SET_UP(s->get() == RESUMERS_FIRST);
    coro_resume(c, NULL);
    int seen_outside = s->get();
    s->set(RESUMERS_SECOND);
    coro_resume(c, NULL);
    if (seen_outside == RESUMERS_FIRST && s->seen_inside == COROUTINES)
        return true;
    if (seen_outside == COROUTINES && s->seen_inside == RESUMERS_SECOND)
        return false;
    probe_fail("neither private nor shared: a switch changed it");
}

static void conclude(state *s) {
    if (is_private(s, NULL))
        probe_private("each side kept its own across a switch");
    probe_shared("each side saw what the other had set");
}

static int index_of(int value, const int values[UNKNOWN]) {
    int which = 0;
    while (which < UNKNOWN && values[which] != value)
        which++;
    return which;
}

static const int errors[] = {EDOM, ERANGE, EILSEQ};

static void set_errno(int which) {
    errno = errors[which];
}

static int get_errno(void) {
    return index_of(errno, errors);
}

PROBE("errno-yield", .group = "thread state", .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_STAYING, .symptom = "a yield garbles errno",
      .property = "Across a yield, errno is either private to a coroutine or shared with its "
                  "thread.",
      .advice = "Copy errno to a local before yielding, as before any other call.") {
    static state s = {set_errno, get_errno, UNKNOWN};
    conclude(&s);
}

static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

static void set_rounding(int which) {
    PROBE_SET_UP(fesetround(roundings[which]) == 0);
}

/* On x86 fegetround reads one of two control registers, so see how arithmetic rounds as well. */
static int get_rounding(void) {
    static volatile double one = 1, tiny = 1e-30;
    volatile double above = one + tiny, below = -one - tiny;
    int in_effect = above > 1 ? FE_UPWARD : below < -1 ? FE_DOWNWARD : FE_TOWARDZERO;
    return in_effect == fegetround() ? index_of(in_effect, roundings) : UNKNOWN;
}

PROBE("fp-mode", .group = "thread state", .checks = PROBE_EVERY_BACKEND, .situation = PROBE_STAYING,
      .symptom = "a yield garbles the rounding mode", .trait = "its own rounding mode",
      .property = "The rounding mode is either private to a coroutine or shared with its thread, "
                  "and own_fp_mode makes it private.",
      .advice = "Where it is shared, set own_fp_mode, or restore the mode before yielding.") {
    static state s = {set_rounding, get_rounding, UNKNOWN};
    if (CORO_HAS(CORO_OWN_FP) && !is_private(&s, &(coro_options){.own_fp_mode = true}))
        probe_fail("it was shared in spite of own_fp_mode");
    conclude(&s);
}

static const int signals[] = {SIGUSR1, SIGUSR2, SIGWINCH};

static void set_mask(int which) {
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, signals[which]);
    PROBE_SET_UP(pthread_sigmask(SIG_SETMASK, &mask, NULL) == 0);
}

static int get_mask(void) {
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    int blocked = 0, found = UNKNOWN;
    for (int which = 0; which < UNKNOWN; which++)
        if (sigismember(&mask, signals[which]))
            blocked++, found = which;
    return blocked == 1 ? found : UNKNOWN;
}

PROBE("signal-mask", .group = "thread state", .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_STAYING, .symptom = "a yield garbles the signal mask",
      .trait = "its own signal mask",
      .property = "The signal mask is either private to a coroutine or shared with its thread.",
      .advice = "Where it is shared, restore the mask before yielding. swapcontext did that for "
                "you, with a system call at every switch.") {
    static state s = {set_mask, get_mask, UNKNOWN};
    conclude(&s);
}
