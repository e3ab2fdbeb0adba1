/* How much of a stack is resident takes a system call to learn, which is too slow for each free.
   But a stack only grows by page faults. So a measurement is trusted for an epoch, which lasts
   until the whole process has faulted in MOST_UNSEEN more. */
#include "idle.h"
#include "../arch/ticks.h"
#include "../core/process.h"
#include "pages.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUDGET_KIB = 14 << 10,
    MOST_UNSEEN = 4 << 20,
    MOST_UNCOUNTED_KIB = 2 << 10, /* and what is left of the budget */
    /* For each size. These bound the addresses and the page tables that idle stacks hold. */
    MOST_STACKS = 2048,
    MOST_ADDRESSES = 256 << 20,
};

#define pool coro_process.pool
typedef struct coro_idle_stacks idle_stacks;

static void measure(coro_stack *stack) {
    size_t size = (size_t)((char *)(stack + 1) - stack->low);
    size_t page_tables = size / coro_page_size() * sizeof(uint64_t);
    size_t kib = (coro_pages_resident(stack->low, size) + page_tables + 1023) / 1024;
    stack->kib = kib < UINT16_MAX ? (uint16_t)kib : UINT16_MAX;
    stack->epoch = pool.epoch;
}

/* After the slots from `first` on have changed. */
static void add_up(idle_stacks *idle, size_t first, size_t old_count) {
    pool.kib -= idle->kib_below[old_count];
    for (size_t i = first; i < idle->count; i++)
        idle->kib_below[i + 1] = idle->kib_below[i] + idle->slots[i]->kib;
    pool.kib += idle->kib_below[idle->count];
}

static void start_epoch(size_t faulted) {
    pool.epoch += pool.epoch == UINT32_MAX ? 2 : 1;
    pool.faulted_at_epoch = faulted;
    for (idle_stacks *idle = pool.of_class; idle < pool.of_class + CORO_SIZE_CLASSES; idle++) {
        if (idle->measured == idle->count)
            continue;
        for (size_t i = idle->measured; i < idle->count; i++)
            measure(idle->slots[i]);
        add_up(idle, idle->measured, idle->count);
        idle->measured = idle->count;
    }
}

static void look_for_growth(void) {
    uint64_t now = coro_ticks();
    uint64_t spare_kib = MOST_UNCOUNTED_KIB + (pool.kib < BUDGET_KIB ? BUDGET_KIB - pool.kib : 0);
    if (now - pool.last_look < spare_kib * CORO_LEAST_TICKS_PER_KIB >> pool.sharing_log2)
        return;
    pool.last_look = now;
    size_t faulted = coro_pages_faulted();
    if (faulted - pool.faulted_at_epoch > MOST_UNSEEN)
        start_epoch(faulted);
}

/* Releases those that hold more than `least_kib`, oldest first, until the pool holds `goal_kib`. */
static void release(idle_stacks *idle, size_t least_kib, size_t goal_kib) {
    size_t leaving = 0, kib = pool.kib;
    for (size_t i = 0; i < idle->count && kib > goal_kib; i++) {
        coro_stack *stack = idle->slots[i];
        if (stack->kib > least_kib) {
            kib -= stack->kib;
            idle->slots[i] = idle->slots[leaving];
            idle->slots[leaving++] = stack;
        }
    }
    if (!leaving)
        return;
    coro_stacks_unmap(idle->slots, leaving);
    idle->count -= leaving;
    memmove(idle->slots, idle->slots + leaving, idle->count * sizeof(coro_stack *));
    idle->measured = 0;
    add_up(idle, 0, idle->count + leaving);
}

/* Other sizes go first, and then the deepest, so that no old burst can crowd out today's. Making
   more room than is needed keeps this from running at each free. */
static void make_room(idle_stacks *in_use) {
    size_t goal_kib = (size_t)BUDGET_KIB / 8 * 7;
    for (idle_stacks *idle = pool.of_class; idle < pool.of_class + CORO_SIZE_CLASSES; idle++)
        if (idle != in_use)
            release(idle, 0, goal_kib);
    for (size_t least_kib = BUDGET_KIB; pool.kib > goal_kib; least_kib /= 2)
        release(in_use, least_kib, goal_kib);
}

static size_t room_in(idle_stacks *idle, unsigned size_class) {
    size_t capacity = (size_t)MOST_ADDRESSES >> CORO_SMALLEST_STACK_LOG2 >> size_class;
    capacity = capacity < MOST_STACKS ? capacity : MOST_STACKS;
    if (!idle->slots && (idle->slots = calloc(capacity + 1, sizeof(void *) + sizeof(uint32_t))))
        idle->kib_below = (uint32_t *)(idle->slots + capacity);
    return idle->slots ? capacity - idle->count : 0;
}

void coro_idle_give(coro_stack *const *stacks, size_t count) {
    if (!count)
        return;
    idle_stacks *idle = &pool.of_class[stacks[0]->size_class];
    size_t room = room_in(idle, stacks[0]->size_class), kept = count < room ? count : room;
    if (kept < count)
        coro_stacks_unmap(stacks + kept, count - kept);
    if (!kept)
        return;
    if (!pool.epoch)
        start_epoch(coro_pages_faulted());
    coro_stack **slots = idle->slots + idle->count;
    uint32_t *kib_below = idle->kib_below + idle->count, kib = *kib_below, epoch = pool.epoch;
    for (size_t i = 0; i < kept; i++) {
        coro_stack *stack = slots[i] = stacks[i];
        if (CORO_UNLIKELY(stack->epoch != epoch))
            measure(stack);
        kib_below[i + 1] = kib += stack->kib;
    }
    pool.kib += kib - *kib_below;
    idle->count += kept;
    look_for_growth();
    if (pool.kib > BUDGET_KIB)
        make_room(idle);
}

size_t coro_idle_take(unsigned size_class, coro_stack **into, size_t most) {
    idle_stacks *idle = &pool.of_class[size_class];
    size_t count = idle->count < most ? idle->count : most;
    if (!count)
        return 0;
    idle->count -= count;
    idle->measured = idle->measured < idle->count ? idle->measured : idle->count;
    memcpy(into, idle->slots + idle->count, count * sizeof(coro_stack *));
    add_up(idle, idle->count, idle->count + count);
    return count;
}

void coro_idle_release_all(void) {
    for (idle_stacks *idle = pool.of_class; idle < pool.of_class + CORO_SIZE_CLASSES; idle++)
        release(idle, 0, 0);
}

#undef pool
