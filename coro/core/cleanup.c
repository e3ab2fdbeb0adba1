#include "cleanup.h"
#include "../stack/heap.h"

static inline coro_cleanup *add(coro *c) {
    coro_cleanup *entry = coro_heap_take(sizeof *entry);
    if (!entry)
        return NULL;
    entry->link = coro_keeps_exceptions(c) ? &c->cleanups->older : &c->cleanups;
    entry->older = *entry->link;
    if (entry->older)
        entry->older->link = &entry->older;
    return *entry->link = entry;
}

/* An entry goes before it is acted on, so that it runs once whatever it does. */
static inline void drop(coro_cleanup *entry) {
    *entry->link = entry->older;
    if (entry->older)
        entry->older->link = entry->link;
    coro_heap_give(entry, sizeof *entry);
}

bool coro_defer(coro *c, void (*run)(void *arg), void *arg) {
    coro_cleanup *entry = add(c);
    if (!entry)
        return false;
    entry->kind = CORO_DEFERRED;
    entry->deferred.run = run;
    entry->deferred.arg = arg;
    return true;
}

coro *coro_run_cleanups_until_source(coro *c) {
    while (c->cleanups) {
        coro_cleanup entry = *c->cleanups; // NOLINT(clang-analyzer-unix.Malloc): drop unlinks it
        drop(c->cleanups);
        if (entry.kind == CORO_LOOP_SOURCE)
            return entry.loop.source;
        if (entry.kind == CORO_DEFERRED)
            entry.deferred.run(entry.deferred.arg);
    }
    return NULL;
}

coro_cleanup *coro_loop_begin(coro *self, coro *source, coro_cleanup *outer) {
    coro_loop_check(source);
    coro_cleanup *entry = add(self);
    if (!entry)
        coro_fatal("out of memory at the start of a for-each loop");
    entry->kind = CORO_LOOP_SOURCE;
    entry->loop.source = source;
    entry->loop.outer = outer;
    return entry;
}

coro_cleanup *coro_loop_end(coro_cleanup *loop) {
    coro_cleanup *outer = loop->loop.outer;
    coro *source = loop->loop.source;
    drop(loop);
    coro_free(source);
    return outer;
}

void coro_keep_exceptions(coro *c, coro_exceptions exceptions) {
    coro_cleanup *entry = add(c);
    if (!entry)
        coro_fatal("out of memory while setting a C++ exception aside for a switch");
    entry->kind = CORO_KEPT_EXCEPTIONS;
    entry->exceptions = exceptions;
}

coro_exceptions coro_take_kept_exceptions(coro *c) {
    if (!coro_keeps_exceptions(c))
        return (coro_exceptions){0};
    coro_exceptions kept = c->cleanups->exceptions;
    drop(c->cleanups);
    return kept;
}
