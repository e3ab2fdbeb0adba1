/* These rules are about the stacks that come from our pool. */
#ifndef OURS_H
#define OURS_H

#include "../../harness/conformance/common.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

HELPER void needs_a_stack_each(void) {
#ifndef CORO_BACKEND_POOLED_STACK
    not_applicable("this backend does not take a stack from our pool for each coroutine");
#endif
}

HELPER void needs_our_stacks(void) {
#ifndef CORO_BACKEND_BORROWS_STACKS
    needs_a_stack_each();
#endif
}

HELPER void needs_named_overflows(void) {
#ifndef CORO_BACKEND_FINDS_OVERFLOWS
    needs_our_stacks();
#endif
}

HELPER void needs_real_kernel(void) {
    const char *emulator = getenv("EMULATOR");
    if (emulator && *emulator)
        not_applicable("an emulator's memory and mappings are counted with the program's");
}

HELPER void on_a_small_stack(void *(*run)(void *), void *arg) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    EXPECT_EQUAL(pthread_create(&thread, &attributes, run, arg), 0);
    pthread_join(thread, NULL);
}

/* A system call that is given a bad address fails without a signal. */
HELPER bool is_unreadable(const char *address) {
    return faccessat(AT_FDCWD, address, F_OK, 0) != 0 && errno == EFAULT;
}

HELPER bool is_guarded(const coro *c) {
    const char *low = coro_stack_bounds(c).low;
    return !is_unreadable(low) && is_unreadable(low - 1) && is_unreadable(low - CORO_GUARD_SIZE);
}

/* The number after `label`, at the start of a line of the file. */
HELPER long number_in(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    EXPECT(file);
    char line[256];
    long number = -1;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            number = strtol(line + strlen(label), NULL, 10);
    fclose(file);
    EXPECT(number >= 0);
    return number;
}

HELPER long kib(const char *label) {
    return number_in("/proc/self/status", label);
}

/* The count in `status` may lag by some pages for each CPU; this one is exact. */
HELPER long resident_kib(void) {
    return number_in("/proc/self/smaps_rollup", "Anonymous:") + kib("VmPTE:");
}

#endif
