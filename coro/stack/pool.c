#include "pool.h"

#include <stdlib.h>
#include <string.h>

/* Limits in bytes of stack, touched or not. With default stacks a thread keeps up to 64 and the
   process 2,048 more: enough for bursts to stay away from the kernel. */
enum { THREAD_BYTES = 8 << 20, MOST_PER_THREAD = 64, SHARED_BYTES = 256 << 20, MOST_SHARED = 2048 };

static coro_stack_cache shared[CORO_SIZE_CLASSES]; /* under coro_stacks_lock */

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool has_storage(coro_stack_cache *cache, unsigned size_class, size_t bytes, size_t most) {
    size_t capacity = smaller(bytes / coro_class_size(size_class), most);
    if (!cache->bottom && capacity) {
        coro_stack **slots = malloc(capacity * sizeof(coro_stack *));
        *cache = (coro_stack_cache){slots, slots, slots ? slots + capacity : NULL};
    }
    return cache->bottom;
}

static bool is_usable(coro_stack_cache *own, unsigned size_class) {
    return own->bottom || (coro_thread_watch_exit() == 0 &&
                           has_storage(own, size_class, THREAD_BYTES, MOST_PER_THREAD));
}

/* Half, so that a thread that hovers at a full or an empty cache stays away from the lock. */
static size_t half_of(const coro_stack_cache *cache) {
    return (size_t)(cache->limit - cache->bottom + 1) / 2;
}

static void move(coro_stack_cache *to, coro_stack_cache *from, size_t count) {
    count =
        smaller(count, smaller((size_t)(to->limit - to->top), (size_t)(from->top - from->bottom)));
    if (!count)
        return;
    from->top -= count;
    memcpy(to->top, from->top, count * sizeof(coro_stack *));
    to->top += count;
}

/* Passes on the top `count` stacks: to the other threads while there is room, else to the system.
 */
static void shed(coro_stack_cache *own, unsigned size_class, size_t count) {
    coro_stack **kept = own->top - count;
    coro_stacks_lock();
    if (has_storage(&shared[size_class], size_class, SHARED_BYTES, MOST_SHARED))
        move(&shared[size_class], own, count);
    coro_stacks_unlock();
    if (own->top > kept)
        coro_stacks_unmap(kept, (size_t)(own->top - kept));
    own->top = kept;
}

static void unmap_all(coro_stack_cache *cache) {
    if (!coro_cache_is_empty(cache))
        coro_stacks_unmap(cache->bottom, (size_t)(cache->top - cache->bottom));
    cache->top = cache->bottom;
}

/* Each free stack keeps its whole chunk mapped, so a few can hold all the addresses or mappings. */
__attribute__((noinline, cold)) static coro_stack *map_after_emptying_pool(unsigned wanted) {
    for (unsigned size_class = 0; size_class < CORO_SIZE_CLASSES; size_class++) {
        unmap_all(&coro_here()->stacks[size_class]);
        coro_stacks_lock();
        coro_stack_cache taken = shared[size_class];
        shared[size_class] = (coro_stack_cache){0};
        coro_stacks_unlock();
        unmap_all(&taken);
        free(taken.bottom);
    }
    return coro_stack_map(wanted);
}

coro_stack *coro_stack_take_uncached(coro_stack_cache *cache, unsigned size_class) {
    coro_stack *single[1];
    coro_stack_cache for_one = {single, single, single + 1};
    if (!is_usable(cache, size_class))
        cache = &for_one;
    coro_stacks_lock();
    move(cache, &shared[size_class], half_of(cache));
    coro_stacks_unlock();
    coro_stack *stack = coro_cache_is_empty(cache) ? coro_stack_map(size_class) : *--cache->top;
    return stack ? stack : map_after_emptying_pool(size_class);
}

void coro_stack_give_uncached(coro_stack_cache *cache, coro_stack *stack) {
    unsigned size_class = stack->size_class;
    if (!is_usable(cache, size_class)) {
        shed(&(coro_stack_cache){&stack, &stack + 1, &stack + 1}, size_class, 1);
        return;
    }
    if (cache->top == cache->limit)
        shed(cache, size_class, half_of(cache));
    *cache->top++ = stack;
}

void coro_stack_cache_flush(coro_thread *thread) {
    for (unsigned size_class = 0; size_class < CORO_SIZE_CLASSES; size_class++) {
        coro_stack_cache *cache = &thread->stacks[size_class];
        if (!coro_cache_is_empty(cache))
            shed(cache, size_class, (size_t)(cache->top - cache->bottom));
        free(cache->bottom);
        *cache = (coro_stack_cache){0};
    }
}
