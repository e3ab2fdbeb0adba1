/* Names a fault in one of our guards, and passes every other fault on. */
#ifndef CORO_OVERFLOW_H
#define CORO_OVERFLOW_H

/* Installs the handler, once, and a stack for it to run on. Returns 0 or an errno value. */
int coro_overflow_watch_thread(void);
void coro_overflow_unwatch_thread(void);

#endif
