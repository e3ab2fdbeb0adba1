/* The threads' caches. Nobody measures the stacks in them, so each counts as wholly resident. */
#include "../backend/storage.h"
#include "../tools/leak_checkers.h"
#include "idle.h"
#include "touched.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ALL_THREADS_BYTES = 8 << 20 };
enum { BARRIER = 8, REGISTER_FOR_BARRIERS = 16 }; /* musl-gcc has no linux/membarrier.h */

_Static_assert(CORO_DEFAULT_STACK_SIZE == 1 << (CORO_SMALLEST_STACK_LOG2 + CORO_DEFAULT_CLASS),
               "the default size has that class");

#define pool coro_process.pool

static bool membarrier(int command) {
    int callers_errno = errno;
    bool done = syscall(SYS_membarrier, command, 0, 0) == 0;
    errno = callers_errno;
    return done;
}

/* At load, because it takes milliseconds once a process has threads. */
__attribute__((constructor)) static void register_for_barriers(void) {
    if (CORO_POOLS_STACKS)
        membarrier(REGISTER_FOR_BARRIERS);
}

static void empty(coro_stack_cache *cache) {
    if (cache->top > cache->bottom)
        coro_idle_give(cache->bottom, (size_t)(cache->top - cache->bottom));
    cache->bottom = cache->top = cache->limit = cache->slots;
}

static void empty_all(coro_thread_caches *caches) {
    for (unsigned size_class = 0; size_class < CORO_CACHED_CLASSES; size_class++)
        empty(caches->of_class[size_class]);
}

/* Empties a cache whose owner may be using it. Once `bottom` is up and every thread has passed a
   barrier, the owner has either seen it, or shown by `top` what it took. */
static void take_back(coro_stack_cache *cache) {
    __atomic_store_n(&cache->limit, cache->slots, __ATOMIC_RELAXED);
    coro_stack **bottom = cache->bottom, **end = __atomic_load_n(&cache->top, __ATOMIC_RELAXED);
    if (end <= bottom)
        return;
    __atomic_store_n(&cache->bottom, end, __ATOMIC_SEQ_CST);
    coro_stack **top =
        membarrier(BARRIER) ? __atomic_load_n(&cache->top, __ATOMIC_ACQUIRE) : bottom;
    end = top < bottom ? bottom : top < end ? top : end;
    __atomic_store_n(&cache->bottom, end, __ATOMIC_RELAXED);
    coro_idle_give(bottom, (size_t)(end - bottom));
}

static void empty_every_cache(void) {
    for (coro_enrolment *each = coro_process.threads; each; each = each->next) {
        if (each == coro_here()->enrolment)
            empty_all(&each->caches);
        else
            for (unsigned size_class = 0; size_class < CORO_CACHED_CLASSES; size_class++)
                take_back(each->caches.of_class[size_class]);
    }
}

void coro_pool_thread_came(coro_thread_caches *caches) {
    for (unsigned size_class = 0; size_class < CORO_SIZE_CLASSES; size_class++) {
        coro_stack **slots = caches->slots[size_class < CORO_CACHED_CLASSES ? size_class : 0];
        caches->of_class[size_class] = size_class == CORO_DEFAULT_CLASS
                                           ? &coro_here()->default_stacks
                                           : &caches->storage[size_class];
        *caches->of_class[size_class] = (coro_stack_cache){slots, slots, slots, slots};
    }
    if (coro_process.thread_count > 1U << pool.sharing_log2) {
        pool.sharing_log2++;
        empty_every_cache(); /* they were filled when each thread's share was larger */
    }
}

void coro_pool_detach(coro_thread_caches *caches) {
    coro_stack_cache **cache = &caches->of_class[CORO_DEFAULT_CLASS], moving = **cache;
    **cache = (coro_stack_cache){0};
    *cache = &caches->storage[CORO_DEFAULT_CLASS];
    **cache = moving;
}

void coro_pool_thread_left(coro_thread_caches *caches) {
    coro_pool_detach(caches);
    empty_all(caches);
    if (pool.sharing_log2 && coro_process.thread_count * 4 <= 1U << pool.sharing_log2)
        pool.sharing_log2--;
}

/* The child's count of faults starts again. */
void coro_pool_forked(void) {
    pool.faulted_at_epoch = SIZE_MAX / 2;
    pool.last_look = 0;
}

/* A thread's share is split evenly between the sizes that it uses. However many threads there are,
   each may keep one stack of up to the default size. */
