/* State that every copy of the library in a process shares. Plugins each link a copy, and the
   loader gives them all the first definition of a "unique" symbol, even those loaded with
   RTLD_LOCAL. The name holds CORO_LIBRARY, the backend and the version, so that only copies with
   one layout meet.
 */
#ifndef CORO_SHARED_H
#define CORO_SHARED_H

#define CORO_QUOTE(text) #text
#define CORO_QUOTE_VALUE(macro) CORO_QUOTE(macro)
#define CORO_SHARED_SYMBOL(name) "coro_shared_" #name "_" CORO_QUOTE_VALUE(CORO_LIBRARY)

/* Defines the symbol, filled with zeros. C has no way to ask for that binding. The local name is
   for coro-gdb.py: gdb's search for variables misses one that debug information only declares. */
#define CORO_DEFINE_SHARED(name, type)                                                             \
    CORO_DEFINE_IN(".bss, \"aw\"", "local_" CORO_SHARED_SYMBOL(name) ":", name, type)
#define CORO_DEFINE_SHARED_TLS(name, type) CORO_DEFINE_IN(".tbss, \"awT\"", "", name, type)
/* clang-format off */
#define CORO_DEFINE_IN(section, label, name, type) \
    __attribute__((used)) static void coro_define_##name(void) { \
        __asm__(".pushsection " section ", %%nobits\n" \
                ".globl " CORO_SHARED_SYMBOL(name) "\n" \
                ".type " CORO_SHARED_SYMBOL(name) ", %%gnu_unique_object\n" \
                ".size " CORO_SHARED_SYMBOL(name) ", %c0\n" \
                ".balign 16\n" label "\n" \
                CORO_SHARED_SYMBOL(name) ": .zero %c0\n" \
                ".popsection" : : "i"(sizeof(type))); \
    }
/* clang-format on */

#endif
