/* Which functions may wait at a switch, and what that puts at risk. */
#include "code/body.h"

#include <string.h>

#define EACH_IMPORT(f, p)                                                                          \
    LIST_FOR_EACH (f##_file, (p)->files)                                                           \
        for (function *f = f##_file->imports;                                                      \
             f < f##_file->imports + f##_file->image.imports.count; f++)

typedef VECTOR(function *) functions;

void name_yield(program *p, const char *name) {
    bool found = false;
    EACH_IMPORT (f, p)
        if (f->name && is_named(f, name) && (found = true))
            f->role = YIELDS;
    EACH_FUNCTION (f, p)
        if (is_named(f, name) && (found = true))
            f->role = YIELDS;
    if (!found)
        die("--yield: no function is named %s. It may have been inlined everywhere; in a stripped "
            "file, give its address",
            printable(name));
}

static bool needs_closer_look(const function *f) {
    EACH_REFERENCE (r, f) {
        role called = r->target ? r->target->role : UNKNOWN;
        if (called == SETS_JUMP || called == GETS_CONTEXT || called == MAKES_THREAD ||
            called == RUNS_CALLBACK || called == RUNS_ONCE ||
            (r->kind == TAKES_ADDRESS && r->target && f->calls_register) ||
            (r->kind == CALLS_POINTER && f->uses_thread_pointer))
            return true;
    }
    return f->loads_stack_pointer;
}

void find_switches(program *p) {
    static body b;
    EACH_FUNCTION (f, p) {
        if (!needs_closer_look(f) || !read_body(&b, f))
            continue;
        VECTOR_FOR_EACH (i, b.code) {
            f->own_site = i->hazards && !f->own ? i->address : f->own_site;
            f->own |= i->hazards;
        }
    }
}

static bool is_switch(const function *f) {
    return f->role == SWITCHES || f->role == BACKEND_SWITCH || f->role == YIELDS;
}

static void spread_reach(program *p) {
    functions pending = {0};
    EACH_IMPORT (f, p)
        if ((f->reaches_switch = is_switch(f)))
            VECTOR_ADD(pending, f);
    EACH_FUNCTION (f, p)
        if ((f->reaches_switch = is_switch(f) || (f->own && !f->role)))
            VECTOR_ADD(pending, f);
    while (pending.count) {
        const function *f = pending.items[--pending.count];
        EACH_CALLER (c, f)
            if (!c->caller->reaches_switch && !c->caller->role) {
                c->caller->reaches_switch = true;
                VECTOR_ADD(pending, c->caller);
            }
    }
    free(pending.items);
}

/* Of a switch in `f` that may be a yield or a resume, what counts. */
static hazards doubtful_in(const function *f, hazards risks) {
    return f->resumes ? 0 : f->keeps_exceptions ? risks & ~HAZARD(HANDLERS) : risks;
}

static void seed(function *f, functions *pending) {
    EACH_REFERENCE (r, f) /* the second is Boost's, from 1.88 */
        f->keeps_exceptions |=
            is_call(r) && (r->target->role == GIVES_EXCEPTIONS ||
                           (r->target->name && strstr(r->target->name, "manage_exception_state")));
    if (f->role == YIELDS)
        f->hazards = f->certain = ALL_HAZARDS;
    else if (is_switch(f))
        f->hazards = f->role == SWITCHES ? ALL_HAZARDS : f->file->coro_hazards;
    else if (f->checks_self || f->is_stackless)
        f->hazards = f->certain = f->file->coro_hazards;
    else if (!f->role)
        f->hazards = doubtful_in(f, f->own);
    if (f->hazards)
        VECTOR_ADD(*pending, f);
}

/* Breadth first, so that the chains of calls which findings show are short. */
static void spread_hazards(program *p) {
    functions pending = {0};
    EACH_IMPORT (f, p)
        seed(f, &pending);
    EACH_FUNCTION (f, p)
        seed(f, &pending);
    for (size_t n = 0; n < pending.count; n++) {
        const function *f = pending.items[n];
        EACH_CALLER (c, f) {
            function *caller = c->caller;
            hazards risks =
                f->certain | (caller->checks_self ? 0 : doubtful_in(caller, f->hazards));
            if (caller->role || !((risks & ~caller->hazards) | (f->certain & ~caller->certain)))
                continue;
            EACH_BIT (one, risks & ~caller->hazards)
                caller->via[one] = c->by;
            caller->hazards |= risks;
            caller->certain |= f->certain;
            VECTOR_ADD(pending, caller);
        }
    }
    free(pending.items);
}

void find_yields(program *p) {
    LIST_FOR_EACH (in, p->files)
        identify_backend(in);
    spread_reach(p);
    find_coro_calls(p);
    spread_hazards(p);
}

static bool leads_to_refusal(const body *b, uint32_t n) {
    enum { LONGEST_WAY = 8 };
    for (int steps = 0; n < b->decoded_count && steps < LONGEST_WAY; steps++) {
        const instruction *i = &b->code.items[n];
        if (i->cites_check || (i->operation >= CALL && i->callee))
            return i->cites_check || (i->operation != BRANCH && i->callee->role == REFUSES_SELF);
        if (i->operation >= CALL && i->operation != JUMP)
            return false;
        n = i->operation == JUMP ? i->target : n + 1;
    }
    return false;
}

/* If that instruction checks `self`, the one that follows when all is well. */
static uint32_t past_check(const body *b, uint32_t n) {
    const instruction *i = &b->code.items[n];
    if (i->operation >= CALL && i->callee)
        return i->callee->role == (i->operation == BRANCH ? REFUSES_SELF : CHECKS_SELF) ? n + 1
                                                                                        : NOWHERE;
    if (i->operation != BRANCH)
        return NOWHERE;
    return leads_to_refusal(b, i->target) ? n + 1
           : leads_to_refusal(b, n + 1)   ? i->target
                                          : NOWHERE;
}

static void mark_coro_yield(const body *b, instruction *i) {
    i->is_coro_yield = true;
    i->hazards = b->of->file->coro_hazards;
}

/* The first switch after each check. A backend of threads has none, so the check stands for it. */
static void mark_coro_yields(body *b) {
    VECTOR(uint32_t) pending = {0};
    for (uint32_t n = 0; n < b->decoded_count; n++) {
        uint32_t next = past_check(b, n);
        if (next != NOWHERE && b->of->reaches_switch) {
            VECTOR_ADD(pending, next);
        } else if (next != NOWHERE) {
            mark_coro_yield(b, &b->code.items[n]);
            b->code.items[n].waits_past = next == n + 1;
        }
    }
    bool *is_seen = allocated(calloc(b->code.count, sizeof *is_seen));
    while (pending.count) {
        uint32_t n = pending.items[--pending.count];
        if (n >= b->decoded_count || is_seen[n])
            continue;
        is_seen[n] = true;
        instruction *i = &b->code.items[n];
        bool switches =
            i->hazards || (i->operation >= CALL && i->callee && i->callee->reaches_switch);
        if (switches)
            mark_coro_yield(b, i);
        if (i->operation == BRANCH || (!switches && goes_on(i)))
            VECTOR_ADD(pending, n + 1);
        if (i->operation == BRANCH || (!switches && i->operation == JUMP))
            VECTOR_ADD(pending, i->target);
    }
    free(is_seen);
    free(pending.items);
}

void mark_yields(body *b) {
    const function *f = b->of;
    if (f->checks_self && !f->is_stackless)
        mark_coro_yields(b);
    VECTOR_FOR_EACH (i, b->code) {
        const function *callee = i->operation >= CALL ? i->callee : NULL;
        if (f->is_stackless && i->operation == RETURN)
            mark_coro_yield(b, i);
        else if (!i->is_coro_yield)
            i->hazards = doubtful_in(f, i->hazards | (callee ? callee->hazards : 0)) |
                         (callee ? callee->certain : 0);
    }
}
