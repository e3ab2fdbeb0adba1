/* Whether the crash of 2003 can happen here, from the probes that each answer a question on it. */
#include "parts.h"

#include <stdlib.h>

/* One probe's verdicts on the backends that move a thread's stack pointer, as the paper did. */
typedef struct {
    words passed, failed;
    const finding *example; /* of a failure */
} tally;

static tally count(const run *r, const probe *p) {
    const unsigned switches_stacks = CORO_STACK | CORO_SAME_THREAD;
    tally found = {0};
    LIST_FOR_EACH (f, r->findings) {
        if (f->probe != p || (f->backend->capabilities & switches_stacks) != switches_stacks)
            continue;
        if (f->verdict == VERDICT_PASS)
            LIST_ADD(found.passed, f->backend->name);
        if (f->verdict == VERDICT_FAIL) {
            LIST_ADD(found.failed, f->backend->name);
            if (!found.example || f->backend->native)
                found.example = f;
        }
    }
    return found;
}

static int by_question_order(const void *first, const void *second) {
    double a = field_number((*(probe *const *)first)->description, "question-order", 0);
    double b = field_number((*(probe *const *)second)->description, "question-order", 0);
    return (a > b) - (a < b);
}

typedef LIST(probe) questions;

/* Those that give each coroutine a thread's identity without a switch in the kernel, and answered
   every question safely. */
static words cures(const run *r, questions asking) {
    const unsigned kind = CORO_STACK | CORO_SAME_THREAD | CORO_KERNEL_THREAD;
    words names = {0};
    LIST_FOR_EACH (b, r->strategies) {
        size_t held = 0;
        LIST_FOR_EACH (p, asking)
            LIST_FOR_EACH (f, r->findings)
                held += f->probe == p && f->backend == b &&
                        (f->verdict == VERDICT_PASS || f->verdict == VERDICT_PRIVATE);
        if (held == asking.count && (b->capabilities & kind) == CORO_STACK)
            LIST_ADD(names, b->name);
    }
    return names;
}

void compose_2003(run *r) {
    questions asking = {0};
    LIST_FOR_EACH (p, r->probes) {
        tally found = count(r, p);
        if (field(p->description, "question") && found.passed.count + found.failed.count)
            LIST_ADD(asking, p);
    }
    if (!asking.count)
        return;
    qsort(asking.items, asking.count, sizeof(probe *), by_question_order);
    table *t = add_table(r, "safety", "safety-2003",
                         "In a paper of 2003, Sam Wilmott's coroutines crashed beside threads. Can "
                         "that happen here?");
    t->columns = WORDS("question", "probe", "happens", "stack-switching backends");
    LIST_FOR_EACH (p, asking) {
        tally found = count(r, p);
        table_add_row(t, WORDS(field(p->description, "question"), p->name,
                               found.example ? "yes" : "no",
                               format("%zu of %zu", found.failed.count,
                                      found.passed.count + found.failed.count)));
        LIST_ADD(t->notes,
                 found.example
                     ? format("%s on %s. Seen on %s: %s.", field(p->description, "if-some-fail"),
                              join_in_prose(found.failed), found.example->backend->name,
                              found.example->detail)
                     : field(p->description, "if-none-fail"));
    }
    words cured = cures(r, asking);
    if (cured.count)
        LIST_ADD(t->notes,
                 format("None of these happens on %s, where each coroutine has a thread's "
                        "identity of its own. It does not see its resumer's thread-locals.",
                        join_in_prose(cured)));
    LIST_ADD(t->notes, "Windows itself is untested.");
}
