/* The few things about the running CPU that C cannot say. */
#ifndef CORO_CPU_H
#define CORO_CPU_H

#include <stddef.h>
#include <stdint.h>

/* CORO_CFI emits unwind directives only where the compiler emits its own. */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define CORO_CFI(directives) directives
#else
#define CORO_CFI(directives) ""
#endif

/* CORO_CFA_IS_SP is DW_CFA_def_cfa sp, 0 in raw bytes, which leave the assembler's own count of
   the frame size alone. */
#if defined __x86_64__
#define CORO_READ_SP "mov %%rsp, %0"
#define CORO_NO_CALLER ".cfi_undefined rip\n"
#define CORO_CFA_IS_SP ".cfi_escape 0x0c, 7, 0\n"
#elif defined __i386__
#define CORO_READ_SP "mov %%esp, %0"
#define CORO_NO_CALLER ".cfi_undefined eip\n"
#define CORO_CFA_IS_SP ".cfi_escape 0x0c, 4, 0\n"
#elif defined __aarch64__
#define CORO_READ_SP "mov %0, sp"
#define CORO_NO_CALLER ".cfi_undefined x30\n"
#define CORO_CFA_IS_SP ".cfi_escape 0x0c, 31, 0\n"
#else
#error "corobench runs on x86-64, 32-bit x86 and arm64"
#endif

/* Tells unwinders that the calling function is the first on its stack. */
#define CORO_OUTERMOST_FRAME() __asm__ volatile(CORO_CFI(CORO_NO_CALLER) : : : "memory")

/* Brackets the instructions in which the stack is not the one that the unwind tables describe, so
   that a profiler's backtrace stops there instead of crashing. */
#define CORO_UNWIND_STOP CORO_CFI(".cfi_remember_state\n" CORO_CFA_IS_SP CORO_NO_CALLER)
#define CORO_UNWIND_RESUME CORO_CFI(".cfi_restore_state\n")

static inline uintptr_t coro_stack_pointer(void) {
    uintptr_t sp;
    __asm__ volatile(CORO_READ_SP : "=r"(sp));
    return sp;
}

/* The same, for a caller that only asks which stack it is on. clang takes a volatile statement to
   change all memory, so there it reads `anchor` instead, and cannot be moved across a switch. gcc
   would spend a register on that address. */
static inline uintptr_t coro_stack_pointer_beside(const size_t *anchor) {
#ifdef __clang__
    uintptr_t sp;
    __asm__(CORO_READ_SP : "=r"(sp) : "m"(*anchor));
    return sp;
#else
    (void)anchor;
    return coro_stack_pointer();
#endif
}

/* For coro_context_about_to_leave. gcc keeps a word in a register round a loop only if it loads it
   on every path, and so also where the check of `self` fails. */
#ifdef __clang__
#define CORO_LOAD_EARLY(word) ((void)0)
#else
#define CORO_LOAD_EARLY(word) __asm__ volatile("" : : "r"(word))
#endif

/* Between two stores, keeps gcc from packing them into a vector, which is slower to make and to
   read back. */
#ifdef __clang__
#define CORO_STORE_APART() ((void)0)
#else
#define CORO_STORE_APART() __asm__ volatile("" ::)
#endif

#endif
