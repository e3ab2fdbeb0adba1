#include "cleanup.h"
#include "process.h"

/* Most coroutines have one entry or none, so one spare for each thread saves most mallocs. */
coro_cleanup *coro_cleanup_new(void) {
    coro_enrolment *own = coro_here()->enrolment;
    coro_cleanup *spare = own ? own->spare_cleanup : NULL;
    if (!spare)
        return coro_heap_take(sizeof *spare);
    own->spare_cleanup = NULL;
    return spare;
}

void coro_cleanup_discard(coro_cleanup *entry) {
    coro_enrolment *own = coro_here()->enrolment;
    if (own && !own->spare_cleanup) {
        *entry = (coro_cleanup){0}; /* or its pointers would hide leaks from a checker */
        own->spare_cleanup = entry;
    } else {
        coro_heap_give(entry, sizeof *entry);
    }
}

void coro_cleanup_attach(coro *c, coro_cleanup *entry) {
    entry->link = coro_keeps_exceptions(c) ? &c->cleanups->older : &c->cleanups;
    entry->older = *entry->link;
    if (entry->older)
        entry->older->link = &entry->older;
    *entry->link = entry;
}

CORO_INLINE coro_cleanup *add(coro *c) {
    coro_cleanup *entry = coro_cleanup_new();
    if (entry)
        coro_cleanup_attach(c, entry);
    return entry;
}

/* An entry goes before it is acted on, so that it runs once whatever it does. */
CORO_INLINE void drop(coro_cleanup *entry) {
    *entry->link = entry->older;
    if (entry->older)
        entry->older->link = entry->link;
    coro_cleanup_discard(entry);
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
        /* Field by field: a wider load of what was just stored in narrow ones would stall. */
        coro_cleanup *entry = c->cleanups;
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): drop has unlinked the last one
        if (entry->kind == CORO_LOOP_SOURCE) {
            coro *source = entry->loop.source;
            drop(entry);
            return source;
        }
        void (*run)(void *arg) = entry->kind == CORO_DEFERRED ? entry->deferred.run : NULL;
        void *arg = entry->deferred.arg;
        drop(entry);
        if (run)
            coro_family_run_cleanup(c, run, arg);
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
