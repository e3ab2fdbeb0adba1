/* Tells `corobench check` what a yield risks with this backend. The note names no address, so it
   keeps no code from being dropped, and no linker or strip has cause to touch it. */
#ifndef CORO_TOOLS_NOTE_H
#define CORO_TOOLS_NOTE_H

#if CORO_HAS(CORO_STACK)
#define CORO_NOTE_STACK "stack "
#else
#define CORO_NOTE_STACK ""
#endif

#if CORO_HAS(CORO_SAME_THREAD)
#define CORO_NOTE_SAME_THREAD "same-thread "
#else
#define CORO_NOTE_SAME_THREAD ""
#endif

#if CORO_HAS(CORO_MIGRATES)
#define CORO_NOTE_MIGRATES "migrates "
#else
#define CORO_NOTE_MIGRATES ""
#endif

#ifdef __x86_64__
__asm__(".pushsection .note.corobench, \"a\", @note\n"
        ".balign 4\n"
        ".long 10, 3f - 2f, 1\n" /* the sizes of the owner and of the text, and the type */
        ".asciz \"corobench\"\n"
        ".balign 4\n"
        "2: .asciz \"" CORO_NOTE_STACK CORO_NOTE_SAME_THREAD CORO_NOTE_MIGRATES "\"\n"
        "3: .balign 4\n"
        ".popsection");
#endif

#endif
