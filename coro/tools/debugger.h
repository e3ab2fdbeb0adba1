/* What coro-gdb.py knows of the library's memory. It is a table of constants, so it needs no debug
   information, survives `strip`, and costs nothing at run time.

   A backend lists where its switch leaves registers in CORO_SAVED_REGISTERS, beside that switch:
   the program counter, then the stack pointer, then any others, by gdb's names. While a coroutine
   runs, its resumer's are taken to be in the same places, unless CORO_RESUMERS_REGISTERS says
   otherwise. Without such a list, coroutines are listed, but a suspended one has no backtrace. */
#ifndef CORO_DEBUGGER_H
#define CORO_DEBUGGER_H

#include "../backend/contract.h"

typedef struct {
    char name[24];
    int32_t value;
    /* The rest is for a register. */
    int32_t index;
    enum { CORO_IS_CONSTANT, CORO_IS_WORD, CORO_IS_BEHIND, CORO_IS_ADDRESS_BEHIND } kind;
    int32_t is_scrambled; /* as in glibc's jmp_buf on x86-64 */
} coro_fact;

/* clang-format off */
/* The register is in that word of the context. */
#define CORO_WORD(reg, ...) {.name = #reg, .kind = CORO_IS_WORD, .index = __VA_ARGS__}
/* It is in that word of the memory to which a member of the context points. */
#define CORO_BEHIND(reg, member, ...) \
    {#reg, offsetof(coro_context, member), .kind = CORO_IS_BEHIND, .index = __VA_ARGS__}
/* It is the address of that word, as a stack pointer is once the registers have been popped. */
#define CORO_ADDRESS_BEHIND(reg, member, ...) \
    {#reg, offsetof(coro_context, member), .kind = CORO_IS_ADDRESS_BEHIND, .index = __VA_ARGS__}

/* For CORO_BACKEND_FACTS, in a backend that keeps its frames in a way that the script must know. */
#define CORO_FACT(fact, number) {.name = fact, .value = (int32_t)(number)}
#define CORO_OFFSET(fact, type, member) CORO_FACT(fact, offsetof(type, member))
/* clang-format on */

/* Ends with an empty name. */
extern const coro_fact coro_layout[] __attribute__((visibility("hidden")));

#endif
