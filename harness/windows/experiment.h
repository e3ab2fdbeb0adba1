/* The 2003 experiment, for 64-bit Windows. It shares no code with the library. */
#ifndef EXPERIMENT_H
#define EXPERIMENT_H

#define _WIN32_WINNT 0x0602 /* Windows 8, for GetCurrentThreadStackLimits */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdbool.h>

typedef struct task task;
typedef void task_function(task *self);

/* One way of running a body on another stack. */
typedef struct {
    const char *name, *about;
    task_function *make, *resume, *yield;
} strategy;

typedef struct {
    const char *name, *property;
    void (*run)(void);
    bool differs_on_wine;
} test_case;

/* Each ends with a NULL name. The first strategy is the control. */
extern const strategy strategies[];
extern const test_case cases[];

/* The one that this process is trying. */
extern const strategy *chosen;

/* Resumes the body until it returns. After each resume it calls `between`, if there is one. */
void run_task(task_function *body, task_function *between);
void yield(task *self);
/* The start of its stack if that came from malloc, or NULL. */
const char *heap_stack_of(const task *self);

/* Gives the parent a verdict and a detail, and ends the process. It uses no heap. */
__attribute__((noreturn)) void conclude(const char *verdict, const char *detail);

/* In throw.cc. */
bool catches_what_it_throws(task *self, task_function *pause);

/* In switch.S. */
void swap_stacks(void **other);
void call_with_frame_handler(void (*function)(void));
void probe_large_frame(FARPROC chkstk, size_t size);

/* Called from switch.S. */
EXCEPTION_DISPOSITION frame_handler(const EXCEPTION_RECORD *exception);

#endif
