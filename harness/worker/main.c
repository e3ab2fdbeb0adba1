/* The worker: one request a process. docs/protocol.md describes the requests and the replies. */
#include "../protocol/reply.h"
#include "worker.h"

#include <alloca.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

static bool talking_to_a_person;
static char **request; /* its KEY=VALUE words */

__attribute__((noreturn)) static void end_with(const char *status, const char *pattern,
                                               va_list arguments) {
    static char reason[2 * PATH_MAX];
    static bool ending;
    while (__atomic_exchange_n(&ending, true, __ATOMIC_ACQ_REL))
        pause(); /* another thread was first, and is about to end the process */
    vsnprintf(reason, sizeof reason, pattern, arguments);
    if (talking_to_a_person) {
        fprintf(stderr, "corobench: %s: %s\n", status, reason);
        _exit(2);
    }
    reply_new_record();
    reply("status", status);
    reply("reason", reason);
    _exit(0); /* other threads may be in mid-job */
}

#define ENDING(function, status)                                                                   \
    void function(const char *pattern, ...) {                                                      \
        va_list arguments;                                                                         \
        va_start(arguments, pattern);                                                              \
        end_with(status, pattern, arguments);                                                      \
    }
ENDING(job_skip, "skipped")
ENDING(job_reject, "rejected")
ENDING(job_fail, "failed")

void job_cannot_make(int error) {
    if (error == ENOMEM)
        job_skip("ran out of memory, address space or mappings (vm.max_map_count)");
    if (error == EAGAIN)
        job_skip("ran out of threads (ulimit -u, pids.max) or of room for their stacks");
    job_fail("cannot make a coroutine: %s", strerror(error));
}

const char *job_argument(const char *key) {
    size_t length = strlen(key);
    for (char **word = request; *word; word++)
        if (strncmp(*word, key, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    return NULL;
}

static unsigned long long number(const char *key) {
    return job_argument(key) ? strtoull(job_argument(key), NULL, 10) : 0;
}

static size_t units(const char *key) {
    if (number(key) >= SIZE_MAX / 2)
        job_fail("a count of %llu is too large for this worker", number(key));
    return (size_t)number(key);
}

static void prepare(const workload *w, job *j) {
    if (w->prepare)
        w->prepare(j);
}

static void inspect(const workload *w, job *j) {
    j->inspecting = true;
    prepare(w, j);
    reply_new_record();
    reply_number("pass", j->pass);
    reply_flag("indivisible", j->indivisible);
    reply_number("memory-for", j->memory_for);
    reply("note", j->note);
}

static void expect(const workload *w, job *j) {
    if (!w->expected)
        job_fail("this worker does not know the answer");
    prepare(w, j);
    j->count = units("count");
    uintptr_t answer = w->expected(j);
    reply_new_record();
    reply_number("answer", answer);
}

static void sample(const workload *w, job *j) {
    /* Each round has its stack and heap at other offsets, so that no lucky one decides a result. */
    uint32_t placement = next_random((uint32_t)number("seed"));
    (void)OPAQUE(alloca(16 + (size_t)(placement >> 24) * 16));
    void *volatile heap_offset = malloc(16 + (size_t)(placement >> 16 & 255) * 16);
    planted_slowdown = job_argument("slowdown") ? strtod(job_argument("slowdown"), NULL) : 0;
    known_thread_bytes = (double)number("thread-bytes");

    const contender *c = find_contender(w, j->params, job_argument("strategy"));
    prepare(w, j);
    /* Memory is measured in the first run, when none has been taken yet. */
    size_t warm_up_count = j->count = units("warm-up");
    reading warm_up = warm_up_count ? run_timed(c, j, w->memory_unit) : (reading){0};
    j->count = units("count");
    reading timed = run_timed(c, j, w->memory_unit && !warm_up_count);
    double bytes = warm_up.bytes + timed.bytes;

    reply_new_record();
    reply_number("answer", timed.answer);
    reply_number("ns", timed.ns);
    reply_number("cpu-ns", timed.cpu_ns);
    reply_number("context-switches", timed.context_switches);
    if (warm_up_count)
        reply_number("warm-up-answer", warm_up.answer);
    if (w->memory_unit)
        reply_number("bytes", bytes > 0 ? (unsigned long long)bytes : 0);
    if (known_thread_bytes)
        reply_number("thread-bytes", (unsigned long long)known_thread_bytes);
    free(heap_offset);
}

/* No warm-up, so that the process's time grows with the count and nothing else. */
static void once(const workload *w, job *j) {
    const contender *c = find_contender(w, j->params, job_argument("strategy"));
    prepare(w, j);
    j->count = units("count");
    reading timed = run_timed(c, j, false);
    if (timed.answer != number("answer"))
        job_fail("wrong answer: %ju, not %llu", (uintmax_t)timed.answer, number("answer"));
    printf("%s/%s: %.2f ns per %s, over %zu; the answer is right\n", w->name, j->params->name,
           (double)timed.ns / (double)j->count,
           j->params->unit ? j->params->unit
           : w->unit       ? w->unit
                           : "unit",
           j->count);
    if (fflush(stdout) != 0 || ferror(stdout))
        job_fail("cannot write the result: %s", strerror(errno));
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*perform)(const workload *w, job *j);
    } verbs[] = {{"inspect", inspect}, {"expect", expect}, {"sample", sample}, {"once", once}};
    talking_to_a_person = argc > 1 && strcmp(argv[1], "once") == 0;
    pin_to_cpu(0);
    if (argc > 1 && strcmp(argv[1], "describe") == 0) {
        describe(argv[2]);
        return 0;
    }
    for (size_t i = 0; argc > 2 && i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(argv[1], verbs[i].name) != 0)
            continue;
        request = argv + 3;
        job j = {.file = job_argument("file"), .pass = 1, .memory_for = 1};
        verbs[i].perform(find_case(argv[2], &j.params), &j);
        return 0;
    }
    fputs("this is a worker of corobench: run `corobench once BACKEND WORKLOAD/CASE`\n", stderr);
    return 2;
}
