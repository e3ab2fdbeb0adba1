/* The schedule, which is the same for every strategy, and the waits that are measured from it. */
#include "../../protocol/reply.h"
#include "load.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Between 0 and 1, and neither. */
static double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*state >> 32) + 0.5) / 4294967296.0;
}

/* Paced arrivals are a Poisson stream, each for any task. At full load the threads get equal
   shares, so that none runs out early by chance. With `filling` unset, this only counts. */
static void deal(phase which, size_t count, double rate, bool filling) {
    uint64_t state = which + 1U;
    size_t threads = model_load.threads;
    double due = 0;
    for (size_t i = 0; i < count; i++) {
        size_t thread = rate > 0 ? (size_t)(uniform(&state) * (double)threads) : i % threads;
        model_task *first = first_task_of(thread);
        model_task *owner =
            first + (size_t)(uniform(&state) * (double)(first_task_of(thread + 1) - first));
        due -= rate > 0 ? log(uniform(&state)) * 1e9 / rate : 0;
        arrival *a = model_load.queues[which][thread].end++;
        if (filling)
            *a = (arrival){.due = (int64_t)due, .owner = owner};
    }
}

/* The last phase is planned first, since each arrival goes before those that its task has. */
void model_plan(phase which, size_t count, double rate) {
    size_t threads = model_load.threads;
    arrival *all = job_allocate(count + threads, sizeof *all), *unused = all;
    queue *queues = model_load.queues[which] =
        aligned_alloc(sizeof(queue), threads * sizeof(queue));
    if (!queues)
        job_cannot_make(ENOMEM);
    for (queue *q = queues; q < queues + threads; q++)
        q->end = all;
    deal(which, count, rate, false);
    for (queue *q = queues; q < queues + threads; q++) {
        arrival *first = unused;
        unused += q->end - all + 1;
        *q = (queue){first, first, first};
    }
    deal(which, count, rate, true);
    for (queue *q = queues; q < queues + threads; q++) {
        q->end->due = NEVER;
        for (arrival *a = q->end; a > q->first;) {
            a--;
            a->later = a->owner->next_arrival;
            a->owner->next_arrival = a;
        }
    }
}

static int ascending(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* The least wait that so many in a thousand do not exceed. */
static void reply_percentile(const char *key, const int64_t *sorted, size_t count, unsigned share) {
    reply_number(key, (unsigned long long)sorted[((uint64_t)count * share + 999) / 1000 - 1]);
}

/* A wait runs from when the turn was due, and not from when a thread came to look. So all that
   pile up behind a stall count it. */
void model_reply_waits(void) {
    const queue *queues = model_load.queues[PACED], *last = queues + model_load.threads - 1;
    int64_t *waits = job_allocate((size_t)(last->end - queues->first), sizeof *waits);
    int64_t last_due = 0, last_started = 0;
    size_t count = 0;
    for (const queue *q = queues; q <= last; q++)
        for (const arrival *a = q->first; a < q->end; a++) {
            if (a->started < a->due)
                job_fail("a turn started before it was due");
            waits[count++] = a->started - a->due;
            last_due = a->due > last_due ? a->due : last_due;
            last_started = a->started > last_started ? a->started : last_started;
        }
    if (count) {
        qsort(waits, count, sizeof *waits, ascending);
        reply_percentile("p50-ns", waits, count, 500);
        reply_percentile("p99-ns", waits, count, 990);
        reply_percentile("p999-ns", waits, count, 999);
        reply_number("last-due-ns", (unsigned long long)last_due);
        reply_number("last-started-ns", (unsigned long long)last_started);
    }
    free(waits);
}
