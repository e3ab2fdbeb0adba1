#include "../../protocol/reply.h"
#include "load.h"

#include <stdlib.h>

load model_load;

/* Beside the live bytes: for the body's own frame, the clock and a signal handler. */
enum { SPARE_STACK = 32 << 10, STACK_STEP = 4 << 10 };

/* A crowd that fits the caches takes about so many turns each to get there. One that is too
   large for that in a sample is too large to fit. */
enum { LAPS_TO_SETTLE = 12 };

static double asked(const char *key) {
    return job_argument(key) ? strtod(job_argument(key), NULL) : 0;
}

/* Live stacks are spread evenly over the range, in an order that gives each thread all sizes. */
static void make_records(size_t least_live, size_t most_live) {
    const uint32_t golden_ratio = 2654435769U;
    model_load.tasks = job_allocate(model_load.task_count, sizeof(model_task));
    uint64_t range = most_live - least_live + 1;
    for (uint32_t i = 0; i < model_load.task_count; i++) {
        uint32_t live = (uint32_t)(least_live + ((uint32_t)(i * golden_ratio) * range >> 32));
        model_load.tasks[i] = (model_task){.live_bytes = (live + 3) & ~3U, .value = i, .mark = i};
    }
}

static void prepare(job *j) {
    size_t least_live = (size_t)asked("least-live"), most_live = (size_t)asked("most-live");
    model_load = (load){.task_count = (size_t)asked("tasks"),
                        .threads = (size_t)asked("threads"),
                        .stack_size = (most_live / STACK_STEP + 1) * STACK_STEP + SPARE_STACK,
                        .steps = (uint64_t)asked("steps"),
                        .migrates = job_argument("migrate"),
                        .stall_ns = (int64_t)asked("stall-ns")};
    if (!model_load.threads || model_load.task_count < model_load.threads || least_live > most_live)
        job_reject("the model needs tasks=, threads=, least-live= and most-live= that agree");
    j->memory_for = model_load.task_count;
    if (j->inspecting) {
        double live = (double)model_load.task_count * (double)(least_live + most_live) / 2;
        job_check_memory(live < (double)SIZE_MAX ? (size_t)live : SIZE_MAX);
        reply_number("steps", model_steps_for(asked("work-ns")));
        return;
    }
    make_records(least_live, most_live);
    /* Here, and not in the run, so that the schedule does not count as the tasks' memory. */
    size_t count = (size_t)asked("count");
    size_t settling = LAPS_TO_SETTLE * model_load.task_count;
    model_plan(FULL_LOAD, count, 0);
    model_plan(PACED, (size_t)asked("arrivals"), asked("rate"));
    model_plan(WARMING_UP, count / 4 + (settling < 2 * count ? settling : 0), 0);
    const queue *paced = model_load.queues[PACED];
    if (model_load.stall_ns)
        model_load.stalling = paced->first + (paced->end - paced->first) / 2;
}

WORKLOAD(.name = "model", .about = "your own numbers: many tasks that each wake, work and wait",
         .unit = "turn", .memory_unit = "task", .on_request = true, .prepare = prepare,
         .expected = model_expected, CASES({"load", .flags = CASE_WARMS_UP}));
