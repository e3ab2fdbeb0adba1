/* What a call does to its caller's state. A known function has a fixed summary. Any other gets one
   when it has been followed, which is before its callers are. */
#include "walk.h"

#include <string.h>

enum {
    LARGEST_WRAPPER = 256,
    LONGEST_SET_UP = 64,  /* of a call, in instructions */
    OUTGOING_BYTES = 128, /* of arguments on the stack */
    OBJECT_BYTES = 64,    /* that a callee may change, from an address in the frame */
};

#define FIRST_ARGUMENT                                                                             \
    { .kind = ARGUMENT, .origin = BIT(0) }
#define WITHIN_FIRST                                                                               \
    { .kind = ARGUMENT, .origin = BIT(0), .number = SOME_NUMBER }
#define TAKES(what, how, outcome)                                                                  \
    {                                                                                              \
        .result.kind = (outcome), .hold_count = 1, .holds = {                                      \
            {FIRST_ARGUMENT, 0, what, how, (how) == SOMETIMES, false}                              \
        }                                                                                          \
    }

static const summary known[] = {
    [GIVES_ADDRESS] = {.result.kind = THREAD_ADDRESS},
    [GIVES_EXCEPTIONS] = {.result.kind = THREAD_ADDRESS},
    [GIVES_ERRNO] = {.result.kind = THREAD_ERRNO},
    [GIVES_SELF] = {.result.kind = THREAD_SELF},
    [TAKES_LOCK] = TAKES(MUTEX, ALWAYS, HELD_IF_ZERO),
    [TRIES_LOCK] = TAKES(MUTEX, SOMETIMES, HELD_IF_ZERO),
    [DROPS_LOCK] = TAKES(CALLERS_MUTEX, ALWAYS, ANYTHING),
    [TAKES_GUARD] = TAKES(GUARD, SOMETIMES, HELD_UNLESS_ZERO),
    [BEGINS_CATCH] = TAKES(HANDLER, ALWAYS, ANYTHING),
    [RETURNS_FIRST] = {.result = FIRST_ARGUMENT},
    [RETURNS_WITHIN] = {.result = WITHIN_FIRST},
    [RETURNS_SECOND] = {.result = {.kind = ARGUMENT, .origin = BIT(1)}},
    [RETURNS_THIRD] = {.result = {.kind = ARGUMENT, .origin = BIT(2)}},
    [STORES_END] = {.outputs[1].value = WITHIN_FIRST},
};

static const summary *summary_of(const instruction *i) {
    const function *f = i->is_callback ? NULL : i->callee;
    if (f && f->role < sizeof known / sizeof *known && f->role != UNKNOWN)
        return &known[f->role];
    return f && f->summary ? f->summary : &known[UNKNOWN];
}

/* A value of the callee's, as its caller sees it. */
static value in_caller(const walk *w, const instruction *i, const value *arguments, value v) {
    if (is_threads(v) || is_outcome(v))
        return (value){.kind = v.kind, .origin = w->at};
    if (v.kind != ARGUMENT)
        return v.kind == THREAD_CONTENT ||
                       (v.kind == CONSTANT && i->callee->file == w->body.of->file)
                   ? v
                   : (value){0};
    value result = arguments[__builtin_ctz(v.origin)];
    EACH_BIT (position, v.origin)
        result = either(result, arguments[position]);
    return v.number ? moved_by(result, v.number) : result;
}

/* The callee may read what it is pointed to, and may write it. */
static void pass_object(walk *w, state *s, int64_t offset) {
    for (int n = s->slot_count; n--;) {
        slot *one = &s->slots[n];
        uint64_t distance = (uint64_t)one->offset - (uint64_t)offset;
        if (!distance && is_threads(one->value))
            use_value(w, one->value);
        if (distance < OBJECT_BYTES && (one->value.kind == CONSTANT || one->value.kind == NOT_NULL))
            *one = s->slots[--s->slot_count];
    }
}

