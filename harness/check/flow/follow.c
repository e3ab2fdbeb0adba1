/* The order of the work: callees before their callers, and a function's blocks in reverse
   postorder, again and again until no loop carries anything new. A block runs from one jump's
   target to the next, past any branches out of it. */
#include "walk.h"

#include <string.h>

enum { MOST_SWEEPS = 64, MOST_STATE_BYTES = 256 << 20, LARGEST_HELPER = 128 };

typedef struct {
    state *saved;
    uint32_t rank; /* in postorder, from 1; 0 if it is never reached */
    bool is_start, is_seen;
} block;

/* The search is at `at`, and has taken `taken` of that instruction's ways on. */
typedef struct {
    uint32_t start, at, taken;
} search_step;

typedef struct {
    walk walk;
    VECTOR(block) blocks; /* one for each instruction, of which the starts count */
    VECTOR(uint32_t) order;
    VECTOR(search_step) path;
    uint32_t rank_in_hand;
    size_t state_bytes;
    bool is_unsettled, has_lost_slot;
    state current, other;
} follower;

static void find_starts(follower *fl) {
    const body *b = &fl->walk.body;
    VECTOR_RESERVE(fl->blocks, b->code.count);
    block *blocks = memset(fl->blocks.items, 0, b->code.count * sizeof *blocks);
    blocks[b->entry].is_start = true;
    VECTOR_FOR_EACH (target, b->targets)
        blocks[*target].is_start = true;
    for (uint32_t n = 0; n < b->decoded_count; n++)
        if (b->code.items[n].target != NOWHERE)
            blocks[b->code.items[n].target].is_start = true;
}

/* The start of the block's next successor, or NOWHERE when it has no more. */
static uint32_t next_successor(follower *fl, search_step *step) {
    const body *b = &fl->walk.body;
    while (step->at != NOWHERE) {
        const instruction *i = &b->code.items[step->at];
        fl->blocks.items[step->at].is_seen = true;
        if (i->operation == JUMP_TO_ANY)
            return step->taken < i->target_count ? b->targets.items[i->target + step->taken++]
                                                 : NOWHERE;
        if (i->target != NOWHERE && !step->taken++)
            return i->target;
        uint32_t next = goes_on(i) ? step->at + 1 : NOWHERE;
        bool ends = next == NOWHERE || fl->blocks.items[next].is_start;
        *step = (search_step){step->start, ends ? NOWHERE : next, 0};
        if (ends)
            return next;
    }
    return NOWHERE;
}

static void order_blocks(follower *fl) {
    uint32_t entry = fl->walk.body.entry;
    find_starts(fl);
    fl->order.count = 0;
    VECTOR_ADD(fl->path, entry, entry, 0);
    while (fl->path.count) {
        search_step *step = &fl->path.items[fl->path.count - 1];
        uint32_t next = next_successor(fl, step);
        if (next == NOWHERE) {
            VECTOR_ADD(fl->order, step->start);
            fl->blocks.items[step->start].rank = (uint32_t)fl->order.count;
            fl->path.count--;
        } else if (!fl->blocks.items[next].is_seen) {
            VECTOR_ADD(fl->path, next, next, 0);
        }
    }
}

static void save(follower *fl, block *to, const state *s) {
    size_t had = to->saved ? state_size(to->saved) : 0, size = state_size(s);
    fl->state_bytes += size - had;
    if (!to->saved || size > had)
        to->saved = allocated(realloc(to->saved, size));
    memcpy(to->saved, s, size);
}

static void flow(follower *fl, const state *s, uint32_t target) {
    static state merged;
    block *to = &fl->blocks.items[target];
    bool loops_back = to->rank >= fl->rank_in_hand;
    if (fl->state_bytes > MOST_STATE_BYTES)
        return;
    if (to->saved) {
        memcpy(&merged, to->saved, state_size(to->saved));
        if (!merge_states(&merged, s, loops_back))
            return;
        s = &merged;
    }
    fl->has_lost_slot |= s->has_lost_slot;
    fl->is_unsettled |= loops_back;
    save(fl, to, s);
}

