/* A coroutine's end. Its resumer goes through the list of cleanups, and switches in to have each
   one run with the coroutine's identity. Only then is the lender judged. */
#include "lender.h"

typedef struct {
    void (*run)(void *arg);
    void *arg;
    coro_context *context;
    bool has_ended;
} handed_cleanup;

/* After pthread_exit or a cancellation. The handlers further up are those of frames that have gone.
 */
static void end_cleanup(void *cleanup) {
    coro_context *context = ((handed_cleanup *)cleanup)->context;
    coro_cancel_note_unwound(context);
    ((handed_cleanup *)cleanup)->has_ended = true;
    coro_context_leave(context, NULL);
}

__attribute__((noinline)) static void run_to_any_end(handed_cleanup *cleanup) {
    const coro_lender *lender = cleanup->context->lender;
    /* A request that the body never met would cut the cleanup short. */
    if (__atomic_load_n(lender->cancel_state, __ATOMIC_ACQUIRE) & CORO_CANCEL_REQUESTED &&
        __atomic_load_n(&lender->cancel_request, __ATOMIC_RELAXED) != CORO_CARRIERS_REQUEST)
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &(int){0});
    pthread_cleanup_push(end_cleanup, cleanup);
    cleanup->run(cleanup->arg);
    pthread_cleanup_pop(false);
    cleanup->has_ended = true;
}

CORO_UNSANITIZED static void cleanups_frame(coro_context *context, void *cleanup,
                                            CORO_X64_RESUMER) {
    CORO_OUTERMOST_FRAME();
    coro_x64_keep_resumer(context, sp, ip, bp, bx);
    CORO_TLS_ACQUIRE(context);
    run_to_any_end(cleanup);
    coro_context_leave(context, NULL);
    __builtin_unreachable();
}

/* A cleanup runs below the frames of a suspended body, as a destructor would: the sources of its
   loops, and its list of robust mutexes, may still point into them. */
CORO_UNSANITIZED static void start_below_frames(coro_context *context) {
    uintptr_t top = ((uintptr_t)context->words[CORO_SP] - CORO_RED_ZONE) & -(uintptr_t)16;
    coro_x64_start_at(context, (char *)top, cleanups_frame);
}

static bool is_over(const coro_context *context) {
    return context->left_no_trace || context->lender->has_ended;
}

void coro_context_run_cleanup(coro_context *context, void (*run)(void *arg), void *arg) {
    coro_notice_fork();
    if (is_over(context) || context->lender->inherited) {
        run(arg);
        return;
    }
    if (!coro_here()->enrolment && coro_thread_enrol() != 0)
        coro_fatal("out of memory while readying a thread to free a coroutine");
    handed_cleanup cleanup = {run, arg, context, false};
    void *last_frame = context->words[CORO_SP];
    start_below_frames(context);
    coro_context_enter(context, &cleanup);
    if (!cleanup.has_ended)
        coro_refuse_self();
    context->words[CORO_SP] = last_frame;
}

/* An empty cleanup brings the resumer to coro_context_cleaned_up. Without memory for that, the
   thread ends when the coroutine is freed. */
void coro_context_finish(coro_context *context) {
    if (CORO_UNLIKELY(coro_of(context)->cleanups))
        return;
    context->left_no_trace = !coro_snapshot_differs(context->lender);
    if (CORO_UNLIKELY(!context->left_no_trace))
        coro_defer(coro_of(context), NULL, NULL);
}

void coro_context_cleaning_up(void) {
    coro_identity_here.is_cleaning_up = true;
}

void coro_context_cleaned_up(coro_context *context) {
    context->left_no_trace = !coro_snapshot_differs(context->lender);
    if (!context->left_no_trace) {
        context->stack_used = coro_context_stack_used(context);
        context->stack = (coro_bounds){NULL, 0};
        coro_lender_end(context->lender);
    }
    coro_identity_here.is_cleaning_up = false;
    if (coro_identity_here.owes_cancel)
        coro_cancel_resumer(coro_of(context));
}

/* If it was a loop's source, its owner's other cleanups come first. */
void coro_context_freed(void) {
    if (CORO_UNLIKELY(coro_identity_here.owes_cancel) && !coro_identity_here.is_cleaning_up)
        coro_cancel_resumer(NULL);
}
