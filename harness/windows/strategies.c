/* The ways of switching. Nothing is freed: each case has a process of its own. */
#include "experiment.h"

#include <stdlib.h>

enum { STACK_SIZE = 256 << 10, COMMITTED_SIZE = 16 << 10, PAGE_SIZE = 4096 };
#define NO_HANDLERS ((void *)-1)

/* What the thread environment block (TEB) says of the stack. */
typedef struct {
    void *exception_list, *base, *limit, *deallocation;
} teb_fields;

struct task {
    task_function *body;
    bool done;
    char *heap_stack;
    void *other_stack_pointer; /* of the side that is not running, as are these */
    teb_fields other_fields;
    void *fiber, *resumer;
};

const strategy *chosen;

static void *made(void *resource) {
    if (!resource)
        conclude("error", "no stack could be made");
    return resource;
}

static void run_body(task *self) {
    self->body(self);
    self->done = true;
}

static void WINAPI first_frame(void *self) {
    run_body(self);
    yield(self);
}

static void nothing(task *self) {
    (void)self;
}

/* swap_stacks returns into first_frame, which finds a null return address and its home area. */
static void lay_out_frame(task *self, char *top) {
    enum { RBX = 27, ENTRY = 29, WORDS = ENTRY + 6 };
    void **frame = (void **)top - WORDS;
    ZeroMemory(frame, WORDS * sizeof *frame);
    frame[RBX] = self;
    frame[ENTRY] = (void *)first_frame;
    self->other_stack_pointer = frame;
}

static void make_on_heap(task *self) {
    self->heap_stack = made(malloc(STACK_SIZE));
    lay_out_frame(self, self->heap_stack + STACK_SIZE);
}

static void swap(task *self) {
    swap_stacks(&self->other_stack_pointer);
}

/* As a thread's: reserved whole, with a guard page below the part that is committed. */
static void make_like_a_thread(task *self) {
    char *low = made(VirtualAlloc(NULL, STACK_SIZE, MEM_RESERVE, PAGE_READWRITE));
    char *top = low + STACK_SIZE, *limit = top - COMMITTED_SIZE;
    made(VirtualAlloc(limit, COMMITTED_SIZE, MEM_COMMIT, PAGE_READWRITE));
    made(VirtualAlloc(limit - PAGE_SIZE, PAGE_SIZE, MEM_COMMIT, PAGE_READWRITE | PAGE_GUARD));
    self->other_fields = (teb_fields){NO_HANDLERS, top, limit, low};
    lay_out_frame(self, top);
}

static void swap_with_teb(task *self) {
    enum { DEALLOCATION_STACK = 0x1478 }; /* no public header has it */
    NT_TIB *tib = (NT_TIB *)NtCurrentTeb();
    void **deallocation = (void **)((char *)tib + DEALLOCATION_STACK);
    teb_fields next = self->other_fields;
    self->other_fields =
        (teb_fields){tib->ExceptionList, tib->StackBase, tib->StackLimit, *deallocation};
    tib->ExceptionList = next.exception_list;
    tib->StackBase = next.base;
    tib->StackLimit = next.limit;
    *deallocation = next.deallocation;
    swap(self);
}

static void make_fiber(task *self) {
    self->resumer = made(ConvertThreadToFiber(NULL));
    self->fiber = made(CreateFiberEx(COMMITTED_SIZE, STACK_SIZE, 0, first_frame, self));
}

static void resume_fiber(task *self) {
    SwitchToFiber(self->fiber);
}

static void yield_fiber(task *self) {
    SwitchToFiber(self->resumer);
}

const strategy strategies[] = {
    {"control", "no switch: the body is called on the thread's stack", nothing, run_body, nothing},
    {"2003", "registers and the stack pointer, on a stack from malloc", make_on_heap, swap, swap},
    {"teb", "the same, with the TEB's four stack fields and a guarded stack", make_like_a_thread,
     swap_with_teb, swap_with_teb},
    {"fibers", "Windows's own SwitchToFiber", make_fiber, resume_fiber, yield_fiber},
    {0},
};

void run_task(task_function *body, task_function *between) {
    task self = {.body = body};
    for (chosen->make(&self); !self.done;) {
        chosen->resume(&self);
        if (between)
            between(&self);
    }
}

void yield(task *self) {
    chosen->yield(self);
}

const char *heap_stack_of(const task *self) {
    return self->heap_stack;
}
