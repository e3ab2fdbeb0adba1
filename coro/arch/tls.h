/* The running thread's coro_thread, read in ways that stay right when a coroutine moves between
   threads: compilers assume that a function never changes thread, and keep a thread-local's address
   across a yield. Included by core/thread.h. */
#define CORO_THREAD_SYMBOL CORO_SHARED_SYMBOL(thread)

CORO_INLINE coro_thread *coro_here(void) {
    coro_thread *here;
#if defined __x86_64__
    __asm__ volatile("mov %%fs:0, %0\n add " CORO_THREAD_SYMBOL "@gottpoff(%%rip), %0"
                     : "=r"(here)::"cc");
#elif defined __aarch64__
    uintptr_t offset;
    __asm__ volatile("mrs %0, tpidr_el0\n"
                     "adrp %1, :gottprel:" CORO_THREAD_SYMBOL "\n"
                     "ldr %1, [%1, :gottprel_lo12:" CORO_THREAD_SYMBOL "]\n"
                     "add %0, %0, %1"
                     : "=r"(here), "=r"(offset));
#else
    __asm__ volatile(CORO_UNWIND_STOP "call 0f\n 0: pop %0\n" CORO_UNWIND_RESUME
                                      "1: add $_GLOBAL_OFFSET_TABLE_ + (1b - 0b), %0\n"
                                      "mov " CORO_THREAD_SYMBOL "@gotntpoff(%0), %0\n"
                                      "add %%gs:0, %0"
                     : "=r"(here)::"cc");
#endif
    return here;
}

/* Sets `word` to coro_here()->field, in one load where the CPU can. */
#if defined __x86_64__
#define CORO_READ_THREAD(word, field)                                                              \
    __asm__ volatile("mov " CORO_THREAD_SYMBOL "@gottpoff(%%rip), %0\n mov %%fs:%c1(%0), %0"       \
                     : "=r"(word)                                                                  \
                     : "i"(offsetof(coro_thread, field))                                           \
                     : "memory")
#elif defined __i386__ && (defined __PIE__ || !defined __PIC__) && !defined CORO_SHARED_LIBRARY
#define CORO_READ_THREAD(word, field)                                                              \
    __asm__ volatile("mov %%gs:" CORO_THREAD_SYMBOL "@ntpoff + %c1, %0"                            \
                     : "=r"(word)                                                                  \
                     : "i"(offsetof(coro_thread, field))                                           \
                     : "memory")
#else
#define CORO_READ_THREAD(word, field) ((word) = coro_here()->field)
#endif
