/* Names a stack overflow. Every fault then goes where it would have gone without us. */
#ifndef CORO_OVERFLOW_H
#define CORO_OVERFLOW_H

#include "map.h"

#include <signal.h>

typedef struct {
    bool installed;
    struct sigaction earlier;
} coro_overflow_watch;

/* Installs the handler, once. Gives the thread a stack to run it on, unless it has one. Returns 0
   or an errno value. */
int coro_overflow_watch_thread(coro_stack **signal_stack);
void coro_overflow_unwatch_thread(coro_stack *signal_stack);

/* Prints the line. `body` is NULL where the backend keeps none. Safe in a signal handler. */
void coro_report_overflow(coro_body *body, size_t stack_size);

#endif
