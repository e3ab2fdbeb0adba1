/* Threads that work together on a job, each pinned to a CPU of its own. */
#ifndef CREW_H
#define CREW_H

#include <stddef.h>

typedef struct crew crew;

/* Runs `member` on that many threads, and waits for them. The caller is number 0. */
void run_crew(size_t threads, void (*member)(crew *all, size_t number, void *arg), void *arg);

/* Every member calls this, and none returns until all have. In between, number 0 does `then`,
   which may be NULL. */
void crew_meet(crew *all, size_t number, void (*then)(void));

/* The threads that a crew has started and not yet ended. They are no strategy's own. */
size_t crew_helpers(void);

#endif
