/* How to write a safety probe. docs/safety.md has an example.

   A probe runs in a process of its own and ends by giving a verdict, from any thread or coroutine.
   A crash or a hang is `fail`. Returning without a verdict is `error`. */
#ifndef PROBE_H
#define PROBE_H

#include "../protocol/register.h"
#include "coro.h"

/* For `checks`, instead of a capability. */
enum {
    PROBE_EVERY_BACKEND = 1 << 29,   /* no backend may fail it */
    PROBE_LANGUAGE_HAZARD = 1 << 30, /* no backend promises it, so never the exit status */
};

/* A file with a probe that repeats must link without the other probes' files. */
typedef enum {
    PROBE_ONCE,
    PROBE_EACH_BUILD,     /* also at -O0, at -O2, with LTO and from a shared object */
    PROBE_EACH_ALLOCATOR, /* under each malloc */
} probe_repeat;

/* The kind of program that a failure matters to. The report sums up by these. */
typedef enum {
    PROBE_UNSTATED, /* counts as moving if it needs or checks `migrates`, or else as staying */
    PROBE_STAYING,  /* coroutines stay on the thread that made them */
    PROBE_MOVING,   /* they move between threads */
    PROBE_IN_CXX,   /* the code is C++ */
    PROBE_HOSTING,  /* it forks, is profiled, or embeds a runtime */
} probe_situation;

/* A symptom that probes in several files have. */
#define PROBE_MISSES_ITS_THREAD "pthread_kill or setaffinity misses its thread"

typedef struct probe {
    const char *name, *group;
    const char *property; /* what should hold, in a sentence */
    const char *advice;   /* what to do where it does not */
    unsigned needs;       /* capabilities without which it is n/a */
    unsigned checks;      /* one capability. If a backend claims it and fails, so does the run */
    probe_repeat repeat;
    unsigned seconds;          /* until it counts as hung; 0 for the default */
    bool needs_inlined_malloc; /* to fail at all: a run without one says that it went untested */

    /* For a probe that answers a question of the report's table on the 2003 crash. */
    const char *question, *if_none_fail, *if_some_fail;
    unsigned question_order;

    /* For the summary. Probes with the same words share a line of it. */
    probe_situation situation;
    const char *symptom;       /* what goes wrong where it fails, in a few words */
    const char *trait;         /* what the verdict `private` says of a backend */
    const char *owed_to_layer; /* the part of coro.h's layer that earns this backend its pass */
    bool stop_is_a_limit;      /* it does nothing wrong, so `refused` is listed like a failure */

    const char *source;
    void (*run)(void);
    struct probe *next;
} probe;

/* PROBE("name", .group = ..., .property = ..., .advice = ..., .checks = ...) { body } */
#define PROBE(title, ...) PROBE_NUMBERED(__COUNTER__, title, __VA_ARGS__)
#define PROBE_NUMBERED(n, title, ...) PROBE_DEFINE(n, title, __VA_ARGS__)
#define PROBE_DEFINE(n, title, ...)                                                                \
    static void probe_run_##n(void);                                                               \
    REGISTER(probe, probe_register, .name = title, .source = __BASE_FILE__, .run = probe_run_##n,  \
             __VA_ARGS__);                                                                         \
    static void probe_run_##n(void)

#ifdef __cplusplus
extern "C" {
#endif

void probe_register(probe *declared);

/* Verdicts. Each says what was seen, as printf does, and ends the process. */
#define probe_pass(...) probe_verdict("pass", __VA_ARGS__)
#define probe_fail(...) probe_verdict("fail", __VA_ARGS__)
#define probe_shared(...) probe_verdict("shared", __VA_ARGS__)
#define probe_private(...) probe_verdict("private", __VA_ARGS__)
#define probe_skip(...) probe_verdict("skipped", __VA_ARGS__) /* this machine lacks something */
#define probe_error(...) probe_verdict("error", __VA_ARGS__)  /* the probe itself broke */
__attribute__((noreturn, format(printf, 2, 3))) void probe_verdict(const char *verdict,
                                                                   const char *seen, ...);

/* An `error` that quotes the condition, unless it holds. */
#define PROBE_SET_UP(condition)                                                                    \
    ((condition) ? (void)0 : probe_error("could not set up: %s", #condition))

/* From here on, ending with a message on stderr that contains `word` is `refused`. */
void probe_expect_refusal(const char *word);
/* The same, and a memory fault without a message is `pass`. */
void probe_expect_fault(const char *word);
/* From here on, all threads staying asleep is `fail` at once, and not only at the time limit. */
void probe_watch_for_deadlock(void);

/* coro_new, without and with `migrates`, where failing is an `error`. */
coro *probe_new(coro_body *body, void *arg);
coro *probe_new_migrant(coro_body *body, void *arg);

enum { PROBE_THREADS = 4 };
/* Runs on helper thread 0 to PROBE_THREADS - 1 and waits. The helpers never exit, so no two of them
   share an address or an id. */
void probe_call_on(int thread, void (*function)(void *arg), void *arg);
coro_step probe_resume_on(int thread, coro *c);
/* Runs on all the helpers at once and waits. */
void probe_in_parallel(void (*function)(int thread));

/* The calling thread's stack, as the C library reports it. */
coro_bounds probe_thread_stack(void);
/* Calls a function, which must not yield, with the stack pointer moved to `stack`. */
void probe_call_on_stack(coro_bounds stack, void (*function)(void *arg), void *arg);

/* malloc and free, which no optimiser can inline or remove. Running out is an `error`. */
void *probe_malloc(size_t size);
void probe_free(void *block);

#ifdef __cplusplus
}
#endif

/* The same pointer, of which the compiler now knows nothing. */
static inline void *probe_opaque(volatile void *pointer) {
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return (void *)pointer;
}

static inline bool probe_within(coro_bounds bounds, uintptr_t address) {
    return address - (uintptr_t)bounds.low < bounds.size;
}

#endif
