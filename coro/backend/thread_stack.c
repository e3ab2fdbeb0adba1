#include "thread_stack.h"

#include <limits.h>
#include <link.h>

/* glibc takes its own data and every module's thread-locals out of the size that it is given. */
static size_t libc_share = 16 << 10;

static int add_thread_locals(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_TLS)
            libc_share += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
    return 0;
}

static void measure_libc_share(void) {
    dl_iterate_phdr(add_thread_locals, NULL);
}

int coro_start_thread(pthread_t *thread, size_t stack_size, void *(*main)(void *), void *arg) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure_libc_share);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t least = (size_t)PTHREAD_STACK_MIN;
    size_t size = stack_size + libc_share;
    pthread_attr_setstacksize(&attributes, size > least ? size : least);
    pthread_attr_setguardsize(&attributes, CORO_GUARD_SIZE);
    int error = pthread_create(thread, &attributes, main, arg);
    pthread_attr_destroy(&attributes);
    return error;
}

coro_bounds coro_thread_stack(pthread_t thread) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(thread, &attributes) != 0)
        return (coro_bounds){NULL, 0};
    void *low = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (coro_bounds){low, size};
}
