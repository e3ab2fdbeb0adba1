/* coro_redirected: where a yield in plain C wakes when its coroutine is freed. The value that it is
   sent is its own landing. From that it fakes a call to coro_abandon_at_landing. Unwinders look up
   the byte before a return address, so the address is just past the landing. */
#ifndef CORO_REDIRECT_H
#define CORO_REDIRECT_H

#include "../coro.h"

/* What the backend's switch leaves for the side that wakes to do. */
#ifndef CORO_ON_LANDING
#define CORO_ON_LANDING
#endif

#if defined __x86_64__
#define CORO_FAKE_CALL CORO_ON_LANDING "inc %%rsi\n push %%rsi\n jmp coro_abandon_at_landing\n"
#define CORO_ON_ANY_STACK __attribute__((force_align_arg_pointer))
#elif defined __i386__
#define CORO_FAKE_CALL "inc %%eax\n push %%eax\n jmp coro_abandon_at_landing\n"
#define CORO_ON_ANY_STACK __attribute__((force_align_arg_pointer))
#else
#define CORO_FAKE_CALL "hint 36\n add x30, x1, 4\n b coro_abandon_at_landing\n"
#define CORO_ON_ANY_STACK
#endif

#endif
