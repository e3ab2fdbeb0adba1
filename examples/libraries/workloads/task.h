/* For a library that passes no values. The includer defines `switch_state`, which is what it keeps
   for a coroutine, and after this file the three functions that are declared here. */
#include "stack.h"

typedef struct task {
    switch_state state;
    uintptr_t value;
    void (*body)(struct task *, void *), *arg;
} task, *yielder;

static void prepare(task *t, void (*entry)(void *));
static inline void switch_in(task *t);
static inline void switch_out(task *t);

static void run_body(void *arg) {
    task *t = (task *)arg;
    t->body(t, t->arg);
}

static void *start(void (*body)(task *, void *), void *arg) {
    task *t = (task *)or_give_up(calloc(1, sizeof *t));
    t->body = body;
    t->arg = arg;
    prepare(t, run_body);
    switch_in(t);
    return t;
}

CORO_INLINE uintptr_t resume(void **word) {
    task *t = (task *)*word;
    switch_in(t);
    return t->value;
}

CORO_INLINE void yield(task *t, uintptr_t value) {
    t->value = value;
    switch_out(t);
}
