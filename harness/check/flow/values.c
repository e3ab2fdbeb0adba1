/* How values move between registers and the frame. To copy a stale value is harmless. To read or
   write through it, compare it, or let it out of the function, is a use. */
#include "walk.h"

enum { WORD = 8, THREAD_SELF_OFFSET = 16 };

/* After an alloca or a realignment, the stack pointer starts a region of its own. */
#define NEW_REGION (-(INT64_C(1) << 32))

waiting waiting_at(const walk *w, uint32_t index) {
    const instruction *i = &w->body.code.items[index];
    bool is_call = i->operation >= CALL && i->callee && i->callee->hazards && !i->is_coro_yield;
    return (waiting){w->body.of, i->address, is_call ? i->callee : NULL, i->is_coro_yield};
}

finding *add_finding(walk *w, tag kind, uint32_t origin, waiting wait) {
    const instruction *code = w->body.code.items;
    if (w->reported.items[origin] == w->sweep || !w->body.of->may_be_in_coroutine)
        return NULL;
    w->reported.items[origin] = w->sweep;
    bool is_call = code[origin].operation >= CALL && !code[origin].is_callback;
    return VECTOR_ADD(w->program->findings, kind, w->body.of, code[w->at].address,
                      code[origin].address, is_call ? code[origin].callee : NULL, wait, 0);
}

void use_value(walk *w, value v) {
    if (!v.since)
        return;
    waiting wait = waiting_at(w, v.since - 1);
    if (is_threads(v)) {
        add_finding(w, TLS_ADDRESS + (v.kind - THREAD_ADDRESS), v.origin, wait);
        return;
    }
    EACH_BIT (position, v.origin)
        if (!w->late_uses[position].use)
            w->late_uses[position] = (late_use){wait, w->body.code.items[w->at].address};
}

void use_operand(walk *w, state *s, operand o) {
    if (o.kind == MEMORY) {
        use_value(w, s->registers[o.base]);
        use_value(w, s->registers[o.index]);
    }
}

static bool locate(const state *s, operand o, int64_t *offset) {
    value base = s->registers[o.base];
    if (o.kind == VECTOR_REGISTER)
        *offset = VECTOR_SLOTS + o.number;
    else if (o.kind == MEMORY && o.index == NO_REGISTER && base.kind == IN_FRAME &&
             base.number != SOME_NUMBER)
        *offset = moved_by(base, o.number).number;
    else
        return false;
    return true;
}

static value narrowed(value v, uint8_t size) {
    return size >= WORD || v.kind == CONSTANT || is_outcome(v) || v.kind == THREAD_SELF
               ? v
               : (value){0};
}

static value load(walk *w, state *s, operand o) {
    int64_t offset;
    if (o.kind == REGISTER)
        return narrowed(s->registers[o.base], o.size);
    if (o.kind == IMMEDIATE)
        return (value){.kind = CONSTANT, .number = o.number};
    if (locate(s, o, &offset)) {
        const slot *found = slot_at(s, offset);
        return found ? narrowed(found->value, o.size) : (value){0};
    }
    use_operand(w, s, o);
    if (o.is_in_thread && o.base == NO_REGISTER && o.index == NO_REGISTER && o.size == WORD &&
        (o.number == 0 || o.number == THREAD_SELF_OFFSET))
        return (value){.kind = o.number ? THREAD_SELF : THREAD_ADDRESS, .origin = w->at};
    bool is_content = o.kind == MEMORY && o.size == WORD &&
                      (o.is_in_thread || s->registers[o.base].kind == THREAD_ADDRESS);
    return (value){.kind = is_content ? THREAD_CONTENT : ANYTHING};
}

static void set_register(state *s, unsigned number, value v) {
    if (number == RSP && (v.kind != IN_FRAME || v.number == SOME_NUMBER))
        v = moved_by(s->registers[RSP], NEW_REGION);
    s->registers[number] = v;
}

void note_output(walk *w, state *s, value address, value v) {
    if (address.kind != ARGUMENT || address.number == SOME_NUMBER)
        return;
    hold *tried = is_outcome(v) ? hold_from(s, v.origin) : NULL;
    if (tried)
        tried->is_recorded = true;
    if (is_threads(v) && !v.since && v.number != OR_CONTENT)
        EACH_BIT (position, address.origin)
            w->outputs[position] = (output){address.number, v};
}

static void store(walk *w, state *s, operand o, value v) {
    int64_t offset;
    if (o.kind == REGISTER) {
        set_register(s, o.base, v);
    } else if (locate(s, o, &offset)) {
        forget_slots(s, offset, o.size);
        set_slot(s, offset, o.size < WORD ? o.size : WORD, v);
    } else if (o.kind == MEMORY) {
        use_operand(w, s, o);
        use_value(w, v);
        if (o.index == NO_REGISTER)
            note_output(w, s, moved_by(s->registers[o.base], o.number), v);
    }
}

void learn_from_test(state *s, const instruction *test, bool is_zero) {
    if (test->operation != COMPARE || test->to.size != WORD || test->from.kind != IMMEDIATE ||
        test->from.number)
        return;
    value learnt = {.kind = is_zero ? CONSTANT : NOT_NULL};
    int64_t offset;
    if (test->to.kind == REGISTER && !s->registers[test->to.base].kind)
        s->registers[test->to.base] = learnt;
    else if (locate(s, test->to, &offset) && !slot_at(s, offset))
        set_slot(s, offset, WORD, learnt);
}

static operand word_of(operand o, int bytes) {
    o.number += bytes;
    o.size = WORD;
    return o;
}

