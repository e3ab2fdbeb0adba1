/* Following one function's values along all of its paths, until nothing more is learnt. */
#ifndef WALK_H
#define WALK_H

#include "state.h"

/* An argument is used after a switch. */
typedef struct {
    waiting wait;
    uint64_t use;
} late_use;

/* What is stored through an argument, that many bytes on. */
typedef struct {
    int64_t offset;
    value value;
} output;

enum { SUMMARY_HOLDS = 2 };

/* What a call to a function does for its caller. */
typedef struct summary {
    value result; /* an outcome is that of the last hold */
    const late_use *late_uses[ARGUMENT_COUNT];
    output outputs[ARGUMENT_COUNT];
    value unlocked;
    bool unlocks_to_wait; /* it waits only after unlocking that, as for a condition */
    uint8_t hold_count;
    hold holds[SUMMARY_HOLDS]; /* what it unlocks, then what it returns with */
} summary;

typedef struct {
    program *program;
    body body;
    uint32_t at; /* the instruction in hand */

    /* Worked out afresh in each sweep over the function. */
    uint32_t sweep;
    VECTOR(uint32_t) reported; /* for each origin, the last sweep that made a finding of it */
    late_use late_uses[ARGUMENT_COUNT];
    const late_use *passed_on[ARGUMENT_COUNT];
    output outputs[ARGUMENT_COUNT];
    bool has_exit, has_locked, has_unlocked;
    bool waits_unlocked, waits_otherwise;
    value unlocked;
    unsigned written; /* registers */
    state exit;
} walk;

/* values.c: the effect of an instruction that is no transfer. */
void perform(walk *w, state *s, const instruction *i);
/* Notes what a caller may need to know of a store at that address. */
void note_output(walk *w, state *s, value address, value v);
/* What a jump on the zero flag shows of a pointer that `test` has just compared with NULL. */
void learn_from_test(state *s, const instruction *test, bool is_zero);
/* A finding, if the value is stale. */
void use_value(walk *w, value v);
void use_operand(walk *w, state *s, operand o);
waiting waiting_at(const walk *w, uint32_t index);
/* NULL if that origin has had one. */
finding *add_finding(walk *w, tag kind, uint32_t origin, waiting wait);

/* constructed.c: the same, for thread-locals that have constructors. */
void follow_guards(walk *w, state *s, const instruction *i);

/* calls.c */
/* `thrown` is left as things stand if the call throws, unless it is NULL. */
void perform_call(walk *w, state *s, const instruction *i, state *thrown);
/* The switch in hand, at which everything is held but `spared`. */
void wait_here(walk *w, state *s, const hold *spared);
/* What a jump on the zero flag shows of a lock. */
void learn_from_flags(state *s, bool is_zero);
void summarise(walk *w);

#endif
