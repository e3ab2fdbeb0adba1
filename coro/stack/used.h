/* For coro_stack_used, where each coroutine is a thread. That thread calls these around the body.
 */
#ifndef CORO_USED_H
#define CORO_USED_H

#include "../backend/contract.h"

void coro_measure_thread_from_here(coro *self);
void coro_measure_thread_at_end(coro *self);

#endif