static void leave(follower *fl, state *s) {
    walk *w = &fl->walk;
    fl->has_lost_slot |= s->has_lost_slot;
    s->slot_count = 0;
    if (w->has_exit)
        merge_states(&w->exit, s, false);
    else
        memcpy(&w->exit, s, state_size(s));
    w->has_exit = true;
}

static void switch_here(walk *w, state *s, const instruction *i) {
    wait_here(w, s, NULL);
    if (i->is_coro_yield && !w->body.of->reaches_switch)
        return; /* it only stands for the switch */
    EACH_BIT (r, SCRATCH_REGISTERS)
        s->registers[r] = (value){0};
    s->registers[RSP] = moved_by(s->registers[RSP], i->to.number);
    w->written |= SCRATCH_REGISTERS;
}

static void jump(follower *fl, state *s, const instruction *i, bool waits) {
    if (i->target == NOWHERE) {
        perform_call(&fl->walk, s, i, NULL);
        if (!i->callee || i->is_callback || may_return(i->callee))
            leave(fl, s);
        return;
    }
    if (waits)
        switch_here(&fl->walk, s, i);
    flow(fl, s, i->target);
}

static void branch(follower *fl, state *s, const instruction *i) {
    state *taken = memcpy(&fl->other, s, state_size(s));
    if (i->condition != ON_OTHER) {
        learn_from_flags(taken, i->condition == ON_ZERO);
        learn_from_flags(s, i->condition != ON_ZERO);
        if (!fl->blocks.items[fl->walk.at].is_start) {
            learn_from_test(taken, i - 1, i->condition == ON_ZERO);
            learn_from_test(s, i - 1, i->condition != ON_ZERO);
        }
    }
    jump(fl, taken, i, i->hazards && !i->waits_past);
    if (i->hazards && i->waits_past)
        switch_here(&fl->walk, s, i);
}

static void transfer(follower *fl, state *s, const instruction *i) {
    walk *w = &fl->walk;
    switch (i->operation) {
    case CALL:
        perform_call(w, s, i, i->target == NOWHERE ? NULL : &fl->other);
        if (i->target != NOWHERE)
            flow(fl, &fl->other, i->target);
        break;
    case BRANCH:
        branch(fl, s, i);
        break;
    case JUMP:
        jump(fl, s, i, i->hazards);
        break;
    case JUMP_TO_POINTER: /* with no frame left, it may be a tail call */
        if (i->target != NOWHERE)
            flow(fl, s, i->target);
        if (s->registers[RSP].number == 0) {
            perform_call(w, s, i, NULL);
            leave(fl, s);
        }
        break;
    case JUMP_TO_ANY:
        for (uint32_t n = 0; n < i->target_count; n++)
            flow(fl, s, w->body.targets.items[i->target + n]);
        break;
    case RETURN:
        if (i->hazards)
            switch_here(w, s, i);
        use_value(w, s->registers[RAX]);
        leave(fl, s);
        break;
    default:
        break;
    }
}

static void run_block(follower *fl, uint32_t start) {
    walk *w = &fl->walk;
    const block *blocks = fl->blocks.items;
    state *s = memcpy(&fl->current, blocks[start].saved, state_size(blocks[start].saved));
    fl->rank_in_hand = blocks[start].rank;
    for (w->at = start;;) {
        const instruction *i = &w->body.code.items[w->at];
        if (i->operation >= CALL)
            transfer(fl, s, i);
        else if (i->hazards)
            wait_here(w, s, NULL);
        else
            perform(w, s, i);
        if (!goes_on(i))
            return;
        if (blocks[++w->at].is_start) {
            flow(fl, s, w->at);
            return;
        }
    }
}

