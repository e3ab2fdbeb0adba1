#include "leak_checkers.h"
#include "../backend/storage.h"
#include "valgrind.h"

/* Weak, since LeakSanitizer can be linked with code that was not built for it. */
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t size);

bool coro_checks_leaks(void) {
    static enum { UNKNOWN, NO, YES } answer;
    if (!answer)
        answer = __lsan_register_root_region || coro_under_valgrind() ? YES : NO;
    return answer == YES;
}

static char *block_of(coro_stack *stack) {
    return (char *)stack - CORO_BLOCK_SIZE;
}

static size_t size_of(const coro_stack *stack) {
    return (size_t)((const char *)(stack + 1) - stack->low);
}

/* A guard in the heap costs two mappings. When those run short, the stack is a root, which can hide
   a lost handle but never reports a false leak. */
coro_stack *coro_checked_stack_new(unsigned size_class) {
    coro_stack *stack = coro_stack_map_on_heap(size_class);
    if (stack) {
        /* Valgrind wants a pointer to a block's start: the handle, and the record's `low`. */
        coro_stack record = *stack;
        coro_valgrind_allocated(record.low, (size_t)(block_of(stack) - record.low));
        coro_valgrind_allocated(block_of(stack), CORO_BLOCK_SIZE + sizeof record);
        *stack = record;
    } else if ((stack = coro_stack_map(size_class)) && __lsan_register_root_region) {
        __lsan_register_root_region(stack->low, size_of(stack));
    }
    return stack;
}

void coro_checked_stack_free(coro_stack *stack) {
    coro_stack record = *stack, *copy = &record;
    if (coro_stack_is_on_heap(stack)) {
        coro_valgrind_freed(record.low);
        coro_valgrind_freed(block_of(stack));
    } else if (__lsan_unregister_root_region) {
        __lsan_unregister_root_region(stack->low, size_of(stack));
    }
    coro_stacks_unmap(&copy, 1);
}
