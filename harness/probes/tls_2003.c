/* A model of the 2003 crash. LinuxThreads gave each thread an aligned 2 MiB block for its stack,
   and looked for the thread's descriptor at the top of the block that held the stack pointer. */
#include "probe.h"

#include <sys/mman.h>

enum { BLOCK = 2 << 20, DESCRIPTOR = 64 << 10 };

static uintptr_t descriptor;
static pthread_t modelled_thread;

static uintptr_t descriptor_by_the_model(void) {
    return (coro_stack_pointer() | (BLOCK - 1)) + 1 - DESCRIPTOR;
}

static void look_up(void *found) {
    *(uintptr_t *)found = descriptor_by_the_model();
}

/* That library would have given any other thread a block and a descriptor too. */
static bool on_another_threads_own_stack(void) {
    return !pthread_equal(coro_thread_self(), modelled_thread) &&
           probe_within(probe_thread_stack(), coro_stack_pointer());
}

static void *find_thread(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    if (descriptor_by_the_model() == descriptor)
        probe_pass("the model found the thread, whose stack the coroutine runs on");
    if (on_another_threads_own_stack())
        probe_pass("the coroutine is a thread, on the stack that it was given");
    probe_fail("the model took other memory for the thread's descriptor, though it found the real "
               "one from a stack carved out of the thread's own");
    CORO_END(arg);
}

static void *run_model(void *unused) {
    modelled_thread = pthread_self();
    char carved[64 << 10];
    uintptr_t from_carved_stack = 0;
    probe_call_on_stack((coro_bounds){carved, sizeof carved}, look_up, &from_carved_stack);
    PROBE_SET_UP(from_carved_stack == descriptor);
    coro_resume(probe_new(find_thread, NULL), NULL);
    return unused;
}

PROBE("tls-2003", .group = "thread-locals", .needs = CORO_THREADS, .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_HOSTING, .symptom = "finding the thread by the stack pointer fails",
      .property = "A runtime that finds its thread from the stack pointer, as a model of "
                  "LinuxThreads does here, still finds it.",
      .advice = "Today's glibc and musl use a register instead. Call a runtime that does go by "
                "the stack pointer from the resumer, not from the coroutine.",
      .question = "its mechanism, in a model", .question_order = 3,
      .if_none_fail = "A model of the 2003 C library, which found a thread from its stack pointer, "
                      "was not misled.",
      .if_some_fail = "The mechanism is reproduced by a model of the 2003 C library, which found a "
                      "thread from its stack pointer. The model loses its thread") {
    char *room =
        mmap(NULL, (size_t)2 * BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    PROBE_SET_UP(room != MAP_FAILED);
    char *block = room + (-(uintptr_t)room & (BLOCK - 1));
    descriptor = (uintptr_t)block + BLOCK - DESCRIPTOR;

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    PROBE_SET_UP(pthread_attr_setstack(&attributes, block, BLOCK - DESCRIPTOR) == 0);
    PROBE_SET_UP(pthread_create(&thread, &attributes, run_model, NULL) == 0);
    pthread_join(thread, NULL);
}
