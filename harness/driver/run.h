/* Everything that one run knows. Each stage of the driver fills in its part. */
#ifndef RUN_H
#define RUN_H

#include "contract.h"
#include "discover/program.h"
#include "measure/stats.h"
#include "report/table.h"

typedef struct {
    words backends, workloads, probes, allocators; /* empty: all, or the default */
    words workers;                                 /* from outside the build */
    record inputs;                                 /* the user's files, by workload */
    const char *against, *base, *out;
    double threshold; /* percent */
    double timeout;   /* seconds for one process; 0: by the size of the case */
    bool quick, full, print_all;
    uint64_t count; /* for `once` */
    record load;    /* for `model`: the text of each of its own flags that was given */
    words operands;
} options;

typedef enum { STATUS_OK, STATUS_NA, STATUS_SKIPPED, STATUS_FAILED } status;

/* What a strategy stands for in the report. docs/protocol.md says what each is used for. */
#define ROLE_CALL "call"
#define ROLE_THREADS "threads"
#define ROLE_COROUTINES "coroutines"
#define ROLE_USUAL "usual" /* what a model takes its user to have now */

/* A backend or a baseline: a row of the tables. */
typedef struct {
    const char *name, *about;
    const char *role;     /* or NULL */
    const char *limits;   /* a baseline's, or NULL */
    words style;          /* its colour and marker in plots, if it gives them */
    const char *emulator; /* the command that runs its programs, or NULL. Never timed if set */
    bool baseline, native, variant;
    bool other_abi;        /* such as 32-bit: not a choice for an ordinary program */
    unsigned capabilities; /* of contract.h */
    status status;         /* not OK: none of its cells is timed */
    const char *reason;
    const char *safety; /* what it fails in each situation, or that it was not probed */
    words risks;        /* the probes that it failed */
} strategy;

/* One strategy on one case. */
typedef struct {
    struct bench_case *of;
    strategy *strategy;
    program *worker; /* NULL if the strategy has none that runs */
    status status;
    const char *reason;
    uint64_t count, warm_up;      /* units in a sample, and before it */
    double sample_seconds;        /* that its process takes, set-up included */
    double slowdown;              /* planted by the self-check */
    unsigned first_layout;        /* of its worker; later rounds take the next ones in turn */
    size_t rounds, summed_rounds; /* the rest came later, and count only in ratios */
    double samples[MOST_ROUNDS], cpu[MOST_ROUNDS], switches[MOST_ROUNDS], memory[MOST_ROUNDS];
    const record *replies[MOST_ROUNDS];
    estimate ns;
    double cpu_ns, context_switches;
    double bytes;              /* negative if not measured */
    const struct waits *waits; /* in a model, once it has been timed */
} cell;

typedef LIST(cell) cell_list;

typedef struct bench_case {
    const char *name;   /* "ring/100" */
    const char *family; /* "ring" */
    const char *about, *unit, *note;
    const char *memory_unit;   /* what `bytes` is per, or NULL */
    const char *expresses;     /* the thing that being able to run it shows, or NULL */
    const char *serves;        /* a need for which its fastest strategies are named, or NULL */
    unsigned needs;            /* the capabilities that it asks of a backend */
    const char *series;        /* cases that differ only in size, or NULL */
    const char *like_for_like; /* what the family's headline case leaves out, or NULL */
    double size, order;
    double least, most, large_from; /* of a pattern's sizes */
    bool is_default, is_headline, is_sweep, is_mark, warms_up, is_large, reads_file;

    words arguments; /* KEY=VALUE, added to every request */

    /* Of its input, once that has been inspected. */
    const record *inspected;
    const char *file;
    uint64_t pass;
    bool indivisible;
    double memory_for;

    program_list referees; /* the workers that know its answers, the most independent first */
    record *answers;       /* that they have given so far */
    cell_list cells;
} bench_case;

typedef LIST(bench_case) case_list;

/* A kind of program, to which some probes matter. */
typedef struct {
    const char *name, *in_words;
} situation;

typedef struct {
    const char *name, *group, *property, *advice;
    const char *capability; /* that it checks, or "all"; NULL for a hazard */
    const record *description;
    const situation *situation;
    const char *symptom; /* what goes wrong where it fails */
} probe;

typedef struct {
    probe *probe;
    strategy *backend;
    verdict verdict;
    const char *detail;
    bool breaks_claim;         /* a failure of a capability that the backend declares */
    const char *owed_to_layer; /* the part of our layer that earned this pass, or NULL */
} finding;

/* A strategy that is named for a need. */
typedef struct {
    const cell *cell;
    const char *cost, *limits, *risks;
    comparison with_leader; /* with the last pick that differs from the one before it */
} pick;

typedef struct {
    const char *need, *unit;
    const bench_case *on;
    LIST(pick) picks; /* the cheapest first */
} advice;

typedef struct {
    const bench_case *of;
    double work_ns;
    estimate ratio;
} sweep_point;

typedef LIST(strategy) strategy_list;

typedef struct run {
    options options;
    const char *build_folder; /* or the installed one */
    struct run *base;         /* the build that this one is compared with, or NULL */
    bool is_base;             /* of a comparison, and so perhaps older than the options */
    const char *mode, *started;
    record machine;
    program_list programs;
    strategy_list strategies;
    case_list cases;
    case_list patterns; /* such as ring/N, of which the options may name any size */
    LIST(probe) probes;
    struct probe_plan *probe_plan;
    LIST(finding) findings;
    struct model *model; /* NULL unless that is the command */

    strategy *against, *threads; /* the two sides of the headline ratio; either may be NULL */
    LIST(sweep_point) sweep, marks;
    double crossing_ns; /* the work per item at which the ratio is the paper's; NAN if unknown */
    words decision, picked; /* sentences: the advice, and what each pick is and lacks */
    words headline, warnings, left_out;
    LIST(advice) advice;
    LIST(table) tables;
} run;

enum { PAPER_RATIO = 12 };

const char *status_name(status s);

unsigned capabilities_named(words names);
words capability_names(unsigned capabilities);
/* What cannot be done without each. */
words lacks_of(unsigned capabilities);
bool is_kernel_thread(const strategy *s);
/* Its coroutines then do not see their resumer's. */
bool has_own_thread_locals(const strategy *s);
/* A backend whose worker can run here at full speed. */
bool can_be_timed(const strategy *s);

strategy *find_strategy(const run *r, const char *name);
/* The backend's first program of that kind, or NULL. With no backend, the build's own. */
program *find_program(const run *r, const strategy *backend, const char *kind);
bench_case *find_case(const run *r, const char *name);
/* Whether its size is the number of its memory units that are alive at once. */
bool counts_live_units(const bench_case *c);

/* The cell of that strategy, whatever its status, or NULL. `c` may be NULL. */
cell *find_cell(const bench_case *c, const char *strategy_name);
/* NULL unless that strategy was timed on that case. Either may be NULL. */
cell *timed_cell(const bench_case *c, const strategy *s);
/* From the rounds that both took part in. */
estimate cell_ratio(const cell *above, const cell *below);

table *add_table(run *r, const char *section, const char *id, const char *title);

#endif
