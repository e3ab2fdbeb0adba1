#ifndef IDENTITY_H
#define IDENTITY_H

#include "../../stacks/ours.h"

#include <sys/wait.h>

static action *action_to_send;

HELPER void *send_action(void *c) {
    return coro_resume(c, (void *)action_to_send).value;
}

HELPER void *perform_elsewhere(coro *c, action *what) {
    action_to_send = what;
    return on_another_thread(send_action, c);
}

HELPER void *own_thread(coro *self) {
    (void)self;
    return (void *)pthread_self();
}

HELPER int status_of_child(void (*run)(void)) {
    int status;
    pid_t child = fork();
    if (!child) {
        signal(SIGABRT, SIG_DFL); /* the runner catches it */
        run();
        _exit(99);
    }
    EXPECT_EQUAL(waitpid(child, &status, 0), child);
    return status;
}

/* Whether each ran to its end or was freed half-way, the next sees nothing of it. */
static inline void expect_fresh(action *changes, intptr_t first_sight) {
    for (int i = 0; i < 4; i++) {
        coro *c = performer(NULL);
        EXPECT_YIELD(c, changes, first_sight);
        if (i % 2)
            EXPECT_RETURN(c, STOP, STOPPED);
        coro_free(c);
    }
}

#endif
