/* A leak checker follows pointers through heap blocks, and takes other memory either for a root or
   for nothing. So under one, a coroutine with its stack is a heap block: what it holds is reachable
   exactly while its handle is. */
#ifndef CORO_LEAK_CHECKERS_H
#define CORO_LEAK_CHECKERS_H

#include "../stack/map.h"

/* All with the process's lock held. */
bool coro_checks_leaks(void);
coro_stack *coro_checked_stack_new(unsigned size_class);
void coro_checked_stack_free(coro_stack *stack);

#endif
