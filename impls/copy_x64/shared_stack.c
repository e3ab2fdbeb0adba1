/* Each thread's shared stack, and making and destroying the coroutines that live on it. */
#include "shared_stack.h"
#include "arch/ticks.h"
#include "stack/pages.h"
#include "tools/valgrind.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { STACK_LOG2 = CORO_COPY_STACK_LOG2, BUCKETS = 1024 };
#define SHARED_STACK_SIZE ((size_t)1 << STACK_LOG2) /* as much as a thread has */

CORO_DEFINE_SHARED_TLS(backend, coro_copy_stack)

extern char coro_copy_start[] __attribute__((visibility("hidden")));

/* Owners are found by their stacks' addresses, under the process's lock. */
static coro_copy_owner **bucket_of(uintptr_t address) {
    return (coro_copy_owner **)coro_process.backend + (address >> STACK_LOG2) % BUCKETS;
}

static void list(coro_copy_owner *owner) {
    coro_copy_owner **bucket = bucket_of((uintptr_t)owner->stack);
    owner->next = *bucket;
    *bucket = owner;
}

static bool lives_on(const coro_context *context, const coro_copy_owner *owner) {
    const char *sp = __atomic_load_n(&context->words[CORO_SP], __ATOMIC_RELAXED);
    return owner && sp >= owner->stack->low && sp <= (char *)owner->stack;
}

/* A stack is a little larger than a bucket's range, so its top may be two buckets up. */
static coro_copy_owner *find_owner(const coro_context *context) {
    uintptr_t sp = (uintptr_t)__atomic_load_n(&context->words[CORO_SP], __ATOMIC_RELAXED);
    for (uintptr_t up = 0; up <= 2; up++)
        for (coro_copy_owner *each = *bucket_of(sp + (up << STACK_LOG2)); each; each = each->next)
            if (lives_on(context, each))
                return each;
    return NULL;
}

/* After a fork the other threads are gone, and new ones reuse their thread-locals' memory. */
static void forget_other_owners(void) {
    memset(coro_process.backend, 0, BUCKETS * sizeof(coro_copy_owner *));
    if (shared.owner)
        list(shared.owner);
}

static inline void release(coro_context *context) {
    if (coro_copy_on_heap(context))
        coro_copy_free_buffer(&context->frames.large);
    coro_block_give(coro_of(context));
}

/* Gives back the pages below the occupant's frames. */
static void discard_unused_pages(coro_copy_owner *own) {
    char *in_use = shared.occupant ? shared.occupant->words[CORO_SP] : shared.frames_end;
    size_t unused = (size_t)(in_use - own->stack->low), page = coro_page_size();
    int callers_errno = errno;
    madvise(own->stack->low, unused / page * page, MADV_DONTNEED);
    errno = callers_errno;
    own->faulted_at_discard = coro_pages_faulted();
}

__attribute__((noinline)) static void after_going_deep(coro_copy_owner *own) {
    own->went_deep = own->largest_asked > CORO_COPY_SHALLOW;
    if (shared.spare.capacity > CORO_COPY_SHALLOW)
        coro_copy_free_buffer(&shared.spare);
    uint64_t now = coro_ticks();
    if (now - own->last_look < (uint64_t)CORO_COPY_SHALLOW / 1024 * CORO_LEAST_TICKS_PER_KIB)
        return;
    own->last_look = now;
    if (coro_pages_faulted() - own->faulted_at_discard > CORO_COPY_SHALLOW)
        discard_unused_pages(own);
}

static inline void release_own(coro_context *context) {
    if (shared.occupant == context) {
        if (coro_copy_under_valgrind())
            coro_valgrind_reuse(context->words[CORO_SP], coro_copy_live_size(context));
        __atomic_store_n(&shared.occupant, NULL, __ATOMIC_RELAXED);
    }
    release(context);
    if (CORO_UNLIKELY(shared.owner->went_deep) && !shared.occupant)
        after_going_deep(shared.owner);
}

__attribute__((noinline)) static void release_orphan(coro_copy_owner *own) {
    coro_lock();
    coro *orphan = __atomic_exchange_n(&own->orphan, NULL, __ATOMIC_RELAXED);
    coro_unlock();
    if (orphan)
        release_own(&orphan->context);
}

/* The occupant may be being copied out at this moment, so it is left for its owner. The orphan
   before it has been copied out by now, so there is never more than one. */
