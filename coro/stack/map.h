/* Guarded stacks from the kernel, mapped a chunk at a time. */
#ifndef CORO_STACK_MAP_H
#define CORO_STACK_MAP_H

#include "../backend/contract.h"

enum { CORO_CACHE_LINE = 64, CORO_SMALLEST_STACK_LOG2 = 14 };

/* Sits at the top of the stack that it describes:
       low addresses [ guard | stack, growing down | coro_stack | stagger ] high addresses */
typedef struct coro_stack {
    char *low;
    struct coro_chunk *chunk;
    unsigned size_class;
    unsigned valgrind_id;
} coro_stack;

/* Aligned for any frame. */
static inline char *coro_stack_top(const coro_stack *stack) {
    return (char *)((uintptr_t)stack & -(uintptr_t)CORO_CACHE_LINE);
}

static inline size_t coro_class_size(unsigned size_class) {
    return (size_t)1 << (size_class + CORO_SMALLEST_STACK_LOG2);
}

/* NULL when memory or mappings have run out. Never a stack without a guard. */
coro_stack *coro_stack_map(unsigned size_class);

/* Gives the memory back to the system. */
void coro_stacks_unmap(coro_stack *const *stacks, size_t count);

/* Safe in a signal handler. */
bool coro_stack_guard_contains(uintptr_t address);

/* One lock covers the chunks and the shared pool. It is held across fork. */
void coro_stacks_lock(void);
void coro_stacks_unlock(void);

#endif
