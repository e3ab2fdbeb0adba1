/* The load of `corobench model`: tasks, and a schedule of when each becomes ready for a turn.
   docs/model.md describes it. All of it is laid out before any task exists. */
#ifndef MODEL_LOAD_H
#define MODEL_LOAD_H

#include "workload.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct arrival arrival;

typedef struct {
    void *handle; /* the strategy's own */
    arrival *next_arrival;
    uint32_t live_bytes;
    uint32_t value; /* its share of the answer */
    uint32_t mark;  /* what its live stack should hold */
    uint32_t owed;  /* arrivals that have been taken and have not finished their turns */
} model_task;

/* Times are nanoseconds from the start of the phase. */
struct arrival {
    int64_t due, started;
    model_task *owner;
    void *handle;   /* the owner's, so that prefetching it waits for no other miss */
    arrival *later; /* the owner's next */
};

#define NEVER INT64_MAX

/* One thread's arrivals, in order. The one at `end` is NEVER due. */
typedef struct {
    arrival *next __attribute__((aligned(128)));
    arrival *first, *end;
} queue;

/* At full load, everything is due from the start. */
typedef enum { WARMING_UP, PACED, FULL_LOAD, PHASES } phase;

typedef struct {
    size_t task_count, threads;
    size_t stack_size; /* for every strategy that has stacks */
    uint64_t steps;    /* of work in a turn */
    bool migrates;
    model_task *tasks;
    queue *queues[PHASES]; /* one for each thread */
    int64_t phase_start;

    /* For testing that a stall shows in the waits: this arrival's turn takes that much longer. */
    const arrival *stalling;
    int64_t stall_ns;
} load;

extern load model_load;

/* A thread makes the tasks from this one up to the next thread's first, and gets their arrivals. */
static inline model_task *first_task_of(size_t thread) {
    return model_load.tasks + (uint64_t)model_load.task_count * thread / model_load.threads;
}

/* arrivals.job.c. `rate` is a second, or 0 for full load. */
void model_plan(phase which, size_t count, double rate);
/* Tells the driver how long the paced arrivals waited. */
void model_reply_waits(void);

/* turn.job.c. `live` is the task's live_bytes of stack, or what the strategy has instead. */
void model_fill(const model_task *t, void *live);
/* For a task that has no stack to keep its live bytes on. It lasts as long as the process. */
void *model_on_heap(size_t bytes);
/* What a task does each time that it wakes. Every strategy calls this one copy. */
void model_turn(model_task *t, void *live);
/* The same, for a task that kept nothing while it waited, and so writes its frames anew. */
void model_turn_afresh(model_task *t, void *frames);
/* Since the start of the phase. */
int64_t model_now(void);
/* How many steps of work take that long here. */
uint64_t model_steps_for(double ns);
/* What the values add up to once every arrival has had its turn, worked out without running any. */
uintptr_t model_expected(const job *j);

#ifdef __cplusplus
}
#endif

#endif
