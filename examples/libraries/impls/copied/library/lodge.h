/* lodge: a small library whose coroutines, the lodgers, take turns on one stack, the room. One that
   is in the way has its frames copied to the heap. Only code outside the room may resume them, and
   nothing here is safe from other threads. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { LODGE_GUARD = 64 << 10 };

typedef struct {
    char *low, *top;
    struct lodger *occupant;
    ucontext_t outside;
} lodge_room;

typedef struct lodger {
    lodge_room *room;
    void (*entry)(void *), *arg;
    char *deepest; /* NULL until it has yielded */
    char *copy;
    size_t copy_size;
    ucontext_t registers;
} lodger;

static __thread lodger *lodge_starting;

static inline int lodge_open(lodge_room *room, size_t size) {
    char *start = mmap(NULL, LODGE_GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return -1;
    *room = (lodge_room){.low = start + LODGE_GUARD, .top = start + LODGE_GUARD + size};
    if (mprotect(room->low, size, PROT_READ | PROT_WRITE) == 0)
        return 0;
    munmap(start, LODGE_GUARD + size);
    return -1;
}

static inline void lodge_close(lodge_room *room) {
    munmap(room->low - LODGE_GUARD, LODGE_GUARD + (size_t)(room->top - room->low));
}

/* The entry must not return. */
static inline lodger *lodge_new(lodge_room *room, void (*entry)(void *), void *arg) {
    lodger *l = malloc(sizeof *l);
    if (l)
        *l = (lodger){.room = room, .entry = entry, .arg = arg};
    return l;
}

static inline void lodge_free(lodger *l) {
    if (l->room->occupant == l)
        l->room->occupant = NULL;
    free(l->copy);
    free(l);
}

static inline void lodge_start(void) {
    lodge_starting->entry(lodge_starting->arg);
}

static inline void lodge_move_out(lodger *l) {
    size_t size = (size_t)(l->room->top - l->deepest);
    if (size > l->copy_size) {
        free(l->copy);
        l->copy = malloc(l->copy_size = size);
        if (!l->copy)
            abort();
    }
    memcpy(l->copy, l->deepest, size);
}

static inline void lodge_move_in(lodger *l) {
    lodge_room *room = l->room;
    room->occupant = l;
    if (l->deepest) {
        memcpy(l->deepest, l->copy, (size_t)(room->top - l->deepest));
        return;
    }
    lodge_starting = l;
    getcontext(&l->registers);
    l->registers.uc_stack = (stack_t){.ss_sp = room->low, .ss_size = room->top - room->low};
    makecontext(&l->registers, lodge_start, 0);
}

static inline void lodge_resume(lodger *l) {
    lodger *occupant = l->room->occupant;
    if (occupant && occupant != l)
        lodge_move_out(occupant);
    if (occupant != l)
        lodge_move_in(l);
    swapcontext(&l->room->outside, &l->registers);
}

__attribute__((noinline)) static void lodge_mark_depth(lodger *l) {
    l->deepest = __builtin_frame_address(0);
}

static inline void lodge_yield(lodger *l) {
    lodge_mark_depth(l);
    swapcontext(&l->registers, &l->room->outside);
}
