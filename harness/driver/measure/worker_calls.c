#include "worker_calls.h"
#include "../../worker/case_flags.h"
#include "util/process.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SECONDS = 20, LARGE_SECONDS = 600 };

void export_input(const options *o) {
    if (o->xml)
        setenv("COROBENCH_XML", o->xml, 1);
    else
        unsetenv("COROBENCH_XML");
}

static double time_limit(const options *o, bool large) {
    return o->timeout > 0 ? o->timeout : large ? LARGE_SECONDS : USUAL_SECONDS;
}

/* The text of a record, to the end of the output. Whatever a backend printed before is ignored. */
static const char *record_in(outcome result, const char *kind) {
    const char *mark = format("\n%s\t", kind), *found = strstr(result.out, mark);
    if (!found || !succeeded(result))
        return NULL;
    found += strlen(mark);
    size_t length = strlen(found);
    return format("%.*s", (int)(length ? length - 1 : 0), found);
}

static const char *call(cell *one, words argv, double limit, const char *wanted) {
    outcome result = run_command((command){argv, .seconds = limit});
    one->sample_seconds = result.seconds;
    if (record_in(result, "rejected"))
        die("%s", record_in(result, "rejected"));
    const char *answer = record_in(result, wanted), *skipped = record_in(result, "skipped"),
               *failed = record_in(result, "failed");
    if (!answer) {
        one->status = skipped ? STATUS_SKIPPED : STATUS_FAILED;
        one->reason = skipped ? skipped : failed ? failed : describe_failure(result);
    }
    return answer;
}

/* By a baseline where there is one, since the input is no backend's doing. */
void inspect_case(const options *o, bench_case *c) {
    const cell *inspector = NULL;
    LIST_FOR_EACH (one, c->cells)
        if (one->status == STATUS_OK && (!inspector || one->backend->baseline))
            inspector = one;
    if (!inspector)
        return;
    cell scratch = *inspector;
    const char *note = call(&scratch, WORDS(inspector->backend->worker, "inspect", c->name),
                            time_limit(o, true), "note");
    c->note = note && *note ? note : NULL;
}

words worker_command(const char *verb, const bench_case *c, const cell *one, double number) {
    const backend *b = one->backend;
    return WORDS(b->worker, verb, c->name, b->baseline ? b->name : "-", format("%.0f", number));
}

void calibrate_cell(const options *o, const bench_case *c, cell *one, double sample_ns) {
    if (one->status != STATUS_OK)
        return;
    const char *count = call(one, worker_command("calibrate", c, one, sample_ns),
                             time_limit(o, c->flags & CASE_LARGE), "count");
    one->count = count ? strtoull(count, NULL, 10) : 0;
}

void sample_cell(const options *o, const bench_case *c, cell *one, unsigned seed) {
    if (one->status != STATUS_OK)
        return;
    words argv = worker_command("sample", c, one, (double)one->count);
    LIST_ADD(argv, format("%u", seed));
    LIST_ADD(argv, format("%g", one->slowdown));
    char *numbers = (char *)call(one, argv, time_limit(o, c->flags & CASE_LARGE), "sample");
    if (!numbers)
        return;
    size_t round = one->rounds++;
    one->count = strtoull(numbers, &numbers, 10);
    one->samples[round] = strtod(numbers, &numbers);
    one->cpu[round] = strtod(numbers, &numbers);
    one->switches[round] = strtod(numbers, &numbers);
    one->memory[round] = strtod(numbers, &numbers);
    if (!(one->samples[round] > 0)) {
        one->status = STATUS_FAILED;
        one->reason = "took no time that the clock could see";
    }
}
