/* What is known at one point in a function: of its registers, its frame and the locks that it
 * holds.
 */
#ifndef STATE_H
#define STATE_H

#include "code/body.h"

typedef enum {
    ANYTHING,
    CONSTANT,
    NOT_NULL,
    IN_FRAME,     /* `number` bytes from the stack pointer at entry */
    HELD_IF_ZERO, /* these two tell whether the lock that was tried at `origin` was taken */
    HELD_UNLESS_ZERO,
    THREAD_CONTENT, /* read from a thread-local */
    ARGUMENT,       /* `number` bytes past one; `origin` has a bit for each that it may be */
    THREAD_ADDRESS, /* these three are one thread's, and were got at `origin` */
    THREAD_ERRNO,
    THREAD_SELF,
} value_kind;

#define SOME_NUMBER INT64_MIN
/* The `number` of a THREAD_ADDRESS that on other paths is THREAD_CONTENT. */
#define OR_CONTENT 1

typedef struct {
    int64_t number;
    uint32_t origin;     /* an instruction's index */
    uint32_t since : 28; /* 1 + the index of a switch that it has been kept across, or 0 */
    uint32_t kind : 4;
} value;

static inline bool is_threads(value v) {
    return v.kind >= THREAD_ADDRESS;
}

static inline bool is_outcome(value v) {
    return v.kind == HELD_IF_ZERO || v.kind == HELD_UNLESS_ZERO;
}

/* Of the frame. The vector registers are kept as slots too, from VECTOR_SLOTS up. */
typedef struct {
    int64_t offset;
    value value;
    uint8_t size;
    bool is_outgoing; /* written since the last call, so perhaps an argument of the next */
} slot;

#define VECTOR_SLOTS (INT64_C(1) << 60)

typedef enum {
    MUTEX,
    GUARD,
    HANDLER,
    CALLERS_MUTEX /* unlocked here, and locked elsewhere */
} hold_kind;

/* `if (c) lock(); ... if (c) unlock();` must come out unlocked, although paths are not told apart.
   So to unlock what is held on some paths leaves it PROBABLY_NOT, which wins where paths meet. */
typedef enum { ALWAYS, SOMETIMES, PROBABLY_NOT } certainty;

typedef struct {
    value lock;
    uint32_t site;
    uint8_t kind, certainty;
    bool is_tried;
    bool is_recorded; /* whether it was taken is stored in an argument, as by std::unique_lock */
} hold;

enum { MOST_HOLDS = 8, MOST_SLOTS = 256 };

typedef struct {
    value registers[REGISTER_COUNT + 1]; /* NO_REGISTER holds ANYTHING */
    value flags;                         /* an outcome, which is zero when ZF is set */
    uint16_t hold_count, slot_count;
    bool has_lost_slot;
    hold holds[MOST_HOLDS]; /* the latest last */
    slot slots[MOST_SLOTS]; /* a saved state has only those in use */
} state;

size_t state_size(const state *s);
/* Returns whether `into` changed. It must have room for every slot. */
bool merge_states(state *into, const state *other, bool loops_back);
/* What a register holds that may hold either. */
value either(value a, value b);
/* That many bytes on. */
value moved_by(value v, int64_t bytes);

slot *slot_at(state *s, int64_t offset);
void set_slot(state *s, int64_t offset, uint8_t size, value v);
void forget_slots(state *s, int64_t offset, uint64_t size);
/* Makes stale all that may be a thread's. */
void cross_switch(state *s, uint32_t index);

hold *hold_from(state *s, uint32_t site);
/* The one that to unlock `lock` most likely releases, or NULL. */
hold *hold_of(state *s, hold_kind kind, value lock);
void add_hold(state *s, hold added);
void remove_hold(state *s, hold *h);
bool may_be_same_lock(value a, value b);

#endif
