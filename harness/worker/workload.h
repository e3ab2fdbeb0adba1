/* What a workload is written against.

   A WORKLOAD names the cases, builds their input and knows the answer. A CONTENDER does the job
   with coroutines, on whichever backend it is compiled for. A BASELINE does it without. They may
   share one file; the built-in ones use NAME.job.c, NAME.c and NAME.baselines.c. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "../protocol/register.h"
#include "contract.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CASE_DEFAULT = 1,  /* timed without FULL=1. If no case of a workload has this, all of them do */
    CASE_HEADLINE = 2, /* a column of the first table */
    CASE_SWEEP = 4,    /* a point of the ratio against work per item */
    CASE_MARK = 8,     /* a real job, marked beside that sweep */
    CASE_WARMS_UP = 16, /* its run does so itself, since setting up twice would be slow */
    CASE_LARGE = 32,    /* a sample may take minutes */
};

typedef struct {
    const char *name;
    size_t size; /* the workload's own parameters */
    int kind;
    unsigned flags;        /* CASE_DEFAULT and the rest */
    unsigned needs;        /* capabilities */
    const char *otherwise; /* what to say of a backend that lacks them */
    const char *unit;      /* if not the workload's */
    const char *series;    /* names the cases that differ only in size */
    const char *expresses; /* what a strategy that can run it is able to say */
    const char *serves;    /* a need for which the report names the fastest strategies */
    /* What its workload's headline case leaves out and this one has, in a sentence. The report
       shows the two side by side. */
    const char *like_for_like;
    /* With `most`, this is a pattern: its name ends in N, and the user may put any number from
       `least` to `most` there. That is then the `size`. From `large_from` on, it is CASE_LARGE. */
    size_t least, most, large_from;
} workload_case;

typedef struct {
    const workload_case *params;
    size_t count;     /* the units to do */
    const char *file; /* that the user gave to a workload that `reads_file`, or NULL */
    bool inspecting;  /* once a run, before anything is timed: the time to check all the input */

    /* Set by `prepare`, if they apply. */
    void *input;
    size_t pass;       /* units in one pass over the input. Baselines are given whole passes, */
    bool indivisible;  /* and with this so are backends, however slow */
    size_t memory_for; /* how many of `memory_unit` share the memory that a run takes */
    const char *note;  /* about the input, for the tables */
} job;

typedef struct workload {
    const char *name, *about, *unit;
    const char *memory_unit; /* set to have memory measured */
    int order;               /* in the report; 0 comes last */
    bool reads_file;         /* the user may name its input, with --input */
    bool on_request;         /* for a command of its own: only `describe NAME` lists it */
    const workload_case *cases;
    size_t case_count;
    bool (*offers)(const workload_case *params); /* optional: whether it makes sense here */
    void (*prepare)(job *j);                     /* optional */
    uintptr_t (*expected)(const job *j);         /* computed without coroutines */
    struct workload *next;
} workload;

typedef struct contender {
    const char *workload;
    const char *name, *about; /* a baseline's */
    const char *role;         /* a baseline's: see docs/protocol.md */
    /* Sets up, does j->count units between clock_start and clock_stop, and returns the answer. */
    uintptr_t (*run)(const job *j);
    const char *impossible; /* instead of `run`: why this strategy cannot */
    const char *missing;    /* instead of `run`: what to install */
    unsigned capabilities, cpus;
    const char *limits; /* a baseline's: what someone who picks it gives up */
    const char *colour; /* a baseline's: its colour in the plots, as six hexadecimal digits */
    const char *(*obstacle)(void); /* a backend's: why it cannot run here, or NULL */
    struct contender *next;
} contender;

void register_workload(workload *w);
void register_contender(contender *c);

