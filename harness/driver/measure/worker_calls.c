#include "worker_calls.h"
#include "layouts.h"

#include <inttypes.h>
#include <math.h>

enum { USUAL_SECONDS = 20, LARGE_SECONDS = 600 };

static words request(const char *verb, const bench_case *c) {
    words argv = WORDS(verb, c->name);
    if (c->file)
        LIST_ADD(argv, format("file=%s", c->file));
    LIST_ADD_ALL(argv, c->arguments);
    return argv;
}

static words request_to_run(const char *verb, const cell *one) {
    words argv = request(verb, one->of);
    if (one->strategy->baseline)
        LIST_ADD(argv, format("strategy=%s", one->strategy->name));
    LIST_ADD(argv, format("count=%" PRIu64, one->count));
    return argv;
}

static void *give_up(cell *one, status why, const char *reason) {
    one->status = why;
    one->reason = reason;
    return NULL;
}

/* The reply, or NULL once the cell says why there is none. */
static const record *ask(const options *o, program *worker, words argv, bool large, cell *one) {
    double limit = o->timeout > 0 ? o->timeout : large ? LARGE_SECONDS : USUAL_SECONDS;
    outcome result = run_program(worker, (command){argv, .seconds = limit});
    if (!succeeded(result))
        return give_up(one, STATUS_FAILED, describe_failure(result));
    const record *reply = read_record(result.out);
    const char *said = field_or(reply, "status", "ok");
    const char *reason = field_or(reply, "reason", "no reason given");
    if (same(said, "rejected"))
        die("%s", reason);
    if (!same(said, "ok"))
        return give_up(one, same(said, "skipped") ? STATUS_SKIPPED : STATUS_FAILED, reason);
    return reply;
}

/* Answers are as wide as a worker's words. A worker is its own referee only when no other of its
   width knows the case, and even then in a process that runs none of the work. */
static program *referee_for(cell *one) {
    program *found = NULL;
    LIST_FOR_EACH (referee, one->of->referees)
        if (referee->word_bits == one->worker->word_bits && (!found || found == one->worker))
            found = referee;
    return found ? found
                 : give_up(one, STATUS_FAILED,
                           format("cannot be checked: no %g-bit worker knows the answer",
                                  one->worker->word_bits));
}

void inspect_case(const options *o, bench_case *c) {
    bool entered = false;
    LIST_FOR_EACH (one, c->cells)
        entered |= one->status == STATUS_OK;
    cell trouble = {.status = STATUS_FAILED,
                    .reason = "cannot be checked: the workload has no .expected"};
    const record *reply = entered && c->referees.count
                              ? ask(o, c->referees.items[0], request("inspect", c), true, &trouble)
                              : NULL;
    LIST_FOR_EACH (one, c->cells)
        if (!reply && one->status == STATUS_OK)
            give_up(one, trouble.status, trouble.reason);
    c->inspected = reply;
    c->note = field(reply, "note");
    c->pass = (uint64_t)fmax(field_number(reply, "pass", 1), 1);
    c->indivisible = field_is_set(reply, "indivisible");
    c->memory_for = fmax(field_number(reply, "memory-for", 1), 1);
}

static const char *right_answer(const options *o, cell *one, uint64_t count) {
    program *referee = referee_for(one);
    if (!referee)
        return NULL;
    const char *question = format("%s %" PRIu64, referee->name, count);
    if (!field(one->of->answers, question)) {
        words argv = request("expect", one->of);
        LIST_ADD(argv, format("count=%" PRIu64, count));
        const record *reply = ask(o, referee, argv, true, one);
        if (!field(reply, "answer"))
            return give_up(one, reply ? STATUS_FAILED : one->status,
                           format("cannot be checked by %s: %s", referee->name,
                                  reply ? "it gave no answer" : one->reason));
        add_field(one->of->answers, question, field(reply, "answer"));
    }
    return field(one->of->answers, question);
}

static bool is_right(const options *o, cell *one, const char *answer, uint64_t count) {
    const char *right = right_answer(o, one, count);
    if (right && !same(answer, right))
        give_up(one, STATUS_FAILED,
                format("wrong answer: %.40s, not %s", answer ? answer : "none", right));
    return one->status == STATUS_OK;
}

static double required_number(const record *reply, const char *key, cell *one) {
    double number = field_number(reply, key, -1);
    if (number < 0 && one->status == STATUS_OK)
        give_up(one, STATUS_FAILED, format("its worker gave no number for %s", key));
    return number;
}

/* Measuring the kernel's share of a thread takes longer than most samples. It is the same for every
   strategy, so the first few that need it measure it for the rest. */
static double thread_bytes[FEWEST_ROUNDS];
static size_t thread_bytes_known;

static void note_thread_bytes(const cell *one, const record *reply) {
    if (one->worker->built && field(reply, "thread-bytes") && thread_bytes_known < FEWEST_ROUNDS)
        thread_bytes[thread_bytes_known++] = field_number(reply, "thread-bytes", 0);
}

bool take_reading(const options *o, cell *one, unsigned seed, reading *taken) {
    if (one->status != STATUS_OK)
        return false;
    words argv = request_to_run("sample", one);
    LIST_ADD(argv, format("warm-up=%" PRIu64, one->warm_up));
    LIST_ADD(argv, format("seed=%u", seed));
    if (one->slowdown > 0)
        LIST_ADD(argv, format("slowdown=%g", one->slowdown));
    if (thread_bytes_known == FEWEST_ROUNDS)
        LIST_ADD(argv,
                 format("thread-bytes=%.0f", estimate_median(thread_bytes, FEWEST_ROUNDS).median));
    double start = seconds_now();
    const record *reply = ask(o, next_layout(one, seed), argv, one->of->is_large, one);
    one->sample_seconds = seconds_now() - start;
    if (!reply || !is_right(o, one, field(reply, "answer"), one->count) ||
        (one->warm_up && !is_right(o, one, field(reply, "warm-up-answer"), one->warm_up)))
        return false;
    note_thread_bytes(one, reply);
    taken->reply = reply;
    taken->ns = required_number(reply, "ns", one);
    taken->cpu_ns = required_number(reply, "cpu-ns", one);
    taken->context_switches = required_number(reply, "context-switches", one);
    taken->bytes = one->of->memory_unit ? field_number(reply, "bytes", -1) : -1;
    return one->status == STATUS_OK;
}

words once_command(const options *o, cell *one) {
    const char *answer = one->status == STATUS_OK ? right_answer(o, one, one->count) : NULL;
    if (!answer)
        return (words){0};
    words argv = WORDS(one->worker->path);
    LIST_ADD_ALL(argv, request_to_run("once", one));
    LIST_ADD(argv, format("answer=%s", answer));
    return argv;
}