/* Otherwise what was just written near the stack pointer is a spill. */
static bool may_pass_on_stack(const walk *w) {
    const instruction *code = w->body.code.items;
    for (uint32_t n = w->at; n-- && w->at - n < LONGEST_SET_UP && code[n].operation != CALL;)
        if (code[n].operation == PUSH || code[n].writes & BIT(R9))
            return true;
    return false;
}

static void pass_arguments(walk *w, state *s, const instruction *i, const value *arguments) {
    bool asks_if_moved = i->callee && i->callee->role == COMPARES_THREADS &&
                         is_threads(arguments[0]) && is_threads(arguments[1]) &&
                         !arguments[0].since != !arguments[1].since;
    for (int n = 0; n < ARGUMENT_COUNT && !asks_if_moved; n++) {
        use_value(w, arguments[n]);
        if (arguments[n].kind == IN_FRAME)
            pass_object(w, s, arguments[n].number);
    }
    for (slot *one = s->slots; one < s->slots + s->slot_count; one++) {
        if (one->is_outgoing &&
            (uint64_t)one->offset - (uint64_t)s->registers[RSP].number < OUTGOING_BYTES &&
            may_pass_on_stack(w))
            use_value(w, one->value);
        one->is_outgoing = false;
    }
    if (i->from.kind == MEMORY)
        use_operand(w, s, i->from);
}

static void pass_to_late_use(walk *w, value v, const late_use *later) {
    finding *found = is_threads(v) ? add_finding(w, TLS_ADDRESS + (v.kind - THREAD_ADDRESS),
                                                 v.origin, later->wait)
                                   : NULL;
    if (found)
        found->use = later->use;
    EACH_BIT (position, v.kind == ARGUMENT ? v.origin : 0)
        w->passed_on[position] = later;
}

void wait_here(walk *w, state *s, const hold *spared) {
    static const struct {
        hazard risk;
        tag tag;
    } of_kind[] = {[MUTEX] = {LOCKS, LOCK_YIELD},
                   [GUARD] = {GUARDS, STATIC_INIT},
                   [HANDLER] = {HANDLERS, CXX_CATCH}};
    const instruction *i = &w->body.code.items[w->at];
    const hold *callers = hold_of(s, CALLERS_MUTEX, (value){0});
    for (const hold *h = s->holds; h < s->holds + s->hold_count; h++)
        if (h != spared && h->kind != CALLERS_MUTEX && h->certainty != PROBABLY_NOT &&
            i->hazards & HAZARD(of_kind[h->kind].risk))
            add_finding(w, of_kind[h->kind].tag, h->site, waiting_at(w, w->at));
    if (i->is_once && i->hazards & HAZARD(GUARDS))
        add_finding(w, STATIC_INIT, w->at, waiting_at(w, w->at));
    if (!callers && spared && spared->kind == CALLERS_MUTEX)
        callers = spared;
    if (i->hazards & HAZARD(LOCKS)) {
        *(callers ? &w->waits_unlocked : &w->waits_otherwise) = true;
        w->unlocked = callers ? callers->lock : w->unlocked;
    }
    if (i->hazards & HAZARD(THREAD_LOCALS))
        cross_switch(s, w->at);
}

static void wait_in_callee(walk *w, state *s, const instruction *i, const value *arguments) {
    const summary *callee = summary_of(i);
    for (int n = 0; n < ARGUMENT_COUNT; n++)
        if (callee->late_uses[n] && i->hazards & HAZARD(THREAD_LOCALS) && !i->is_coro_yield)
            pass_to_late_use(w, arguments[n], callee->late_uses[n]);
    hold callers = {.kind = CALLERS_MUTEX};
    const hold *spared = NULL;
    if (callee->unlocks_to_wait) {
        callers.lock = in_caller(w, i, arguments, callee->unlocked);
        spared = hold_of(s, MUTEX, callers.lock);
        spared = spared ? spared : &callers;
    }
    wait_here(w, s, spared);
}

static bool release(state *s, hold_kind kind, value lock) {
    hold *h = hold_of(s, kind, lock);
    if (h && h->certainty == ALWAYS)
        remove_hold(s, h);
    else if (h)
        h->certainty = PROBABLY_NOT;
    return h;
}

