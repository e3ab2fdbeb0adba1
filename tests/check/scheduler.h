/* What a generated case may call. The compiler of the cases can see through none of it. */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "switch.h"

#include <pthread.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MARKS = 8, MUTEXES = 3 };

extern __thread long marks[MARKS]; /* each holds its thread's number */
extern pthread_mutex_t mutexes[MUTEXES];
extern pthread_rwlock_t rwlock;
extern volatile int initialising;

long opaque(long number); /* returns it */
__attribute__((cold)) void rarely(void);
void keep(void *memory);
long thread_number(void);
int fail(void); /* sets errno to the thread's number */
void library_yield(task *t);

/* Each ends the case as wrong unless what it is given is the running thread's. */
void expect_number(long id, long number);
void expect_at(long id, const long *address);
void expect_late(long id, long b, long c, long d, long e, long f, long g, const long *address);
void expect_self(long id, pthread_t self);

/* Of the generated file. */
extern void (*const cases[])(task *);
extern const int case_count;
int has_exception(void);

#ifdef __cplusplus
}
#endif

#endif
