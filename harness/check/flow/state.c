#include "state.h"

#include <string.h>

/* Past this many slots, only what can lead to a finding gets one. */
enum { SLOTS_FOR_ANYTHING = 32 };

size_t state_size(const state *s) {
    return offsetof(state, slots) + s->slot_count * sizeof(slot);
}

static bool is_equal(value a, value b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

value moved_by(value v, int64_t bytes) {
    if (is_outcome(v) || v.kind == THREAD_CONTENT || (v.kind == NOT_NULL && bytes) ||
        (v.kind == CONSTANT && bytes == SOME_NUMBER))
        return (value){0};
    if (v.kind != ANYTHING && !is_threads(v) && v.number != SOME_NUMBER)
        v.number = bytes == SOME_NUMBER ? bytes : (int64_t)((uint64_t)v.number + (uint64_t)bytes);
    return v;
}

static int danger(value v) {
    return v.kind < ARGUMENT ? 0 : (is_threads(v) ? 3 : 1) + !!v.since;
}

value either(value a, value b) {
    if (is_equal(a, b))
        return a;
    value worse = danger(b) > danger(a) ? b : a;
    if (!danger(worse))
        return (value){0};
    if (worse.kind == THREAD_ADDRESS && (a.kind == THREAD_CONTENT || b.kind == THREAD_CONTENT))
        worse.number = OR_CONTENT;
    if (a.kind == ARGUMENT && b.kind == ARGUMENT)
        worse.origin = a.origin | b.origin;
    if (worse.kind == ARGUMENT && (a.kind != b.kind || a.number != b.number))
        worse.number = SOME_NUMBER;
    return worse;
}

slot *slot_at(state *s, int64_t offset) {
    for (slot *one = s->slots; one < s->slots + s->slot_count; one++)
        if (one->offset == offset)
            return one;
    return NULL;
}

void forget_slots(state *s, int64_t offset, uint64_t size) {
    for (int n = s->slot_count; n--;) {
        uint64_t distance = (uint64_t)s->slots[n].offset - (uint64_t)offset;
        if (distance < size || -distance < s->slots[n].size)
            s->slots[n] = s->slots[--s->slot_count];
    }
}

static void add_slot(state *s, slot added) {
    if (added.value.kind == ANYTHING ||
        (!danger(added.value) && s->slot_count >= SLOTS_FOR_ANYTHING))
        return;
    if (s->slot_count < MOST_SLOTS)
        s->slots[s->slot_count++] = added;
    else
        s->has_lost_slot |= is_threads(added.value);
}

void set_slot(state *s, int64_t offset, uint8_t size, value v) {
    forget_slots(s, offset, size);
    add_slot(s, (slot){offset, v, size, v.since != 0});
}

static void make_stale(value *v, uint32_t index) {
    if (v->kind >= ARGUMENT && !v->since)
        v->since = index + 1;
}

void cross_switch(state *s, uint32_t index) {
    for (int r = 0; r < REGISTER_COUNT; r++)
        make_stale(&s->registers[r], index);
    for (int n = 0; n < s->slot_count; n++)
        make_stale(&s->slots[n].value, index);
}

static bool is_comparable(value a, value b) {
    return a.kind == b.kind && a.origin == b.origin && a.number != SOME_NUMBER &&
           b.number != SOME_NUMBER &&
           (a.kind == CONSTANT || a.kind == IN_FRAME || a.kind == ARGUMENT);
}

bool may_be_same_lock(value a, value b) {
    return !is_comparable(a, b) || a.number == b.number;
}

hold *hold_from(state *s, uint32_t site) {
    for (int n = s->hold_count; n--;)
        if (s->holds[n].site == site && s->holds[n].kind != CALLERS_MUTEX)
            return &s->holds[n];
    return NULL;
}

hold *hold_of(state *s, hold_kind kind, value lock) {
    hold *best = NULL;
    int best_score = 0;
    for (hold *h = s->holds; h < s->holds + s->hold_count; h++) {
        int score = 1 + is_comparable(h->lock, lock) + 2 * (h->certainty != PROBABLY_NOT);
        if (h->kind == kind && may_be_same_lock(h->lock, lock) && score >= best_score) {
            best = h;
            best_score = score;
        }
    }
    return best;
}

void remove_hold(state *s, hold *h) {
    memmove(h, h + 1, (size_t)(s->holds + --s->hold_count - h) * sizeof *h);
}

static bool is_same_taking(const hold *a, const hold *b) {
    return a->site == b->site && a->kind == b->kind &&
           (a->lock.kind != CONSTANT || may_be_same_lock(a->lock, b->lock));
}

/* With no room it is dropped, which leaves enough held for a finding. */
void add_hold(state *s, hold added) {
    for (int n = s->hold_count; n--;) {
        hold *h = &s->holds[n];
        if (is_same_taking(h, &added) ||
            (h->certainty == PROBABLY_NOT &&
             (s->hold_count == MOST_HOLDS || may_be_same_lock(h->lock, added.lock))))
            remove_hold(s, h);
    }
    if (s->hold_count < MOST_HOLDS)
        s->holds[s->hold_count++] = added;
}

/* How the locks of two paths correspond. */
typedef struct {
    state *ours;
    const state *theirs;
    const hold *partner[MOST_HOLDS]; /* of each of ours */
    bool is_paired[MOST_HOLDS];      /* each of theirs */
} meeting;

static void pair_holds(meeting *m, bool by_site) {
    for (int a = 0; a < m->ours->hold_count; a++)
        for (int b = 0; b < m->theirs->hold_count && !m->partner[a]; b++) {
            const hold *ours = &m->ours->holds[a], *theirs = &m->theirs->holds[b];
            bool is_alike = ours->kind == theirs->kind && ours->certainty != PROBABLY_NOT &&
                            theirs->certainty != PROBABLY_NOT &&
                            may_be_same_lock(ours->lock, theirs->lock);
            if (!m->is_paired[b] && (by_site ? is_same_taking(ours, theirs) : is_alike)) {
                m->partner[a] = theirs;
                m->is_paired[b] = true;
            }
        }
}

/* The kind of outcome that `v` is, on a path that has `h` or lacks it. */
static value_kind as_outcome(value v, const hold *h, uint32_t site) {
    if (is_outcome(v) && v.origin == (h ? h->site : site))
        return v.kind;
    if ((v.kind != CONSTANT && v.kind != NOT_NULL) || (h && h->certainty != ALWAYS))
        return ANYTHING;
    return (v.kind == CONSTANT && v.number == 0) == (h != NULL) ? HELD_IF_ZERO : HELD_UNLESS_ZERO;
}

static value outcome_of(value a, const hold *ours, value b, const hold *theirs) {
    const hold *h = ours ? ours : theirs;
    /* libstdc++'s try_lock succeeds without locking where there are no threads. */
    value held = ours ? a : b, other = ours ? b : a;
    if (h->is_tried && !(ours && theirs) && other.kind == CONSTANT && is_outcome(held) &&
        held.origin == h->site)
        return held;
    value_kind kind = as_outcome(a, ours, h->site);
    bool tells = h->kind != CALLERS_MUTEX && (!ours || !theirs || is_outcome(a) || is_outcome(b));
    return tells && kind && kind == as_outcome(b, theirs, h->site)
               ? (value){.kind = kind, .origin = h->site}
               : (value){0};
}

/* A flag that is 1 on the path with a lock and 0 on the path without tells whether it is held. */
static value meet(const meeting *m, value a, value b) {
    value v = either(a, b);
    if (v.kind || a.kind == ANYTHING || b.kind == ANYTHING)
        return v;
    for (int n = 0; n < m->ours->hold_count && !v.kind; n++)
        v = outcome_of(a, &m->ours->holds[n], b, m->partner[n]);
    for (int n = 0; n < m->theirs->hold_count && !v.kind; n++)
        if (!m->is_paired[n])
            v = outcome_of(a, NULL, b, &m->theirs->holds[n]);
    return is_outcome(a) && !is_equal(a, v) ? (value){0} : v;
}

static bool update(value *v, value to) {
    bool changed = !is_equal(*v, to);
    *v = to;
    return changed;
}

static bool merge_slots(const meeting *m) {
    state *s = m->ours;
    bool changed = false, is_matched[MOST_SLOTS];
    int their_count = m->theirs->slot_count;
    memset(is_matched, 0, (size_t)their_count);
    for (int n = s->slot_count; n--;) {
        slot *ours = &s->slots[n];
        const slot *theirs = n < their_count && m->theirs->slots[n].offset == ours->offset
                                 ? &m->theirs->slots[n]
                                 : slot_at((state *)m->theirs, ours->offset);
        if (theirs)
            is_matched[theirs - m->theirs->slots] = true;
        changed |= update(&ours->value, meet(m, ours->value, theirs ? theirs->value : (value){0}));
        if (ours->value.kind == ANYTHING)
            *ours = s->slots[--s->slot_count];
    }
    int count = s->slot_count;
    for (int n = 0; n < their_count; n++)
        if (!is_matched[n] && danger(m->theirs->slots[n].value))
            add_slot(s, m->theirs->slots[n]);
    return changed || s->slot_count != count;
}

static bool merge_holds(const meeting *m, bool loops_back) {
    state *s = m->ours;
    bool changed = false;
    for (int n = 0; n < s->hold_count; n++) {
        hold *ours = &s->holds[n];
        const hold *theirs = m->partner[n];
        uint8_t certainty = theirs ? theirs->certainty : SOMETIMES;
        changed |= certainty > ours->certainty;
        ours->certainty = certainty > ours->certainty ? certainty : ours->certainty;
        ours->is_recorded |= theirs && theirs->is_recorded;
        if (theirs)
            changed |= update(&ours->lock, either(ours->lock, theirs->lock));
    }
    for (int n = 0; n < m->theirs->hold_count && s->hold_count < MOST_HOLDS; n++) {
        hold theirs = m->theirs->holds[n];
        if (m->is_paired[n] || (loops_back && theirs.certainty == PROBABLY_NOT))
            continue;
        theirs.certainty = theirs.certainty == ALWAYS ? SOMETIMES : theirs.certainty;
        s->holds[s->hold_count++] = theirs;
        changed = true;
    }
    return changed;
}

bool merge_states(state *into, const state *other, bool loops_back) {
    meeting m = {.ours = into, .theirs = other};
    pair_holds(&m, true);
    pair_holds(&m, false);
    bool changed = update(&into->flags, meet(&m, into->flags, other->flags));
    /* The stack pointer differs only after an alloca, and the first path's will do. */
    for (int r = 0; r < REGISTER_COUNT; r++)
        if (r != RSP && !is_equal(into->registers[r], other->registers[r]))
            changed |=
                update(&into->registers[r], meet(&m, into->registers[r], other->registers[r]));
    changed |= merge_slots(&m);
    return merge_holds(&m, loops_back) || changed;
}
