/* Switches that are known by their shape, whoever wrote them:

   - The stack pointer is saved and another is loaded, and control leaves by a jump or a return. If
     the code takes the address of a label of its own, it wakes there; if not, in its caller.
   - A setjmp from whose first return every path leads to a longjmp.
   - A getcontext in a function that also calls setcontext. */
#include "body.h"

enum { WINDOW = 48, LONGEST_WAY_TO_JUMP = 100, FEW_REFERENCES = 16 };

#define KEPT_REGISTERS (0xffffu & ~(SCRATCH_REGISTERS | BIT(RSP)))

typedef struct {
    bool has_frame_pointer, has_alloca;
} frame_shape;

static frame_shape shape_of(const body *b) {
    frame_shape shape = {0};
    unsigned copies = 0;
    VECTOR_FOR_EACH (i, b->code) {
        if (i->operation == MOVE && i->to.kind == REGISTER && is_register(i->from, RSP))
            copies |= BIT(i->to.base);
        shape.has_alloca |= i->operation == SUBTRACT && i->from.kind == REGISTER &&
                            i->to.kind == REGISTER && (copies | BIT(RSP)) & BIT(i->to.base);
    }
    shape.has_frame_pointer = copies & BIT(RBP);
    return shape;
}

static bool is_outside_frame(operand o, frame_shape shape) {
    return o.kind == MEMORY && o.base != RSP && !(o.base == RBP && shape.has_frame_pointer);
}

static bool is_in(operand o, unsigned registers) {
    return o.kind == REGISTER && registers & BIT(o.base);
}

/* What the instructions before a load of the stack pointer have done. */
typedef struct {
    unsigned copies;  /* the registers that hold the old stack pointer, or nearly */
    unsigned derived; /* that hold any address in the old stack */
    unsigned fetched; /* that hold something from outside the frame */
    unsigned written;
    bool is_saved;
    uint8_t context; /* the register that points to where it is saved */
} preamble;

static void step(preamble *p, const instruction *i, frame_shape shape) {
    bool moves = i->operation == MOVE || i->operation == EXCHANGE;
    bool offsets = i->operation == ADDRESS_OF && i->from.kind == MEMORY;
    bool is_copy = (moves && is_in(i->from, p->copies)) ||
                   (offsets && i->from.base == RSP && (uint64_t)i->from.number <= 16);
    bool is_derived = (moves && is_in(i->from, p->derived)) ||
                      (offsets && p->derived & BIT(i->from.base)) ||
                      (!moves && !offsets && i->operation != POP && p->derived & i->writes);
    bool is_fetched = moves && (is_outside_frame(i->from, shape) || is_in(i->from, p->fetched));
    if (is_copy && (is_outside_frame(i->to, shape) || i->to.kind == VECTOR_REGISTER)) {
        p->is_saved = true;
        p->context = i->to.base;
    }
    unsigned written = i->writes & ~BIT(RSP);
    p->copies = is_copy ? p->copies | written : p->copies & ~written;
    p->derived = is_derived ? p->derived | written : p->derived & ~written;
    p->fetched = is_fetched ? p->fetched | written : p->fetched & ~written;
    p->written |= written;
}

static bool changes_stack(const body *b, uint32_t first, uint32_t load, frame_shape shape,
                          bool is_inline, preamble *p) {
    *p = (preamble){.copies = BIT(RSP), .derived = BIT(RSP), .context = NO_REGISTER};
    p->derived |= shape.has_frame_pointer ? BIT(RBP) : 0;
    for (uint32_t n = first; n < load; n++)
        step(p, &b->code.items[n], shape);
    const instruction *i = &b->code.items[load];
    operand source = is_register(i->to, RSP) ? i->from : i->to;
    if (i->operation == ADDRESS_OF)
        source.kind = REGISTER;
    if (is_in(source, p->derived))
        return false;
    bool is_fetched = is_outside_frame(source, shape) || is_in(source, p->fetched);
    if (i->operation == EXCHANGE) {
        p->context = source.kind == MEMORY ? source.base : p->context;
        return true;
    }
    if (p->is_saved)
        return is_fetched || is_inline || !shape.has_alloca;
    /* Boost.Context and our resume hand the old one to the other side, in a register. */
    return (first == b->entry || is_inline) && p->copies & SCRATCH_REGISTERS &&
           (is_fetched || is_in(source, ARGUMENT_REGISTERS & ~p->written));
}

