/* Addresses that a function puts in a register and then calls, passes or indexes. The call graph is
   needed before any data flow can be, so this goes by the last such load in the order of the code.
 */
#include "body.h"

enum { MOST_SPILLS = 16, LONGEST_EPILOGUE = 16 };

typedef struct {
    const instruction *constant[REGISTER_COUNT + 1]; /* that loaded what the register holds */
    uint64_t table[REGISTER_COUNT + 1];              /* the address that it was worked out from */
    const instruction *last_function;
    struct {
        operand place;
        const instruction *constant;
    } spills[MOST_SPILLS]; /* of functions' addresses, by their offsets in the frame */
} loads;

static reference *reference_of(const body *b, const instruction *i) {
    return (reference *)reference_at(part_at(b->of->file, i->address), i->address);
}

static void retarget(const body *b, instruction *i, reference_kind kind, function *target) {
    reference *r = reference_of(b, i);
    if (r) {
        r->kind = kind;
        r->target = i->callee = target;
    }
}

static bool is_descriptor(const body *b, const instruction *load) {
    const relocation *r =
        load ? relocation_at(&b->of->file->image, (uint64_t)load->from.number) : 0;
    return r && r->is_descriptor;
}

static void resolve_callback(const body *b, instruction *i, const loads *known) {
    role called = i->callee->role;
    const instruction *load = known->constant[callback_register(i->callee->name)];
    /* std::call_once leaves its function in a thread-local, for __once_proxy. */
    if (load && load->callee && same(load->callee->name, "__once_proxy"))
        load = known->last_function;
    if (!load || !load->callee)
        return;
    if (called == MAKES_THREAD) {
        reference *r = reference_of(b, load);
        if (r)
            r->kind = STARTS_THREAD;
        load->callee->is_thread_start = true;
    } else {
        i->is_callback = true;
        i->is_once = called == RUNS_ONCE;
        retarget(b, i, i->is_once ? CALLS_ONCE : CALLS_BACK, load->callee);
    }
}

static bool is_straight(const instruction *from, const instruction *to) {
    while (from < to && from->operation < CALL)
        from++;
    return from == to;
}

static void resolve_transfer(const body *b, instruction *i, const loads *known) {
    const instruction *load =
        i->from.kind == REGISTER || i->from.kind == MEMORY ? known->constant[i->from.base] : NULL;
    if (i->from.kind == REGISTER && load && load->callee && i->operation == CALL && !i->callee)
        retarget(b, i, CALLS, load->callee);
    if (i->from.kind == REGISTER && load && load->callee && i->operation == JUMP_TO_POINTER &&
        i - load <= LONGEST_EPILOGUE && !b->of->loads_stack_pointer && is_straight(load, i)) {
        retarget(b, i, JUMPS, load->callee);
        i->operation = JUMP;
        i->from = (operand){0};
    }
    if (load && load->callee && i->callee)
        b->code.items[load - b->code.items].is_called = true;
    if (i->from.kind == MEMORY && i->operation == CALL && is_descriptor(b, load)) {
        retarget(b, i, CALLS, NULL);
        i->calls_descriptor = true;
    }
    role called = i->callee && !i->is_callback ? i->callee->role : UNKNOWN;
    if (called == MAKES_THREAD || called == RUNS_CALLBACK || called == RUNS_ONCE)
        resolve_callback(b, i, known);
}

static uint64_t table_of(const image *in, const loads *known, operand o) {
    if (o.kind == REGISTER)
        return known->table[o.base];
    if (o.kind == IMMEDIATE || (o.kind == MEMORY && o.base == NO_REGISTER))
        return section_at(in, (uint64_t)o.number) && !is_absolute(o) ? (uint64_t)o.number : 0;
    if (o.kind != MEMORY || o.base == RSP)
        return 0;
    return known->table[o.base] ? known->table[o.base] : known->table[o.index];
}

static bool is_in_frame(operand o) {
    return o.kind == MEMORY && (o.base == RSP || o.base == RBP) && o.index == NO_REGISTER;
}

static size_t spill_index(operand o) {
    return (uint64_t)o.number / sizeof(uint64_t) % MOST_SPILLS;
}

static const instruction *spilled_at(const loads *known, operand o) {
    operand place = known->spills[spill_index(o)].place;
    return is_in_frame(o) && place.base == o.base && place.number == o.number
               ? known->spills[spill_index(o)].constant
               : NULL;
}

/* Only an import's address, which is spilled to be called. Any other may be a variable's value. */
static void note_spill(const instruction *i, loads *known) {
    const instruction *load = i->from.kind == REGISTER ? known->constant[i->from.base] : NULL;
    bool is_import = load && load->callee && !load->callee->range.size;
    if (is_import || spilled_at(known, i->to)) {
        known->spills[spill_index(i->to)].place = i->to;
        known->spills[spill_index(i->to)].constant = is_import ? load : NULL;
    }
}

static void note_load(const body *b, const instruction *i, loads *known) {
    const instruction *constant = NULL;
    uint64_t table = 0;
    if (i->operation == MOVE)
        constant = i->from.kind == IMMEDIATE  ? i
                   : i->from.kind == REGISTER ? known->constant[i->from.base]
                                              : spilled_at(known, i->from);
    if (i->operation == MOVE || i->operation == ADD || i->operation == ADDRESS_OF)
        table = table_of(&b->of->file->image, known, i->from);
    if (i->callee && !same(i->callee->name, "__once_proxy"))
        known->last_function = i;
    EACH_BIT (r, i->writes) {
        known->constant[r] = constant;
        if (table || (i->operation != ADD && i->operation != OTHER))
            known->table[r] = table;
    }
}

/* With retpolines and no procedure linkage table, every import is called through a register. */
static void refuse_lost_imports(const body *b) {
    const function *lost = NULL;
    bool has_unknown_call = false;
    VECTOR_FOR_EACH (i, b->code) {
        has_unknown_call |= i->is_thunked && i->operation != RETURN && !i->callee;
        role loaded =
            i->operation == MOVE && i->callee && !i->is_called ? i->callee->role : UNKNOWN;
        if (loaded >= SWITCHES && loaded <= ENDS_CATCH)
            lost = i->callee;
    }
    if (lost && has_unknown_call)
        set_problem(b->of->file, format("%s may call %s through a retpoline that cannot be "
                                        "followed; build it without -fno-plt",
                                        function_name(b->of), function_name(lost)));
}

void resolve_pointers(body *b) {
    loads known = {0};
    VECTOR_FOR_EACH (i, b->code) {
        if (i->operation >= CALL && i->operation <= JUMP_TO_POINTER)
            resolve_transfer(b, i, &known);
        if (i->operation == JUMP_TO_POINTER)
            i->to.number = (int64_t)table_of(&b->of->file->image, &known, i->from);
        if (i->operation == CALL) {
            known.constant[RAX] = NULL; /* any other that is read next has been preserved */
        } else if (i->operation == MOVE && is_in_frame(i->to)) {
            note_spill(i, &known);
        } else if (i->writes && i->operation != POP) { /* the code after an epilogue is not its */
            note_load(b, i, &known);
        }
    }
    refuse_lost_imports(b);
}
