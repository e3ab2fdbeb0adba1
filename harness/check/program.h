/* The files that are checked together, and their functions. main.c lists the stages that fill this
   in. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "elf/source.h"
#include "elf/unwind.h"
#include "known.h"

/* What a switch puts at risk. A set of them has a bit for each. */
typedef enum { THREAD_LOCALS, LOCKS, GUARDS, HANDLERS, HAZARD_COUNT } hazard;
typedef uint8_t hazards;
#define HAZARD(one) ((hazards)(1 << (one)))
#define ALL_HAZARDS ((hazards)(HAZARD(HAZARD_COUNT) - 1))

typedef struct function function;
typedef struct file file;

typedef enum {
    CALLS,
    JUMPS,         /* to another function, or to another part of this one */
    CALLS_BACK,    /* the callee is a known function, such as qsort, which calls `target` */
    CALLS_ONCE,    /* likewise, by pthread_once */
    CALLS_POINTER, /* `target` is NULL */
    TAKES_ADDRESS,
    STARTS_THREAD, /* takes an address only to run it on a thread's own stack */
    CITES_CHECK,   /* the sentence with which coro_yield refuses a wrong `self` */
} reference_kind;

/* An instruction that names a function. */
typedef struct {
    uint64_t site;
    union {
        uint64_t address; /* until the file's functions are known */
        function *target;
    };
    uint8_t kind;
    bool is_by_slot; /* `address` is that of a word which holds the target's */
    bool is_to_middle;
} reference;

static inline bool is_call(const reference *r) {
    return r->kind < CALLS_POINTER && r->target;
}

typedef struct {
    function *caller;
    const reference *by; /* the first of its calls */
} call;

struct function {
    code_range range; /* empty for an import */
    file *file;
    const char *name;      /* NULL if it has no symbol */
    function *whole;       /* itself, unless it is a cold part, or an import that a file defines */
    function *next_part;   /* the whole's list of its cold parts */
    reference *references; /* of this part, in order */
    call *callers;
    uint32_t reference_count, caller_count;
    uint8_t role; /* a known function is taken at its word, and not read */

    /* From scanning it. */
    bool returns : 1, loads_stack_pointer : 1, uses_thread_pointer : 1, calls_register : 1;
    bool is_exported : 1, is_pointed_to : 1, is_thread_start : 1;
    bool is_entered : 1; /* otherwise than by a jump */

    /* From its place in the call graph. */
    bool reaches_switch : 1;
    bool checks_self : 1;      /* it holds a coro_yield or a coro_transfer */
    bool resumes : 1;          /* it holds a coro_resume, or is the library's own */
    bool is_stackless : 1;     /* a body that yields by returning */
    bool keeps_exceptions : 1; /* it sets the thread's C++ exception state aside */
    bool may_be_in_coroutine : 1;
    bool is_visited : 1;
    hazards own;       /* of the switches that it makes itself */
    hazards hazards;   /* of every switch that a call to it may wait at */
    hazards certain;   /* those of them that are known to be yields, and not resumes */
    uint64_t own_site; /* of one of those */
    const reference *via[HAZARD_COUNT]; /* the call that leads to the switch; NULL for its own */

    /* From following its values. */
    uint16_t preserved; /* the scratch registers that it leaves alone, which gcc counts on */
    const struct summary *summary; /* NULL if a call to it does nothing that matters here */
};

#define EACH_REFERENCE(r, f)                                                                       \
    for (const function *r##_part = (f); r##_part; r##_part = r##_part->next_part)                 \
        for (reference *r = r##_part->references;                                                  \
             r && r < r##_part->references + r##_part->reference_count; r++)

#define EACH_CALLER(c, f)                                                                          \
    for (const call *c = (f)->callers; c && c < (f)->callers + (f)->caller_count; c++)

struct file {
    image image;
    const char *problem;        /* why it cannot be called clean, or NULL */
    VECTOR(function) functions; /* sorted */
    function *imports;          /* as in image.imports */
    VECTOR(reference) references;
    VECTOR(uint64_t) data_addresses; /* that code names, sorted: a jump table ends at the next */
    source_index *sources;

    bool uses_coro_h;
    hazards coro_hazards; /* of a yield, with its backend */
    bool is_imported;     /* by a file that has a switch */
    size_t whole_functions, switching_functions, pointer_calls, unfollowed_instructions;
};

/* A place at which a function waits. */
typedef struct {
    const function *in;
    uint64_t site;
    const function *through; /* NULL if the switch is right there */
    bool is_coro_yield;
} waiting;

typedef enum { TLS_ADDRESS, TLS_ERRNO, TLS_SELF, LOCK_YIELD, STATIC_INIT, CXX_CATCH } tag;

typedef struct {
    tag tag;
    const function *in;
    uint64_t site;
    uint64_t origin;        /* where the value was got, or the lock taken */
    const function *source; /* what was called there, if anything */
    waiting wait;
    uint64_t use; /* in wait.in, if the value was passed to a function that waits and uses it */
} finding;

typedef struct {
    LIST(file) files;
    VECTOR(finding) findings;
} program;

#define EACH_FUNCTION(f, p)                                                                        \
    LIST_FOR_EACH (f##_file, (p)->files)                                                           \
        VECTOR_FOR_EACH (f, f##_file->functions)                                                   \
            if (f->whole == f)

/* code/functions.c: finds a file's functions and what each refers to. */
void read_functions(file *in);
/* The part that holds the address, or NULL. */
function *part_at(const file *in, uint64_t address);
const reference *reference_at(const function *part, uint64_t site);
bool may_return(const function *f);
/* The first cause stands. */
void set_problem(file *in, const char *cause);

/* graph.c */
void link_files(program *p);
void list_callers(program *p);
void find_coroutine_code(program *p);

/* coro_h.c: what a yield risks with the file's backend, and which functions yield or resume. */
void identify_backend(file *in);
void find_coro_calls(program *p);

/* yields.c */
void name_yield(program *p, const char *name);
void find_switches(program *p);
void find_yields(program *p);

/* flow/follow.c */
void find_hazards(program *p);

/* names.c */
const char *function_name(const function *f);
/* By its symbol, its plain name or its address. */
bool is_named(const function *f, const char *name);
/* With `?` for each byte that a terminal would act on, or that is not UTF-8. */
const char *printable(const char *text);

#endif