static void erase(instruction *i) {
    *i = (instruction){i->address, .length = i->length, .operation = NOTHING, .target = NOWHERE};
}

/* The kept registers that go to the other side, copied along with the stack pointer. */
static unsigned handed_over(const body *b, uint32_t first, uint32_t load) {
    unsigned handed = 0;
    for (uint32_t n = load; n > first; n--) {
        const instruction *i = &b->code.items[n - 1];
        if (i->operation != MOVE || !is_in(i->to, SCRATCH_REGISTERS) ||
            !is_in(i->from, KEPT_REGISTERS))
            break;
        handed |= BIT(i->from.base);
    }
    return handed;
}

/* When it wakes, the registers that it saved are as they were. */
static void hide_saving(body *b, uint32_t first, uint32_t last, uint32_t landing, uint8_t context,
                        unsigned saved) {
    unsigned restored = 0;
    for (instruction *i = &b->code.items[first]; i < &b->code.items[last]; i++) {
        bool moves = i->operation == MOVE || i->operation == EXCHANGE;
        if (moves && i->to.kind == MEMORY && i->to.base == context &&
            is_in(i->from, KEPT_REGISTERS)) {
            saved |= BIT(i->from.base);
            restored |= i->writes;
            erase(i);
        } else if (moves && i->writes & saved) {
            restored |= i->writes;
            erase(i);
        }
    }
    for (uint32_t n = landing; n < b->decoded_count && n < landing + REGISTER_COUNT; n++) {
        instruction *i = &b->code.items[n];
        if (i->operation >= CALL)
            break;
        if (i->operation == MOVE && i->writes & saved & ~restored) {
            restored |= i->writes;
            erase(i);
        }
    }
}

static void recognise_stack_change(body *b, uint32_t load, frame_shape shape) {
    instruction *code = b->code.items;
    uint32_t first = load, last = load, landing = NOWHERE;
    while (first && first != b->entry && load - first < WINDOW &&
           (code[first - 1].operation < CALL || code[first - 1].operation == BRANCH))
        first--;
    while (last - load < WINDOW && (code[last].operation < CALL || code[last].operation == BRANCH))
        last++;
    operation leaving = code[last].operation;
    if (leaving == CALL && code[last].callee && !shape.has_alloca)
        code[last].callee->is_pointed_to = true; /* it runs on another stack, as a body does */
    if (leaving != JUMP && leaving != JUMP_TO_POINTER && leaving != RETURN)
        return;

    hazards risks = ALL_HAZARDS;
    for (uint32_t n = first; n < last; n++) {
        bool is_label = code[n].operation != BRANCH && code[n].from.kind == IMMEDIATE;
        uint32_t label = is_label ? index_at(b, (uint64_t)code[n].from.number) : NOWHERE;
        if (label != NOWHERE && label != b->entry &&
            code[label].address == (uint64_t)code[n].from.number)
            landing = label;
        if (code[n].operation == SET_THREAD_POINTER)
            risks = HAZARD(GUARDS); /* all that is the thread's goes along with it */
    }
    /* The end of a variable-sized array's scope may come before a computed goto, but it leaves the
       frame pointer alone. */
    bool changes_frame = false;
    for (uint32_t n = load; n < last; n++)
        changes_frame |= code[n].operation == MOVE && is_register(code[n].to, RBP);
    preamble p;
    if (!changes_stack(b, first, load, shape, changes_frame && landing != NOWHERE && landing > last,
                       &p))
        return;
    bool hands_over = !p.is_saved && code[load].operation != EXCHANGE && landing != NOWHERE;
    erase(&code[load]);
    if (hands_over)
        hide_saving(b, load, last, landing, NO_REGISTER, handed_over(b, first, load));
    else
        hide_saving(b, first, last, landing, p.context, 0);
    instruction *leave = &code[last];
    if (leaving == JUMP && landing == NOWHERE) {
        code[load].hazards = risks;
        return;
    }
    reference *r = (reference *)reference_at(part_at(b->of->file, leave->address), leave->address);
    if (r && r->kind == CALLS_POINTER)
        r->kind = JUMPS;
    erase(leave);
    leave->operation = landing == NOWHERE ? RETURN : JUMP;
    leave->to.number = leaving == RETURN ? sizeof(uint64_t) : 0;
    leave->target = landing;
    leave->hazards = risks;
}

