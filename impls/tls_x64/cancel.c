/* Cancelling a carrier. glibc's cancellation points look only at the running identity, so the
   request is lent to each coroutine that the carrier runs, and is taken back from one that has not
   met it. When one meets it, that coroutine ends, then each of its resumers, and last the carrier.

   A switch tests nothing more for this. A coroutine that needs a fresh look is given no
   carrier_serial, so that its next resume takes it for a change of carrier. */
#include "lender.h"

#include <linux/membarrier.h>

enum { DISABLED = CORO_CANCEL_DISABLED, REQUESTED = CORO_CANCEL_REQUESTED };

/* These read what other threads are changing, in an order that only the barrier below explains. */
#define RACING CORO_UNSANITIZED static

RACING bool has(char *thread_pointer, int bits) {
    return __atomic_load_n(coro_cancel_state(thread_pointer), __ATOMIC_RELAXED) & bits;
}

RACING coro_identity *identity_of(char *thread_pointer) {
    return coro_counterpart(thread_pointer, &coro_identity_here);
}

/* Not if it is about to end already, so that the cleanups on the way run whole. */
RACING bool would_act(char *thread_pointer) {
    return !has(thread_pointer, DISABLED | CORO_CANCEL_EXITING) &&
           !identity_of(thread_pointer)->owes_cancel;
}

/* The thread pointer of whoever resumed that identity; NULL for a carrier, or if it is suspended.
 */
RACING char *resumer_of(char *thread_pointer) {
    coro_lender *lender = identity_of(thread_pointer)->lender;
    coro_context *context = lender ? __atomic_load_n(&lender->context, __ATOMIC_RELAXED) : NULL;
    char *other = context ? __atomic_load_n(&context->thread_pointer, __ATOMIC_RELAXED) : NULL;
    return other == thread_pointer ? NULL : other;
}

/* As on one thread, to disable cancellation protects all that is resumed meanwhile. */
RACING bool all_would_act_from(char *thread_pointer) {
    while (thread_pointer && would_act(thread_pointer))
        thread_pointer = resumer_of(thread_pointer);
    return !thread_pointer;
}

RACING void lend_request(coro_lender *lender) {
    if (lender->cancel_request != CORO_NO_REQUEST || has(lender->thread_pointer, REQUESTED))
        return;
    __atomic_store_n(&lender->cancel_request, CORO_CARRIERS_REQUEST, __ATOMIC_RELAXED);
    coro_glibcs_cancel((pthread_t)lender->thread_pointer);
}

RACING void take_back_request(coro_lender *lender) {
    if (lender->cancel_request != CORO_CARRIERS_REQUEST)
        return;
    __atomic_store_n(&lender->cancel_request, CORO_NO_REQUEST, __ATOMIC_RELAXED);
    __atomic_fetch_and(coro_cancel_state(lender->thread_pointer), ~REQUESTED, __ATOMIC_RELAXED);
}

CORO_UNSANITIZED void coro_cancel_take_back(coro_lender *lender) {
    coro_lock();
    take_back_request(lender);
    coro_unlock();
}

CORO_UNSANITIZED void coro_cancel_review(coro_context *context) {
    char *resumer = coro_thread_pointer();
    coro_lender *ours = coro_identity_here.lender;
    if (ours && !coro_state_is_running(coro_state_of(coro_of(ours->context))))
        resumer = ours->context->thread_pointer; /* we are transferring to it */
    coro_lock();
    take_back_request(context->lender);
    if (has(coro_identity_here.carrier->thread_pointer, REQUESTED)) {
        context->carrier_serial = 0;
        if (has(resumer, REQUESTED) && would_act(resumer))
            lend_request(context->lender);
    }
    coro_unlock();
}

/* If not, it may have ended and its memory be gone. */
static bool is_carrier(char *thread_pointer) {
    coro_enrolment *each = coro_process.threads;
    while (each && each->thread != coro_counterpart(thread_pointer, coro_here()))
        each = each->next;
    return each && coro_lending_state();
}

/* Lists those that last ran on that carrier, and sends their next resumes to wait for our lock. */
RACING coro_lender *hold_up_coroutines(char *carrier) {
    pid_t tid = *(pid_t *)(carrier + coro_know_glibc()->descriptor.at);
    coro_lender *held = NULL;
    for (coro_lender *each = coro_lending_state()->all; each; each = each->next) {
        coro_context *context = __atomic_load_n(&each->context, __ATOMIC_RELAXED);
        if (context && !each->inherited &&
            __atomic_load_n(&each->carrier_tid, __ATOMIC_RELAXED) == tid) {
            __atomic_store_n(&context->carrier_serial, 0, __ATOMIC_RELAXED);
            each->next_held = held;
            held = each;
        }
    }
    return held;
}

/* One that looks suspended may be past its resumer's test, so it is treated as the innermost. */
RACING void lend_to_all(char *carrier, coro_lender *held) {
    bool innermost_would = would_act(carrier);
    for (coro_lender *each = held; each; each = each->next_held)
        innermost_would &= !resumer_of(each->thread_pointer) || would_act(each->thread_pointer);
    for (coro_lender *each = held; each; each = each->next_held) {
        char *resumer = resumer_of(each->thread_pointer);
        if (innermost_would || (resumer && all_would_act_from(resumer)))
            lend_request(each);
    }
}

/* After this, any other thread has either shown us its stores or will see ours. So those that move
   or free a coroutine need no fence of their own. */
static void barrier(void) {
    coro_syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0, 0);
    coro_syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0, 0);
}

static void pass_to_coroutines(char *carrier) {
    if (!has(coro_thread_pointer(), DISABLED))
        coro_fatal("this glibc does not keep cancellation as 2.36 does, so a join could hang");
    __atomic_store_n(&coro_lending_state()->is_cancelling, true, __ATOMIC_SEQ_CST);
    barrier();
    coro_lender *held = hold_up_coroutines(carrier);
    barrier();
    lend_to_all(carrier, held);
    __atomic_store_n(&coro_lending_state()->is_cancelling, false, __ATOMIC_RELEASE);
}

/* glibc is called outside the lock: the first time it loads the unwinder, and constructors take our
   lock under the loader's. */
int coro_cancel(pthread_t thread, coro_lender *its_lender) {
    if (its_lender) {
        coro_lock();
        __atomic_store_n(&its_lender->cancel_request, CORO_OWN_REQUEST, __ATOMIC_RELAXED);
        coro_unlock();
    }
    int error = coro_glibcs_cancel(thread);
    if (!error && !its_lender) {
        coro_lock();
        if (is_carrier((char *)thread) && has((char *)thread, REQUESTED))
            pass_to_coroutines((char *)thread);
        coro_unlock();
    }
    return error;
}

CORO_UNSANITIZED void coro_cancel_note_unwound(coro_context *context) {
    char *resumer = context->thread_pointer;
    if (!context->lender->inherited && has(coro_identity_here.carrier->thread_pointer, REQUESTED) &&
        has(resumer, REQUESTED) && would_act(resumer))
        identity_of(resumer)->owes_cancel = true;
}

void coro_cancel_resumer(coro *finished) {
    coro_identity_here.owes_cancel = false;
    if (finished)
        __atomic_store_n(&finished->state, CORO_STATE_DONE, __ATOMIC_RELEASE);
    pthread_exit(PTHREAD_CANCELED);
}
