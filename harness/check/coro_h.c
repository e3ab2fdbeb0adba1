/* With coro.h, a yield and a resume make the same switch. What tells them apart is the misuse check
   before it: a yield may refuse its `self`, and a resume may call coro_resume_claim. */
#include "program.h"

enum { LARGEST_HELPER = 96, DEEPEST_HELPER = 3 };

static hazards hazards_in_note(const char *note) {
    words has = split(note, ' ');
    bool stack = contains(has, "stack"), shares_thread = contains(has, "same-thread");
    return (stack && shares_thread && contains(has, "migrates") ? HAZARD(THREAD_LOCALS) : 0) |
           (shares_thread ? HAZARD(LOCKS) : 0) | (stack ? HAZARD(GUARDS) : 0);
}

/* Release 0.1 left no note. Its copying backend is known by a message, in the scan. */
static hazards hazards_without_note(const file *in) {
    bool switches = false;
    VECTOR_FOR_EACH (f, in->functions) {
        if (f->is_stackless)
            return HAZARD(LOCKS);
        switches |= f->own || f->role == SWITCHES;
    }
    for (const function *f = in->imports; f < in->imports + in->image.imports.count; f++)
        switches |= f->role == SWITCHES || f->role == BACKEND_SWITCH || f->role == CLAIMS;
    return switches || !in->uses_coro_h ? ALL_HAZARDS & ~HAZARD(HANDLERS) : HAZARD(GUARDS);
}

void identify_backend(file *in) {
    if (in->image.backend_notes.count)
        in->coro_hazards = 0;
    else if (!in->coro_hazards)
        in->coro_hazards = hazards_without_note(in);
    LIST_FOR_EACH (note, in->image.backend_notes)
        in->coro_hazards |= hazards_in_note(note);
}

static void mark_check(function *f, uint64_t site, int depth) {
    if (f->role || f->checks_self)
        return;
    if (f->reaches_switch || f->range.size > LARGEST_HELPER || !f->caller_count ||
        depth == DEEPEST_HELPER) {
        f->checks_self = true;
        f->own_site = f->own ? f->own_site : site;
        return;
    }
    f->role = may_return(f) ? CHECKS_SELF : REFUSES_SELF;
    EACH_CALLER (c, f)
        mark_check(c->caller, c->by->site, depth + 1);
}

/* A message may lie in a helper of the function that switches. */
static void mark_resumer(function *f, int depth) {
    f->resumes = true;
    if (!f->reaches_switch && depth < DEEPEST_HELPER)
        EACH_CALLER (c, f)
            if (!c->caller->resumes)
                mark_resumer(c->caller, depth + 1);
}

void find_coro_calls(program *p) {
    VECTOR(function *) resumers = {0};
    EACH_FUNCTION (f, p) {
        if (f->resumes || f->role == CLAIMS)
            VECTOR_ADD(resumers, f);
        EACH_REFERENCE (r, f) {
            role called = is_call(r) ? r->target->role : UNKNOWN;
            if (r->kind == CITES_CHECK || called == REFUSES_SELF)
                mark_check(f, r->site, 0);
            f->resumes |= called == CLAIMS;
        }
        if (f->is_stackless && f->caller_count) { /* nothing calls a body directly */
            f->is_stackless = false;
            EACH_CALLER (c, f)
                c->caller->is_stackless = !c->caller->caller_count;
        }
    }
    VECTOR_FOR_EACH (f, resumers)
        mark_resumer(*f, 0);
    free(resumers.items);
}