static bool jumps_away(const function *f) {
    if (f->role == JUMPS_AWAY)
        return true;
    if (f->role || may_return(f) || f->reference_count > FEW_REFERENCES)
        return false;
    for (uint32_t i = 0; i < f->reference_count; i++)
        if (is_call(&f->references[i]) && f->references[i].target->role == JUMPS_AWAY)
            return true;
    return f->loads_stack_pointer;
}

static bool never_comes_back(const body *b, uint32_t n, int *steps_left, bool *jumps) {
    while (n != NOWHERE && (*steps_left)-- > 0) {
        const instruction *i = &b->code.items[n];
        if (i->operation >= CALL && i->callee &&
            (jumps_away(i->callee) || !may_return(i->callee))) {
            *jumps |= jumps_away(i->callee);
            if (i->operation != BRANCH)
                return true;
        } else if (i->operation == BRANCH && !never_comes_back(b, i->target, steps_left, jumps)) {
            return false;
        } else if (i->operation > JUMP) {
            return i->operation == STOP;
        }
        n = i->operation == JUMP ? i->target : n + 1;
    }
    return false;
}

static void recognise_setjmp(body *b, uint32_t call) {
    uint32_t n = call + 1;
    bool tests_zero = false, jumps = false;
    for (; n - call < WINDOW && b->code.items[n].operation < CALL; n++)
        if (b->code.items[n].operation == COMPARE)
            tests_zero = b->code.items[n].from.kind == IMMEDIATE && !b->code.items[n].from.number;
    instruction *i = &b->code.items[n];
    int steps_left = LONGEST_WAY_TO_JUMP;
    if (i->operation == BRANCH && i->condition != ON_OTHER && tests_zero &&
        never_comes_back(b, i->condition == ON_ZERO ? i->target : n + 1, &steps_left, &jumps) &&
        jumps) {
        i->hazards = ALL_HAZARDS;
        i->waits_past = i->condition == ON_ZERO;
    }
}

static role role_called(const instruction *i) {
    return i->operation >= CALL && i->callee ? i->callee->role : UNKNOWN;
}

void recognise_switches(body *b) {
    frame_shape shape = b->of->loads_stack_pointer ? shape_of(b) : (frame_shape){0};
    bool sets_context = false;
    for (uint32_t n = 0; n < b->decoded_count; n++) {
        const instruction *i = &b->code.items[n];
        if (b->of->loads_stack_pointer && i->writes & BIT(RSP) &&
            (i->operation == MOVE || i->operation == EXCHANGE || i->operation == ADDRESS_OF))
            recognise_stack_change(b, n, shape);
        else if (role_called(i) == SETS_JUMP)
            recognise_setjmp(b, n);
        sets_context |= role_called(i) == JUMPS_AWAY && same(i->callee->name, "setcontext");
    }
    for (uint32_t n = 0; sets_context && n < b->decoded_count; n++)
        if (role_called(&b->code.items[n]) == GETS_CONTEXT)
            b->code.items[n].hazards = ALL_HAZARDS;
}
