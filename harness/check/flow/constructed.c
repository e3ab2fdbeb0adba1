/* A thread-local with a constructor is built by each thread that finds its guard clear. Compilers
   test the guard once in a function, and then reach the object through fs, so after a move they use
   one that was never built. The test therefore counts as getting the object's address, and is kept
   in a slot of its own. */
#include "walk.h"

enum { LONGEST_CONSTRUCTOR = 128 }; /* in instructions */

#define GUARD_SLOTS (INT64_C(1) << 62)

static bool is_threads_own(operand o) {
    return o.kind == MEMORY && o.is_in_thread && o.base == NO_REGISTER && o.index == NO_REGISTER &&
           o.number < 0;
}

/* The offset from the thread pointer, if the instruction may be adding one to it; otherwise 0. */
static int64_t offset_added(const instruction *i) {
    bool adds = i->operation == ADDRESS_OF || (i->operation == ADD && i->from.kind == IMMEDIATE);
    unsigned base = i->operation == ADD ? i->to.base : i->from.base;
    return adds && base != RSP && i->from.number < 0 ? i->from.number : 0;
}

/* Whether the code that runs if the guard at `test` is clear sets it, and builds at `offset`. */
static bool constructs(const body *b, uint32_t test, int64_t offset) {
    const instruction *code = b->code.items, *branch = &code[test + 1];
    int64_t guard = code[test].to.number;
    uint32_t start = branch->condition == ON_ZERO ? branch->target : test + 2;
    uint32_t end = branch->condition == ON_ZERO ? test + 2 : branch->target;
    bool sets_guard = false, builds = false;
    for (uint32_t n = start; n < b->decoded_count && n != end && n - start < LONGEST_CONSTRUCTOR &&
                             code[n].operation < JUMP;
         n++) {
        const instruction *i = &code[n];
        bool stores = i->operation == MOVE && is_threads_own(i->to);
        sets_guard |=
            stores && i->to.number == guard && i->from.kind == IMMEDIATE && i->from.number == 1;
        builds |= offset_added(i) == offset ||
                  (stores && (uint64_t)offset - (uint64_t)i->to.number < i->to.size);
    }
    return sets_guard && builds && offset != guard;
}

static bool may_test_guard(const instruction *i) {
    return i->operation == COMPARE && is_threads_own(i->to) && i->to.size == 1 &&
           i->from.kind == IMMEDIATE && !i->from.number && i[1].operation == BRANCH &&
           i[1].condition != ON_OTHER;
}

void follow_guards(walk *w, state *s, const instruction *i) {
    if (may_test_guard(i)) {
        set_slot(s, GUARD_SLOTS + (int32_t)i->to.number, 1,
                 (value){.kind = THREAD_ADDRESS, .origin = w->at});
        return;
    }
    int64_t offset = is_threads_own(i->to)     ? i->to.number
                     : is_threads_own(i->from) ? i->from.number
                                               : offset_added(i);
    if (!offset ||
        (offset_added(i) &&
         s->registers[i->operation == ADD ? i->to.base : i->from.base].kind != THREAD_ADDRESS))
        return;
    for (const slot *one = s->slots; one < s->slots + s->slot_count; one++)
        if (one->offset >= GUARD_SLOTS + INT32_MIN && one->value.since && is_threads(one->value) &&
            may_test_guard(&w->body.code.items[one->value.origin]) &&
            constructs(&w->body, one->value.origin, offset))
            use_value(w, one->value);
}