#define WORKLOAD(...) REGISTER(workload, register_workload, __VA_ARGS__)
#define BASELINE(...) REGISTER(contender, register_contender, __VA_ARGS__)
#define CONTENDER(...)                                                                             \
    REGISTER(contender, register_contender, .capabilities = CORO_ALL_CAPABILITIES,                 \
             .cpus = CORO_CPUS_NEEDED, .obstacle = coro_context_obstacle, __VA_ARGS__)
#define CALLBACK_BASELINE(...)                                                                     \
    BASELINE(.name = "callback", .role = "call",                                                   \
             .limits = "cannot yield, so the producer stays in charge",                            \
             .about = "no coroutine: a call through an opaque pointer", __VA_ARGS__)

#ifndef __cplusplus
#define CASES(...)                                                                                 \
    .cases = (const workload_case[]){__VA_ARGS__},                                                 \
    .case_count = sizeof((const workload_case[]){__VA_ARGS__}) / sizeof(workload_case)
#else
/* A case names only the fields that it uses, which C++ compilers warn of. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc99-designator"
#endif
#define CASES(...)                                                                                 \
    .cases = (FROM_CASES(all, __VA_ARGS__)),                                                       \
    .case_count = (FROM_CASES(sizeof all / sizeof *all, __VA_ARGS__))
#define FROM_CASES(result, ...)                                                                    \
    [] {                                                                                           \
        static const workload_case all[] = {__VA_ARGS__};                                          \
        return result;                                                                             \
    }()
#endif

/* The value of KEY=VALUE in the request, or NULL. */
const char *job_argument(const char *key);

void clock_start(void);
void clock_stop(void);

/* For CASE_WARMS_UP: whether to make another untimed pass, after so many. Call it first with 0. */
bool is_still_cold(size_t passes);

/* These end the process: this machine lacks something; the user's input is bad; anything else. */
__attribute__((noreturn, format(printf, 1, 2))) void job_skip(const char *pattern, ...);
__attribute__((noreturn, format(printf, 1, 2))) void job_reject(const char *pattern, ...);
__attribute__((noreturn, format(printf, 1, 2))) void job_fail(const char *pattern, ...);
/* Skips if the errno value is one of a limit, and fails otherwise. */
__attribute__((noreturn, cold)) void job_cannot_make(int error);

/* Zeroed and resident, so that first use is not timed. Skips the job if there is no room. */
void *job_allocate(size_t count, size_t size);

/* Call before making each of `wanted` coroutines or threads. From what the first few took, it skips
   the job, naming the limit, before the machine runs out of memory, threads or mappings.
   These three and job_allocate stop a running clock while they ask the system. */
void job_check_room(size_t made, size_t wanted);
void job_check_descriptors(size_t wanted);
void job_check_memory(size_t bytes);

/* The CPUs that the worker may use. It starts pinned to number 0 of them. */
size_t cpu_count(void);
void pin_to_cpu(size_t number);
void unpin(void);

/* Adds an item to an answer. Order matters, and it costs one instruction or two. */
static inline uintptr_t fold(uintptr_t answer, uintptr_t item) {
    return answer * 3 + item;
}

/* The answer of a job whose items are 0, 1, 2 ... */
static inline uintptr_t fold_of_counting(const job *j) {
    uintptr_t answer = 0;
    for (size_t i = 0; i < j->count; i++)
        answer = fold(answer, i);
    return answer;
}

/* A seeded sequence, the same on every machine. */
static inline uint32_t next_random(uint32_t state) {
    return state * 1664525U + 1013904223U;
}

#ifdef __cplusplus
#define OPAQUE_TYPE auto
#else
#define OPAQUE_TYPE __auto_type
#endif

/* The same value, of which the compiler now knows nothing. */
#define OPAQUE(value)                                                                              \
    __extension__({                                                                                \
        OPAQUE_TYPE opaque_value = (value);                                                        \
        __asm__ volatile("" : "+r"(opaque_value));                                                 \
        opaque_value;                                                                              \
    })

#ifdef __cplusplus
}
#endif

#endif