__attribute__((noinline)) static void set_limit(coro_thread_caches *caches, unsigned size_class) {
    size_t share = (size_t)ALL_THREADS_BYTES >> pool.sharing_log2,
           size = coro_class_size(size_class);
    bool is_small = size <= CORO_DEFAULT_STACK_SIZE;
    if (size > share / 2 && !is_small)
        return;
    uint32_t classes = caches->classes_used | UINT32_C(1) << size_class;
    if (classes != caches->classes_used || caches->sharing_log2 != pool.sharing_log2)
        empty_all(caches);
    caches->classes_used = classes;
    caches->sharing_log2 = pool.sharing_log2;
    coro_stack_cache *cache = caches->of_class[size_class];
    size_t fit = share / (unsigned)__builtin_popcount(classes) / size;
    empty(cache);
    cache->limit += fit > CORO_MOST_CACHED ? CORO_MOST_CACHED : fit ? fit : is_small;
}

/* The calling thread's cache, or NULL if it has no room for this size. */
static inline coro_stack_cache *own_cache(unsigned size_class) {
    coro_enrolment *own = coro_here()->enrolment;
    if (!own || pool.is_measuring)
        return NULL;
    coro_stack_cache *cache = own->caches.of_class[size_class];
    if (cache->limit == cache->slots || own->caches.sharing_log2 != pool.sharing_log2)
        set_limit(&own->caches, size_class);
    return cache->limit == cache->slots ? NULL : cache;
}

/* Half, so that a thread that hovers at a full or an empty cache stays away from the lock. */
static size_t half_of(const coro_stack_cache *cache) {
    return (size_t)(cache->limit - cache->slots + 1) / 2;
}

static coro_stack *map_locked(unsigned size_class) {
    coro_stack *stack = coro_stack_map(size_class);
    if (!stack || coro_stack_lock(stack, SIZE_MAX))
        return stack;
    coro_stacks_unmap(&stack, 1);
    return NULL;
}

static coro_stack *take(unsigned size_class) {
    coro_stack_cache *cache = own_cache(size_class);
    coro_stack *stack = NULL;
    if (!cache)
        coro_idle_take(size_class, &stack, 1);
    else if (cache->top > cache->bottom ||
             (cache->top += coro_idle_take(size_class, cache->top, half_of(cache))) > cache->bottom)
        stack = *--cache->top;
    if (stack || (stack = map_locked(size_class)))
        return stack;
    /* Each free stack keeps its whole chunk mapped, so a few can hold all the addresses. */
    empty_every_cache();
    coro_idle_release_all();
    return map_locked(size_class);
}

static void give(coro_stack *stack) {
    coro_stack_cache *cache = own_cache(stack->size_class);
    if (!cache) {
        coro_idle_give(&stack, 1);
        return;
    }
    if (cache->top >= cache->limit) {
        coro_stack **kept = cache->limit - half_of(cache);
        coro_idle_give(kept, (size_t)(cache->top - kept));
        cache->top = kept;
    }
    *cache->top++ = stack;
}

/* Under a leak checker, and while measuring, the caches stay empty and every call comes here. */
coro_stack *coro_stack_take_uncached(unsigned size_class) {
    coro_lock();
    coro_stack *stack = coro_checks_leaks() ? coro_checked_stack_new(size_class) : take(size_class);
    bool is_measuring = pool.is_measuring;
    coro_unlock();
    if (!stack)
        return NULL;
    if (is_measuring && stack->use != CORO_STACK_MEASURED)
        coro_pages_keep_small(stack->low, (char *)stack);
    if (is_measuring)
        coro_pages_clean(stack->low, (char *)stack - CORO_BLOCK_SIZE);
    stack->use = is_measuring ? CORO_STACK_MEASURED : CORO_STACK_POOLED;
    return stack;
}

void coro_stack_give_uncached(coro_stack *stack) {
    coro_lock();
    if (coro_checks_leaks())
        coro_checked_stack_free(stack);
    else
        give(stack);
    coro_unlock();
}

void coro_pool_trim(void) {
    coro_lock();
    empty_every_cache();
    coro_idle_release_all();
    coro_unlock();
}

__attribute__((used)) void coro_start_measuring_stacks(void) {
    coro_lock();
    __atomic_store_n(&pool.is_measuring, true, __ATOMIC_RELAXED);
    empty_every_cache();
    coro_unlock();
}

#undef pool
