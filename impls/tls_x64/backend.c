/* A coroutine's lender, from coro_new to coro_free; a carrier's start and end; and fork. */
#include "lender.h"
#include "stack/used.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

_Static_assert(offsetof(coro_context, thread_pointer) == CORO_TLS_POINTER_AT,
               "the switch finds it there");

CORO_DEFINE_SHARED_TLS(backend, coro_identity)

void coro_tls_change_carrier(coro_context *context) {
    coro_lender *lender = context->lender;
    if (lender->inherited)
        return;
    coro_thread *here = coro_here(), *there = coro_counterpart(lender->thread_pointer, here);
    coro_identity *identity = coro_counterpart(lender->thread_pointer, &coro_identity_here);
    context->serial = there->serial = here->serial;
    there->enrolment = here->enrolment;
    context->carrier_serial = identity->carrier_serial = coro_identity_here.carrier_serial;
    identity->carrier = coro_identity_here.carrier;
    __atomic_store_n(&lender->carrier_tid, identity->carrier->tid, __ATOMIC_RELAXED);
    if (coro_cancel_may_concern(lender) ||
        CORO_UNLIKELY(__atomic_load_n(identity->carrier->cancel_state, __ATOMIC_RELAXED) &
                      CORO_CANCEL_REQUESTED))
        coro_cancel_review(context);
}

CORO_UNSANITIZED static void first_frame(coro_context *context, void *value, CORO_X64_RESUMER) {
    (void)value;
    CORO_OUTERMOST_FRAME();
    coro_x64_keep_resumer(context, sp, ip, bp, bx);
    CORO_TLS_ACQUIRE(context);
    coro_context_main(context);
}

/* Idle lenders of other sizes may be what has used up the threads or the memory. */
__attribute__((noinline)) static int replace_lender(unsigned size_class, coro_lender **lender) {
    if (*lender)
        coro_lender_retire(*lender);
    if (!coro_lender_start(size_class, lender))
        return 0;
    coro_context_trim();
    return coro_lender_start(size_class, lender);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    unsigned size_class = coro_size_class(stack.size);
    coro_notice_fork();
    coro_lender *lender = coro_idle_lender_take(size_class);
    int error = lender && !coro_lender_is_stale(lender) ? 0 : replace_lender(size_class, &lender);
    if (error)
        return error;
    context->thread_pointer = lender->thread_pointer;
    context->stack = lender->stack;
    context->lender = lender;
    context->left_no_trace = false;
    context->stack_used = coro_is_measuring_stacks() ? coro_depth_start(lender->stack) : 0;
    coro_x64_start_at(context, lender->stack.low + lender->stack.size, first_frame);
    lender->context = context;
    coro_tls_change_carrier(context);
    return 0;
}

void coro_context_destroy(coro_context *context) {
    coro_lender *lender = context->lender;
    coro_lender_part(lender);
    if (lender->inherited || (!context->left_no_trace && coro_snapshot_differs(lender)))
        coro_lender_retire(lender);
    else
        coro_idle_lender_give(lender);
}

coro_bounds coro_context_bounds(const coro_context *context) {
    return context->stack;
}

size_t coro_context_stack_used(const coro_context *context) {
    return coro_depth(context->stack_used, context->stack);
}

const coro *coro_context_running(size_t *stack_size) {
    coro_lender *lender = coro_identity_here.lender;
    *stack_size = lender ? coro_class_size(lender->size_class) : 0;
    return lender ? coro_of(lender->context) : NULL;
}

static coro_carrier this_thread_as_carrier(void) {
    char *ours = coro_thread_pointer();
    return (coro_carrier){
        .thread_pointer = ours, .cancel_state = coro_cancel_state(ours), .tid = gettid()};
}

static void refuse_in_child(coro_context *context, void *value, CORO_X64_RESUMER) {
    (void)context, (void)value, (void)sp, (void)ip, (void)bp, (void)bx;
    coro_fatal("a forked child cannot switch to or from a coroutine that was made before the fork");
}

/* The child has one thread, and glibc will give the other threads' stacks to new ones. So a switch
   that would use one stays on a stack and an identity that are sure to be there, and stops. */
__attribute__((cold)) static void disown_lenders(void) {
    static _Alignas(16) char refusing_stack[16 << 10];
    coro_lending *lending = coro_lending_state();
    for (coro_lender *each = lending->all; each; each = each->next) {
        each->inherited = each->spoiled = true;
        if (each->context) {
            coro_x64_start_at(each->context, refusing_stack + sizeof refusing_stack,
                              refuse_in_child);
            each->context->thread_pointer = coro_thread_pointer();
        }
    }
    memset(lending->idle, 0, sizeof lending->idle);
    lending->idle_count = 0;
    lending->pid = getpid();
    coro_identity_here.lender =
        NULL; /* if a coroutine forked, its identity is a real thread's now */
    if (coro_identity_here.carrier)
        *coro_identity_here.carrier = this_thread_as_carrier();
}

/* Handlers that the program registered before ours run before it, and may use coroutines. */
void coro_notice_fork(void) {
    if (CORO_UNLIKELY(*coro_forking()) && getpid() != coro_lending_state()->pid) {
        disown_lenders();
        coro_lending_state()->noticed_fork_early = true;
    }
}

static void in_child(void) {
    if (!coro_lending_state()->noticed_fork_early)
        disown_lenders();
    coro_lending_state()->noticed_fork_early = false;
}

static bool start_lending(void) {
    coro_lock();
    bool is_first = !coro_process.backend;
    if (is_first && (coro_process.backend = calloc(1, sizeof(coro_lending))))
        coro_lending_state()->pid = getpid();
    bool has_state = coro_process.backend;
    coro_unlock();
    return has_state && (!is_first || pthread_atfork(NULL, NULL, in_child) == 0);
}

int coro_context_thread_start(void) {
    if (coro_context_obstacle())
        return ENOTSUP;
    if (!coro_identity_here.carrier) { /* a coroutine that forked has kept its carrier's */
        coro_carrier *carrier = start_lending() ? malloc(sizeof *carrier) : NULL;
        if (!carrier)
            return ENOMEM;
        *carrier = this_thread_as_carrier();
        coro_identity_here.carrier = carrier;
    }
    coro_identity_here.carrier_serial =
        __atomic_add_fetch(&coro_lending_state()->carriers_seen, 1, __ATOMIC_RELAXED);
    return 0;
}

void coro_context_thread_end(void) {
    coro_carrier *carrier = coro_identity_here.carrier;
    coro_identity_here = (coro_identity){0};
    coro_idle_lenders_leave(carrier);
    free(carrier);
}