static void unlock(walk *w, state *s, hold unlocked) {
    w->has_unlocked = true;
    /* A std::unique_lock's destructor may unlock, after its owner has. */
    if (!release(s, MUTEX, unlocked.lock) && (unlocked.certainty == ALWAYS || !w->has_locked))
        add_hold(s, unlocked);
}

static void clobber(walk *w, state *s, unsigned registers) {
    EACH_BIT (r, registers)
        s->registers[r] = (value){0};
    s->flags = (value){0};
    w->written |= registers;
}

/* What the callee is about to replace is not passed to it. */
static void forget_outputs(state *s, const summary *callee, const value *arguments) {
    for (int n = 0; n < ARGUMENT_COUNT; n++) {
        value address = moved_by(arguments[n], callee->outputs[n].offset);
        if (callee->outputs[n].value.kind && address.kind == IN_FRAME &&
            address.number != SOME_NUMBER)
            forget_slots(s, address.number, sizeof(uint64_t));
    }
}

static void take_outputs(walk *w, state *s, const instruction *i, const value *arguments) {
    for (int n = 0; n < ARGUMENT_COUNT; n++) {
        const output *stored = &summary_of(i)->outputs[n];
        if (!stored->value.kind)
            continue;
        value v = in_caller(w, i, arguments, stored->value);
        value address = moved_by(arguments[n], stored->offset);
        if (address.kind == IN_FRAME && address.number != SOME_NUMBER)
            set_slot(s, address.number, sizeof(uint64_t), v);
        note_output(w, s, address, v);
    }
}

void perform_call(walk *w, state *s, const instruction *i, state *thrown) {
    if (i->calls_descriptor) { /* an offset, which for a dlopened object differs between threads */
        clobber(w, s, BIT(RAX));
        s->registers[RAX] = (value){.kind = THREAD_ADDRESS, .origin = w->at};
        if (thrown)
            memcpy(thrown, s, state_size(s));
        return;
    }
    const summary *callee = summary_of(i);
    role called = i->callee && !i->is_callback ? i->callee->role : UNKNOWN;
    value arguments[ARGUMENT_COUNT];
    for (unsigned n = 0; n < ARGUMENT_COUNT; n++)
        arguments[n] = s->registers[argument_register(n)];
    forget_outputs(s, callee, arguments);
    pass_arguments(w, s, i, arguments);
    if (i->hazards)
        wait_in_callee(w, s, i, arguments);
    bool is_plain = i->callee && !i->hazards && !i->is_callback;
    clobber(w, s, SCRATCH_REGISTERS & ~(is_plain ? i->callee->preserved : 0u));
    if (!is_plain || !i->callee->preserved)
        forget_slots(s, VECTOR_SLOTS, VECTOR_SLOTS);

    if (called == DROPS_GUARD || called == ENDS_CATCH)
        release(s, called == DROPS_GUARD ? GUARD : HANDLER,
                called == DROPS_GUARD ? arguments[0] : (value){0});
    hold holds[SUMMARY_HOLDS];
    for (int n = 0; n < callee->hold_count; n++) {
        holds[n] = callee->holds[n];
        holds[n].lock = in_caller(w, i, arguments, holds[n].lock);
        holds[n].lock.since = 0;
        holds[n].site = w->at;
        holds[n].is_recorded = false;
        if (holds[n].kind == CALLERS_MUTEX)
            unlock(w, s, holds[n]);
    }
    if (thrown)
        memcpy(thrown, s, state_size(s));
    for (int n = 0; n < callee->hold_count; n++)
        if (holds[n].kind != CALLERS_MUTEX) {
            add_hold(s, holds[n]);
            w->has_locked |= holds[n].kind == MUTEX;
        }
    take_outputs(w, s, i, arguments);
    if (callee->result.kind)
        s->registers[RAX] = in_caller(w, i, arguments, callee->result);
}

