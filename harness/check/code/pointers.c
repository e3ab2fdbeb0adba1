/* Addresses that a function puts in a register and then calls, passes or indexes. The call graph is
   needed before any data flow can be, so this goes by the last such load in the order of the code.
 */
#include "body.h"

typedef struct {
    const instruction *constant[REGISTER_COUNT + 1]; /* that loaded what the register holds */
    uint64_t table[REGISTER_COUNT + 1];              /* the address that it was worked out from */
    const instruction *last_function;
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

static void resolve_transfer(const body *b, instruction *i, const loads *known) {
    const instruction *load =
        i->from.kind == REGISTER || i->from.kind == MEMORY ? known->constant[i->from.base] : NULL;
    if (i->from.kind == REGISTER && load && load->callee && i->operation == CALL && !i->callee)
        retarget(b, i, CALLS, load->callee);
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

static void note_load(const body *b, const instruction *i, loads *known) {
    const instruction *constant = NULL;
    uint64_t table = 0;
    if (i->operation == MOVE && i->from.kind != MEMORY)
        constant = i->from.kind == IMMEDIATE  ? i
                   : i->from.kind == REGISTER ? known->constant[i->from.base]
                                              : NULL;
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

void resolve_pointers(body *b) {
    loads known = {0};
    VECTOR_FOR_EACH (i, b->code) {
        if (i->operation >= CALL && i->operation <= JUMP_TO_POINTER)
            resolve_transfer(b, i, &known);
        if (i->operation == JUMP_TO_POINTER)
            i->to.number = (int64_t)table_of(&b->of->file->image, &known, i->from);
        if (i->operation == CALL) {
            known.constant[RAX] = NULL; /* any other that is read next has been preserved */
        } else if (i->writes && i->operation != POP) { /* the code after an epilogue is not its */
            note_load(b, i, &known);
        }
    }
}
