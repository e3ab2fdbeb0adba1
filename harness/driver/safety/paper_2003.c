/* Whether the crash of 2003 can happen here, said from this run's verdicts. */
#include "contract.h"
#include "parts.h"

/* One probe's verdicts on the backends that do what the paper did: move a thread's stack pointer.
 */
typedef struct {
    words passed, failed;
    const finding *example; /* of a failure */
} tally;

static tally count(const run *r, const char *name) {
    const unsigned switches_stacks = CORO_STACK | CORO_SAME_THREAD;
    tally found = {0};
    LIST_FOR_EACH (f, r->findings) {
        if (!same(f->probe->name, name) ||
            (f->backend->capabilities & switches_stacks) != switches_stacks)
            continue;
        if (same(f->verdict, "pass"))
            LIST_ADD(found.passed, f->backend->name);
        if (same(f->verdict, "fail")) {
            LIST_ADD(found.failed, f->backend->name);
            if (!found.example || f->backend->native)
                found.example = f;
        }
    }
    return found;
}

static const struct {
    const char *probe, *question, *if_none_fail, *if_some_fail;
} questions[] = {
    {"tls-identity", "Linux's crash, on this C library",
     "The Linux crash does not happen on this C library: with many threads each running "
     "coroutines, every coroutine found its own thread's data.",
     "The Linux crash can happen here: a coroutine did not find its thread's data"},
    {"malloc-2003", "Windows's crash, on this malloc",
     "The heap corruption that the paper saw on Windows does not happen here: the heap grew and "
     "shrank from a stack inside it while other threads allocated.",
     "Allocating from a stack on the heap, which crashed on Windows, goes wrong here too"},
    {"tls-2003", "its mechanism, in a model",
     "A model of the 2003 C library, which found a thread from its stack pointer, was not misled.",
     "The mechanism is reproduced by a model of the 2003 C library, which found a thread from its "
     "stack pointer. The model loses its thread"},
    {"tls-address", "its form today",
     "Today's form of it, a thread-local's address kept across a move between threads, did not "
     "show with this compiler.",
     "Today's form of it is the compiler's doing, and needs a coroutine that moves between "
     "threads. It shows"},
};

void compose_2003(run *r) {
    table *t = NULL;
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        tally found = count(r, questions[i].probe);
        size_t tried = found.passed.count + found.failed.count;
        if (!tried)
            continue;
        if (!t) {
            t = add_table(r, "safety", "safety-2003", "The 2003 crash: can it happen here?");
            t->columns = WORDS("question", "probe", "happens", "stack-switching backends");
        }
        words *row = table_add_row(t, questions[i].question);
        LIST_ADD(*row, questions[i].probe);
        LIST_ADD(*row, found.example ? "yes" : "no");
        LIST_ADD(*row, format("%zu of %zu", found.failed.count, tried));
        LIST_ADD(t->notes, found.example
                               ? format("%s on %s. Seen on %s: %s.", questions[i].if_some_fail,
                                        join_in_prose(found.failed), found.example->backend->name,
                                        found.example->detail)
                               : questions[i].if_none_fail);
    }
    if (t)
        LIST_ADD(t->notes, "Windows itself is untested.");
}