static void sweep(follower *fl) {
    walk *w = &fl->walk;
    w->sweep++;
    memset(w->late_uses, 0, sizeof w->late_uses);
    memset(w->passed_on, 0, sizeof w->passed_on);
    memset(w->outputs, 0, sizeof w->outputs);
    w->has_exit = w->has_locked = w->has_unlocked = w->waits_unlocked = w->waits_otherwise = false;
    w->written = 0;
    fl->is_unsettled = false;
    for (size_t n = fl->order.count; n--;)
        if (fl->blocks.items[fl->order.items[n]].saved)
            run_block(fl, fl->order.items[n]);
}

static void enter(follower *fl) {
    walk *w = &fl->walk;
    state *s = memset(&fl->current, 0, offsetof(state, slots));
    s->registers[RSP].kind = IN_FRAME;
    for (unsigned n = 0; n < ARGUMENT_COUNT; n++)
        s->registers[argument_register(n)] = (value){.kind = ARGUMENT, .origin = BIT(n)};
    fl->state_bytes = fl->has_lost_slot = 0;
    save(fl, &fl->blocks.items[w->body.entry], s);
    VECTOR_RESERVE(w->reported, w->body.code.count);
    memset(w->reported.items, 0, w->body.code.count * sizeof *w->reported.items);
    w->sweep = 0;
}

static void count_unreached(follower *fl) {
    const body *b = &fl->walk.body;
    for (uint32_t n = 0; n < b->decoded_count; n++) {
        const instruction *i = &b->code.items[n];
        b->of->file->unfollowed_instructions +=
            !fl->blocks.items[n].is_seen && i->operation != NOTHING && i->operation != STOP;
    }
}

static void follow(follower *fl, function *f) {
    walk *w = &fl->walk;
    if (!read_body(&w->body, f))
        return;
    mark_yields(&w->body);
    order_blocks(fl);
    count_unreached(fl);
    enter(fl);
    size_t earlier_findings = w->program->findings.count;
    do {
        w->program->findings.count = earlier_findings;
        sweep(fl);
    } while (fl->is_unsettled && w->sweep < MOST_SWEEPS);
    if (fl->is_unsettled || fl->has_lost_slot || fl->state_bytes > MOST_STATE_BYTES)
        set_problem(f->file, format("%s is too complex to follow", function_name(f)));
    summarise(w);
    VECTOR_FOR_EACH (start, fl->order)
        free(fl->blocks.items[*start].saved);
}

/* Most functions neither wait nor do anything that their callers need to know of. */
static bool is_worth_following(const function *f) {
    bool is_leaf = true;
    EACH_REFERENCE (r, f) {
        const function *callee = r->kind < TAKES_ADDRESS ? r->target : NULL;
        if (callee &&
            (callee->summary || (callee->role >= GIVES_ADDRESS && callee->role <= DROPS_GUARD)))
            return true;
        is_leaf &= r->kind >= TAKES_ADDRESS || callee == f || (callee && callee->preserved);
    }
    return f->hazards || f->uses_thread_pointer || is_leaf || f->range.size <= LARGEST_HELPER;
}

typedef struct {
    function *function;
    const function *part;
    uint32_t next;
} visit;

static function *next_callee(visit *v) {
    for (; v->part; v->part = v->part->next_part, v->next = 0)
        while (v->next < v->part->reference_count) {
            const reference *r = &v->part->references[v->next++];
            if (is_call(r) && !r->target->is_visited && !r->target->role && r->target->range.size)
                return r->target;
        }
    return NULL;
}

void find_hazards(program *p) {
    static follower fl;
    VECTOR(visit) path = {0};
    fl.walk.program = p;
    EACH_FUNCTION (root, p) {
        bool waits = root->hazards && root->may_be_in_coroutine && !root->role;
        for (function *f = waits && !root->is_visited ? root : NULL; f || path.count;) {
            if (f) {
                f->is_visited = true;
                VECTOR_ADD(path, f, f, 0);
            }
            visit *v = &path.items[path.count - 1];
            if ((f = next_callee(v)))
                continue;
            if (is_worth_following(v->function))
                follow(&fl, v->function);
            path.count--;
        }
    }
    free(path.items);
}