void learn_from_flags(state *s, bool is_zero) {
    hold *h = is_outcome(s->flags) ? hold_from(s, s->flags.origin) : NULL;
    if (h && is_zero != (s->flags.kind == HELD_IF_ZERO))
        remove_hold(s, h);
    else if (h && h->certainty == SOMETIMES)
        h->certainty = ALWAYS;
}

/* A lock that only some paths return with is most often on a path that cannot be taken. It counts
   where the result or an argument tells, or in a wrapper such as `if (threaded) lock(m)`. */
static bool is_handed_over(const walk *w, const hold *h) {
    value result = w->exit.registers[RAX];
    return h->kind != HANDLER && h->certainty != PROBABLY_NOT &&
           (h->certainty == ALWAYS || h->is_recorded ||
            (is_outcome(result) && result.origin == h->site) ||
            (!h->is_tried && !w->has_unlocked && w->body.of->range.size <= LARGEST_WRAPPER));
}

/* std::lock locks one, tries the rest, and backs off until it has them all. Its paths cannot be
   told apart, so it is known by its name or by what it may return with. */
static bool takes_several(const walk *w) {
    bool has_waited = false, has_tried = false;
    for (const hold *h = w->exit.holds; h < w->exit.holds + w->exit.hold_count; h++)
        if (h->kind == MUTEX && h->certainty == SOMETIMES)
            *(h->is_tried ? &has_tried : &has_waited) = true;
    return (w->has_locked && locks_several(w->body.of->name)) ||
           (has_waited && has_tried && w->has_unlocked && !is_outcome(w->exit.registers[RAX]));
}

static void summarise_locks(walk *w, summary *to) {
    state *s = &w->exit;
    if (takes_several(w)) { /* one hold stands for them all, and any unlock releases it */
        to->holds[to->hold_count++] = (hold){.kind = MUTEX, .certainty = SOMETIMES};
        to->result = (value){0};
        return;
    }
    for (int n = 0; n < s->hold_count; n++) {
        if (s->holds[n].kind != CALLERS_MUTEX)
            continue;
        hold *retaken = hold_of(s, MUTEX, s->holds[n].lock);
        if (retaken && retaken->certainty != PROBABLY_NOT)
            retaken->certainty = PROBABLY_NOT;
        else if (to->hold_count < SUMMARY_HOLDS)
            to->holds[to->hold_count++] = s->holds[n];
    }
    uint32_t last_site = NOWHERE;
    for (const hold *h = s->holds; h < s->holds + s->hold_count; h++)
        if (h->kind != CALLERS_MUTEX && is_handed_over(w, h) && to->hold_count < SUMMARY_HOLDS) {
            to->holds[to->hold_count] = *h;
            to->holds[to->hold_count++].is_tried |= is_outcome(to->result);
            last_site = h->site;
        }
    if (is_outcome(to->result) && to->result.origin != last_site)
        to->result = (value){0};
}

void summarise(walk *w) {
    summary made = {.unlocks_to_wait = w->waits_unlocked && !w->waits_otherwise,
                    .unlocked = w->unlocked};
    bool matters = made.unlocks_to_wait;
    for (int n = 0; n < ARGUMENT_COUNT; n++) {
        made.late_uses[n] =
            w->late_uses[n].use ? copy_of(&w->late_uses[n], sizeof(late_use)) : w->passed_on[n];
        made.outputs[n] = w->outputs[n];
        matters |= made.late_uses[n] || made.outputs[n].value.kind;
    }
    if (w->has_exit) {
        value result = w->exit.registers[RAX];
        /* `current ? current : &this_threads_own` is how libraries find the running coroutine. */
        if (result.kind == THREAD_ADDRESS && result.number == OR_CONTENT)
            result = (value){.kind = THREAD_CONTENT};
        if (result.kind >= HELD_IF_ZERO && !result.since)
            made.result = result;
        summarise_locks(w, &made);
    }
    function *f = w->body.of;
    f->preserved = (uint16_t)(SCRATCH_REGISTERS & ~w->written);
    if (matters || made.result.kind || made.hold_count)
        f->summary = copy_of(&made, sizeof made);
}
