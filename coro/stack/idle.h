/* The free stacks that threads share, kept within a budget of resident memory. Every function is
   called with the process's lock held. */
#ifndef CORO_IDLE_H
#define CORO_IDLE_H

#include "map.h"

/* Takes up to `most`, and returns how many. */
size_t coro_idle_take(unsigned size_class, coro_stack **into, size_t most);
/* They are all of one size. Those that do not fit go back to the system. */
void coro_idle_give(coro_stack *const *stacks, size_t count);
void coro_idle_release_all(void);

#endif
