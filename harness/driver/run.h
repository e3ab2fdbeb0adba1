/* Everything that one run knows. Each stage of the driver fills in its part. */
#ifndef RUN_H
#define RUN_H

#include "measure/stats.h"
#include "report/table.h"

#include <stdint.h>

typedef struct {
    words backends, workloads, probes, allocators; /* empty: all, or the default */
    const char *xml, *against, *base, *out;
    double threshold; /* percent */
    double timeout;   /* seconds for one process; 0: by the size of the case */
    bool quick, full;
    uint64_t count; /* for `once` */
    words operands;
} options;

typedef enum { STATUS_OK, STATUS_NA, STATUS_SKIPPED, STATUS_FAILED } status;

/* A backend or a baseline. */
typedef struct {
    const char *name, *about;
    const char *folder;   /* with its programs; NULL for a baseline */
    const char *worker;   /* NULL if it has none */
    const char *emulator; /* the command that runs its programs, or NULL. Never timed if set */
    bool baseline, native;
    bool other_abi;        /* such as 32-bit: not a choice for an ordinary program */
    unsigned capabilities; /* of coro/contract.h */
    status status;         /* not OK: none of its cells is timed */
    const char *reason;
    const char *safety; /* a short verdict, once the probes have run */
    words risks;        /* the probes that tell backends apart and that it failed */
} backend;

typedef struct {
    backend *backend;
    status status;
    const char *reason;
    uint64_t count;        /* units in a sample */
    double sample_seconds; /* that its process takes, set-up included */
    double slowdown;       /* planted by the self-check */
    size_t rounds;
    double samples[MOST_ROUNDS], cpu[MOST_ROUNDS], switches[MOST_ROUNDS], memory[MOST_ROUNDS];
    estimate ns;
    double cpu_ns, context_switches;
    double bytes; /* negative if not measured */
    const char *note;
} cell;

typedef LIST(cell) cell_list;

typedef struct {
    const char *name;   /* "ring/100" */
    const char *family; /* "ring" */
    const char *about, *unit, *note;
    const char *memory_unit; /* what `bytes` is per, or NULL */
    const char *expresses;   /* the thing that being able to run it shows, or NULL */
    const char *serves;      /* a need for which its fastest backend is recommended, or NULL */
    const char *series;      /* cases that differ only in x, or NULL */
    double x;
    unsigned flags; /* of harness/worker/case_flags.h */
    int order;
    cell_list cells;
} bench_case;

typedef struct {
    const char *name, *group, *property, *advice;
    const char *capability; /* that it checks; NULL for a hazard of the language */
} probe;

typedef struct {
    probe *probe;
    backend *backend;
    const char *verdict, *detail;
    bool breaks_claim; /* a failure of a capability that the backend declares */
} finding;

typedef struct {
    const char *need, *backend, *why, *risks;
} advice;

typedef struct {
    const char *workload;
    double work_ns;
    estimate ratio;
} sweep_point;

typedef struct {
    const char *key, *value;
} fact;

typedef struct {
    options options;
    const char *home; /* the build folder, or the installed one */
    bool is_base;     /* of a comparison, and so perhaps older than the options */
    const char *mode, *started;
    LIST(fact) machine;
    LIST(backend) backends;
    LIST(bench_case) cases;
    LIST(probe) probes;
    LIST(finding) findings;

    backend *against, *threads; /* the two sides of the headline ratio; either may be NULL */
    LIST(sweep_point) sweep, marks;
    double crossing_ns; /* the work per item at which the ratio is the paper's; NAN if unknown */
    words headline, warnings, left_out;
    LIST(advice) advice;
    LIST(table) tables;
} run;

enum { PAPER_RATIO = 12 };

const char *status_name(status s);
backend *find_backend(const run *r, const char *name);
bench_case *find_case(const run *r, const char *name);
/* NULL unless that backend was timed on that case. Either may be NULL. */
cell *timed_cell(const bench_case *c, const backend *b);
/* The cell of that backend, whatever its status, or NULL. */
cell *find_cell(const bench_case *c, const char *backend_name);
/* From the rounds that both took part in. */
estimate cell_ratio(const cell *above, const cell *below);
table *add_table(run *r, const char *section, const char *id, const char *title);
/* The command line of one of a backend's programs, behind its emulator if it has one. */
words backend_program(const backend *b, const char *program);

#endif