__attribute__((noinline)) static void release_anothers(coro_context *context) {
    coro *unused = coro_of(context);
    coro_lock();
    coro_copy_owner *owner = find_owner(context);
    if (owner && __atomic_load_n(&owner->thread->occupant, __ATOMIC_ACQUIRE) == context)
        unused = __atomic_exchange_n(&owner->orphan, unused, __ATOMIC_RELAXED);
    coro_unlock();
    if (unused)
        release(&unused->context);
}

int coro_context_thread_start(void) {
    coro_copy_owner *own = calloc(1, sizeof *own);
    if (!own)
        return ENOMEM;
    own->thread = &shared;
    coro_lock();
    bool is_first =
        !coro_process.backend && (coro_process.backend = calloc(BUCKETS, sizeof(void *)));
    if (coro_process.backend && (own->stack = coro_stack_map(coro_size_class(SHARED_STACK_SIZE))))
        list(own);
    coro_unlock();
    if (is_first)
        pthread_atfork(NULL, NULL, forget_other_owners);
    if (!own->stack) {
        free(own);
        return ENOMEM;
    }
    shared.owner = own;
    shared.frames_end = coro_stack_top(own->stack) - sizeof(void *);
    shared.small_start = coro_under_valgrind()
                             ? (char *)own->stack
                             : shared.frames_end - CORO_COPY_WORDS * sizeof(uintptr_t);
    return 0;
}

/* The thread has ended inside it. */
static void end_stranded(coro_context *context) {
    __atomic_store_n(&coro_of(context)->state, CORO_STATE_DONE, __ATOMIC_RELEASE);
}

void coro_context_thread_end(void) {
    coro_copy_owner *own = shared.owner;
    coro_lock();
    coro_copy_owner **link = bucket_of((uintptr_t)own->stack);
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    /* musl runs this on the stack from which the thread was ended. */
    if (coro_stack_pointer() - (uintptr_t)own->stack->low > SHARED_STACK_SIZE + CORO_GUARD_SIZE)
        coro_stacks_unmap(&own->stack, 1);
    coro_unlock();
    if (own->orphan)
        release(&own->orphan->context);
    if (shared.running)
        end_stranded(shared.running);
    while (own->waiting_count)
        end_stranded(own->waiting[--own->waiting_count]);
    coro_copy_free_buffer(&shared.spare);
    shared = (coro_copy_stack){0};
    free(own->waiting);
    free(own);
}

void coro_context_trim(void) {
    release_orphan(shared.owner);
    coro_copy_free_buffer(&shared.spare);
    if (!shared.running)
        discard_unused_pages(shared.owner);
}

/* Under mlockall, only as much is locked as a coroutine has asked for. */
__attribute__((noinline)) static int allow_for(coro_copy_owner *own, size_t stack_size) {
    if (stack_size > SHARED_STACK_SIZE)
        return ENOTSUP;
    if (!coro_stack_lock(own->stack, stack_size))
        return ENOMEM;
    own->largest_asked = stack_size;
    own->went_deep |= stack_size > CORO_COPY_SHALLOW;
    return 0;
}

int coro_context_make(coro_context *context, coro_body *body, void *arg, size_t stack_size) {
    coro_copy_owner *own = shared.owner;
    context->words[CORO_IP] = coro_copy_start;
    context->words[CORO_SP] = shared.frames_end + sizeof(void *);
    context->words[CORO_BP] = arg;
    context->words[CORO_BX] = (void *)(uintptr_t)body;
    if (CORO_UNLIKELY(__atomic_load_n(&own->orphan, __ATOMIC_RELAXED)))
        release_orphan(own);
    return CORO_UNLIKELY(stack_size > own->largest_asked) ? allow_for(own, stack_size) : 0;
}

/* Each plugin has a coro_copy_start of its own, but all are aligned as no landing is. */
bool coro_context_started(const coro_context *context) {
    return (uintptr_t)context->words[CORO_IP] % 32 != 16;
}

void coro_context_destroy(coro_context *context) {
    if (CORO_LIKELY(lives_on(context, shared.owner)))
        release_own(context);
    else
        release_anothers(context);
}

coro_bounds coro_context_bounds(const coro_context *context) {
    if (!coro_context_is_current(context) && !lives_on(context, shared.owner))
        return (coro_bounds){NULL, 0};
    const coro_stack *stack = shared.owner->stack;
    return (coro_bounds){stack->low, (size_t)((const char *)stack - stack->low)};
}
