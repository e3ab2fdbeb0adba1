/* Each thread's shared stack, and making and destroying the coroutines that live on it. */
#include "coro.h"
#include "storage.h"
#include "tools/valgrind.h"

#include <errno.h>
#include <stdlib.h>

#define SHARED_STACK_SIZE ((size_t)8 << 20) /* as much as a thread has */

extern char coro_copy_start[] __attribute__((visibility("hidden")));

/* Another thread cannot free a coroutine that may be the occupant: its home may be copying it out
   at that moment. It leaves it among the orphans, linked through the state, for the home to free.
 */
typedef struct home {
    coro_stack *stack;
    coro *orphans;
    struct home *next;
} home;

static home *homes; /* under coro_stacks_lock, as are the orphans */
static __thread __attribute__((tls_model("initial-exec"))) home own;

static bool lives_in(const coro_context *context, const home *candidate) {
    const char *sp = __atomic_load_n(&context->words[CORO_SP], __ATOMIC_RELAXED);
    return candidate->stack && sp >= candidate->stack->low && sp <= (char *)candidate->stack;
}

static void release(coro_context *context) {
    if (coro_copy_shared.occupant == context)
        coro_copy_shared.occupant = NULL;
    if (coro_copy_on_heap(context))
        free(context->frames.large.bytes);
    coro_block_give(coro_of(context));
}

static void release_orphans(void) {
    coro_stacks_lock();
    coro *orphan = __atomic_exchange_n(&own.orphans, NULL, __ATOMIC_RELAXED);
    coro_stacks_unlock();
    while (orphan) {
        coro *next = (coro *)orphan->state;
        release(&orphan->context);
        orphan = next;
    }
}

/* After a fork the other threads are gone, and new ones reuse their thread-locals' memory. */
static void forget_other_homes(void) {
    own.next = NULL;
    homes = own.stack ? &own : NULL;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_other_homes);
}

int coro_context_thread_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    own.stack = coro_stack_take(coro_here(), SHARED_STACK_SIZE);
    if (!own.stack)
        return ENOMEM;
    coro_copy_shared.frames_end = coro_stack_top(own.stack) - sizeof(void *);
    /* Valgrind is told of copies on the slower path only, so under it no frame counts as small. */
    coro_copy_shared.small_start =
        coro_under_valgrind() ? (char *)own.stack
                              : coro_copy_shared.frames_end - CORO_COPY_WORDS * sizeof(uintptr_t);
    coro_stacks_lock();
    own.next = homes;
    homes = &own;
    coro_stacks_unlock();
    return 0;
}

void coro_context_thread_end(void) {
    coro_stacks_lock();
    home **link = &homes;
    while (*link != &own)
        link = &(*link)->next;
    *link = own.next;
    coro_stacks_unlock();
    release_orphans();
    free(coro_copy_shared.spare.bytes);
    coro_copy_shared = (coro_copy_stack){0};
    coro_stack_give(coro_here(), own.stack);
    own.stack = NULL;
}

int coro_context_make(coro_context *context, coro_body *body, void *arg, size_t stack_size) {
    if (stack_size > SHARED_STACK_SIZE)
        return ENOTSUP;
    if (CORO_UNLIKELY(__atomic_load_n(&own.orphans, __ATOMIC_RELAXED)))
        release_orphans();
    context->words[CORO_IP] = coro_copy_start;
    context->words[CORO_SP] = coro_stack_top(own.stack);
    context->words[CORO_BP] = arg;
    context->words[CORO_BX] = (void *)(uintptr_t)body;
    return 0;
}

bool coro_context_started(const coro_context *context) {
    return context->words[CORO_IP] != coro_copy_start;
}

static bool leave_to_home(coro_context *context) {
    coro_stacks_lock();
    home *owner = homes;
    while (owner && !lives_in(context, owner))
        owner = owner->next;
    if (owner) {
        coro_of(context)->state = (uintptr_t)owner->orphans;
        __atomic_store_n(&owner->orphans, coro_of(context), __ATOMIC_RELAXED);
    }
    coro_stacks_unlock();
    return owner;
}

void coro_context_destroy(coro_context *context) {
    if (lives_in(context, &own) || !leave_to_home(context))
        release(context);
}

coro_bounds coro_context_bounds(const coro_context *context) {
    if (!coro_context_is_current(context) && !lives_in(context, &own))
        return (coro_bounds){NULL, 0};
    return (coro_bounds){own.stack->low, (size_t)((char *)own.stack - own.stack->low)};
}
