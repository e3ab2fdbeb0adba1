/* Lenders that wait for another coroutine: a few with each carrier, and the rest for any. */
#include "lender.h"
#include "stack/pages.h"

#include <sys/mman.h>

enum { MOST_WITH_CARRIER = 16, MOST_SHARED = 1024 };

static void push(coro_lender_list *list, coro_lender *lender) {
    lender->next_idle = list->first;
    list->first = lender;
    list->count++;
}

static coro_lender *pop(coro_lender_list *list) {
    coro_lender *lender = list->first;
    if (lender) {
        list->first = lender->next_idle;
        list->count--;
    }
    return lender;
}

static void retire_all(coro_lender_list list) {
    while (list.first)
        coro_lender_retire(pop(&list));
}

/* All but the top page or two. */
static void empty_stack(coro_bounds stack) {
    size_t page = coro_page_size();
    coro_syscall(SYS_madvise, (long)stack.low, (long)((stack.size - page / 2) & -page),
                 MADV_DONTNEED, 0);
}

static void share(coro_lender_list leaving) {
    coro_lending *lending = coro_lending_state();
    for (coro_lender *each = leaving.first; each; each = each->next_idle)
        empty_stack(each->stack);
    coro_lock();
    for (; leaving.first && lending->idle_count < MOST_SHARED; lending->idle_count++) {
        coro_lender *lender = pop(&leaving);
        push(&lending->idle[lender->size_class], lender);
    }
    coro_unlock();
    retire_all(leaving);
}

static coro_lender_list take_all(coro_lender_list *list) {
    coro_lender_list all = *list;
    *list = (coro_lender_list){0};
    return all;
}

/* NULL if those of this size are not kept there, or the thread has run no coroutine. */
static coro_lender_list *carriers_list(unsigned size_class) {
    coro_carrier *carrier = coro_identity_here.carrier;
    return carrier && size_class == CORO_DEFAULT_CLASS ? &carrier->idle : NULL;
}

__attribute__((noinline)) static coro_lender *take_shared(unsigned size_class,
                                                          coro_lender_list *own) {
    coro_lending *lending = coro_lending_state();
    coro_lender_list *shared = &lending->idle[size_class];
    coro_lock();
    unsigned before = shared->count;
    coro_lender *lender = pop(shared);
    while (own && shared->first && own->count < MOST_WITH_CARRIER / 2)
        push(own, pop(shared));
    lending->idle_count -= before - shared->count;
    coro_unlock();
    return lender;
}

coro_lender *coro_idle_lender_take(unsigned size_class) {
    coro_lender_list *own = carriers_list(size_class);
    return CORO_LIKELY(own && own->first) ? pop(own) : take_shared(size_class, own);
}

void coro_idle_lender_give(coro_lender *lender) {
    coro_lender_list *own = carriers_list(lender->size_class), alone = {0};
    if (CORO_UNLIKELY(own && own->count == MOST_WITH_CARRIER))
        share(take_all(own));
    push(own ? own : &alone, lender);
    if (CORO_UNLIKELY(!own))
        share(alone);
}

void coro_idle_lenders_leave(coro_carrier *carrier) {
    share(take_all(&carrier->idle));
}

void coro_context_trim(void) {
    coro_lock();
    coro_lending *lending = coro_lending_state();
    coro_unlock();
    if (coro_identity_here.carrier)
        retire_all(take_all(&coro_identity_here.carrier->idle));
    for (unsigned size_class = 0; lending && size_class < CORO_SIZE_CLASSES; size_class++) {
        coro_lock();
        coro_lender_list leaving = take_all(&lending->idle[size_class]);
        lending->idle_count -= leaving.count;
        coro_unlock();
        retire_all(leaving);
    }
}
