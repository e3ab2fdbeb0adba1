/* Guarded stacks from the kernel, mapped a chunk at a time. */
#ifndef CORO_STACK_MAP_H
#define CORO_STACK_MAP_H

#include "../backend/contract.h"

enum {
    CORO_CACHE_LINE = 64,
    CORO_SMALLEST_STACK_LOG2 = 14,
    CORO_SIZE_CLASSES = 17, /* powers of two from 16 KiB to 1 GiB */
};

/* What a stack is for. */
enum {
    CORO_STACK_BORROWED, /* by a signal handler or a backend: it has no control block */
    CORO_STACK_POOLED,
    CORO_STACK_MEASURED, /* pooled, and cleaned for each coroutine */
};

/* Sits at the top of the stack that it describes:
       low addresses [ guard | stack, growing down | coro_stack | stagger ] high addresses */
typedef struct coro_stack {
    char *low;
    struct coro_chunk *chunk;
    uint8_t size_class;
    uint8_t use;
    uint16_t kib;   /* resident, when the pool measured it */
    uint32_t epoch; /* in which it was measured; 0 if never */
} coro_stack;

typedef struct {
    struct coro_chunk *with_vacancy[CORO_SIZE_CLASSES];
    struct coro_chunk *unused_records;
    struct coro_chunk *every_record; /* only grows, so that a signal handler can walk it */
    size_t slots[CORO_SIZE_CLASSES];
    size_t slots_with_mapped_guards;
    unsigned stacks_made;
    bool have_been_locked;
    enum { CORO_REGIONS_UNTRIED, CORO_REGIONS_WORK, CORO_REGIONS_ARE_IGNORED } regions;
} coro_stack_chunks;

/* Aligned for any frame. */
static inline char *coro_stack_top(const coro_stack *stack) {
    return (char *)((uintptr_t)stack & -(uintptr_t)CORO_CACHE_LINE);
}

static inline size_t coro_class_size(unsigned size_class) {
    return (size_t)1 << (size_class + CORO_SMALLEST_STACK_LOG2);
}

CORO_INLINE unsigned coro_size_class(size_t size) {
    if (size <= coro_class_size(0))
        return 0;
    return 32U - (unsigned)__builtin_clz((unsigned)size - 1) - CORO_SMALLEST_STACK_LOG2;
}

/* These are called with the process's lock held. They leave errno alone. */

/* NULL when memory or mappings have run out. Never a stack without a guard. */
coro_stack *coro_stack_map(unsigned size_class);
/* The same from malloc, where a leak checker can follow it. NULL if there are too many such. */
coro_stack *coro_stack_map_on_heap(unsigned size_class);
bool coro_stack_is_on_heap(const coro_stack *stack);
/* In a program that has called mlockall, locks the top `size` bytes. Nothing else of it is. */
bool coro_stack_lock(const coro_stack *stack, size_t size);
/* Gives the memory back to the system. */
void coro_stacks_unmap(coro_stack *const *stacks, size_t count);

/* These are safe in a signal handler. */

/* The stack whose guard holds the address, or NULL. */
const coro_stack *coro_stack_guarded_at(uintptr_t address);
bool coro_is_unreadable(uintptr_t address);

#endif
