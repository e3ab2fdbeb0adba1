#include "cleanup.h"

#include <errno.h>
#include <stdlib.h>

typedef struct coro_cleanup {
    struct coro_cleanup *older;
    void (*run)(void *arg);
    void *arg;
    const void *scope; /* a for-each loop's, which ends sooner than the coroutine; else NULL */
} cleanup;

static bool add(coro *c, cleanup wanted) {
    cleanup *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = wanted;
    entry->older = c->cleanups;
    c->cleanups = entry;
    return true;
}

/* Unlinks first, so that it runs once whatever it does. */
static void run_at(cleanup **link) {
    cleanup entry = **link;
    free(*link);
    *link = entry.older;
    entry.run(entry.arg);
}

bool coro_defer(coro *c, void (*run)(void *arg), void *arg) {
    return add(c, (cleanup){.run = run, .arg = arg});
}

void coro_run_newest_cleanup(coro *c) {
    run_at(&c->cleanups);
}

static void free_source(void *source) {
    coro_free(source);
}

coro *coro_loop_adopt(coro *self, coro *source, const void *scope) {
    if (!add(self, (cleanup){.run = free_source, .arg = coro_loop_check(source), .scope = scope}))
        coro_fatal("out of memory at the start of a for-each loop");
    return source;
}

bool coro_loop_end(coro *self, const void *source_or_scope) {
    for (cleanup **link = &self->cleanups; *link; link = &(*link)->older) {
        const cleanup *entry = *link;
        if (entry->scope && (entry->arg == source_or_scope || entry->scope == source_or_scope)) {
            run_at(link);
            return true;
        }
    }
    return false;
}