static void move(walk *w, state *s, operand to, operand from) {
    if (to.size <= WORD || from.size <= WORD) {
        store(w, s, to, load(w, s, from));
        return;
    }
    for (int bytes = 0; bytes < to.size; bytes += WORD)
        store(w, s, word_of(to, bytes), load(w, s, word_of(from, bytes)));
}

/* Of a base and an index, whichever is which. */
static value indexed(value a, value b) {
    value base = a.kind == THREAD_CONTENT ? b : b.kind == THREAD_CONTENT ? a : either(a, b);
    return moved_by(base, SOME_NUMBER);
}

static value sum(value a, value b) {
    if (a.kind == CONSTANT || b.kind == CONSTANT)
        return a.kind == CONSTANT ? moved_by(b, a.number) : moved_by(a, b.number);
    return indexed(a, b);
}

static value difference(value a, value b) {
    if (b.kind == CONSTANT)
        return moved_by(a, (int64_t)(0 - (uint64_t)b.number));
    return is_threads(b) || (a.kind == ARGUMENT && b.kind == ARGUMENT && a.origin == b.origin)
               ? (value){0}
               : moved_by(a, SOME_NUMBER);
}

static value address_of(const state *s, operand o) {
    value base = s->registers[o.base];
    if (o.index != NO_REGISTER)
        base = indexed(base, s->registers[o.index]);
    return moved_by(base, o.number);
}

static value inverse(value outcome) {
    if (is_outcome(outcome))
        outcome.kind = outcome.kind == HELD_IF_ZERO ? HELD_UNLESS_ZERO : HELD_IF_ZERO;
    return is_outcome(outcome) ? outcome : (value){0};
}

static value masked(value v, int64_t mask) {
    if (v.kind == CONSTANT)
        v.number &= mask;
    if (v.kind == CONSTANT || v.kind == THREAD_SELF || (is_outcome(v) && mask & 1))
        return v;
    return mask < 0 ? moved_by(v, SOME_NUMBER) : (value){0};
}

static void forget_if_scratch(state *s, operand o) {
    if (o.kind == REGISTER && BIT(o.base) & SCRATCH_REGISTERS)
        s->registers[o.base] = (value){0};
}

static void compare(walk *w, state *s, const instruction *i) {
    value a = load(w, s, i->to), b = load(w, s, i->from);
    s->flags = (value){0};
    if (b.kind == CONSTANT) {
        s->flags = b.number ? inverse(a) : inverse(inverse(a));
    } else if (is_threads(a) && is_threads(b) && !a.since != !b.since) {
        /* Asking whether it has moved is no mistake. */
        forget_if_scratch(s, a.since ? i->to : i->from);
    } else {
        use_value(w, a);
        use_value(w, b);
    }
}

/* Only a thread's identity is worth following through arithmetic, as into a hash. */
static void perform_other(walk *w, state *s, const instruction *i) {
    value result = load(w, s, i->from);
    EACH_BIT (r, i->reads)
        if (result.kind != THREAD_SELF)
            result = s->registers[r];
    result = result.kind == THREAD_SELF ? result : (value){0};
    store(w, s, i->to, result);
    EACH_BIT (r, i->writes)
        s->registers[r] = result;
}

static void push(state *s, value v) {
    s->registers[RSP] = moved_by(s->registers[RSP], -WORD);
    set_slot(s, s->registers[RSP].number, WORD, v);
}

static value pop(state *s) {
    const slot *top = slot_at(s, s->registers[RSP].number);
    value v = top ? top->value : (value){0};
    forget_slots(s, s->registers[RSP].number, WORD);
    s->registers[RSP] = moved_by(s->registers[RSP], WORD);
    return v;
}

static void calculate(walk *w, state *s, const instruction *i) {
    value a = load(w, s, i->to), b = load(w, s, i->from);
    value result = i->operation == ADD        ? sum(a, b)
                   : i->operation == SUBTRACT ? difference(a, b)
                   : i->operation == MASK     ? masked(a, b.number)
                                              : inverse(a);
    store(w, s, i->to, narrowed(result, i->to.size));
    s->flags = is_outcome(result) ? result : (value){0};
}

void perform(walk *w, state *s, const instruction *i) {
    value v;
    follow_guards(w, s, i);
    switch (i->operation) {
    case MOVE:
        move(w, s, i->to, i->from);
        break;
    case MOVE_IF:
        store(w, s, i->to, either(load(w, s, i->to), load(w, s, i->from)));
        break;
    case EXCHANGE:
        v = load(w, s, i->to);
        move(w, s, i->to, i->from);
        store(w, s, i->from, v);
        break;
    case PAIR:
        v = load(w, s, word_of(i->from, 0));
        move(w, s, word_of(i->to, 0), word_of(i->to, i->reads - (int)i->to.number));
        store(w, s, word_of(i->to, WORD), v);
        break;
    case ADDRESS_OF:
        store(w, s, i->to, narrowed(address_of(s, i->from), i->to.size));
        break;
    case ADD:
    case SUBTRACT:
    case MASK:
    case FLIP:
        calculate(w, s, i);
        break;
    case COMPARE:
        compare(w, s, i);
        break;
    case SET_IF:
        store(w, s, i->to, i->condition == ON_ZERO ? inverse(s->flags) : s->flags);
        break;
    case PUSH:
        push(s, load(w, s, i->from));
        break;
    case POP:
        store(w, s, i->to, pop(s));
        forget_if_scratch(s, i->to); /* compilers pop into those only to drop a word */
        break;
    case LEAVE:
        set_register(s, RSP, s->registers[RBP]);
        s->registers[RBP] = pop(s);
        break;
    case OTHER:
        perform_other(w, s, i);
        s->flags = (value){0};
        break;
    default:
        break;
    }
    w->written |= i->writes;
}
