/* `corobench model`: one load, of the user's own numbers, on every strategy. See docs/model.md. */
#ifndef MODEL_H
#define MODEL_H

#include "run.h"

typedef struct {
    double tasks, least_live, most_live, work_ns, threads;
    double percent; /* of what the current strategy sustains, at which turns are to arrive */
    bool migrates;
} load;

/* What a move changes in a program. Within one kind, only the switch differs. */
typedef enum { KIND_STACKS, KIND_STACKLESS, KIND_THREADS, KIND_CEILING, KINDS } kind;

typedef struct model {
    load load;
    bench_case *of;
    cell *current;            /* what the user has now */
    strategy *probed_threads; /* the backend whose probes speak for a thread for each task */
    double began;             /* by seconds_now */
    double rate, arrivals;    /* a second, and in a round */
    cell_list picks;          /* what the verdict says to move to; none to stay */
} model;

enum { P50, P99, P999, PERCENTILES };
/* "p50", "p99" and "p999", as in replies and files. */
extern const char *const percentile_names[PERCENTILES];

/* From being ready to running, at the model's rate. */
typedef struct waits {
    double samples[PERCENTILES][MOST_ROUNDS];
    estimate ns[PERCENTILES];
    bool keeps_up; /* if not, its waits grow with the length of the run */
    double stolen; /* the share of turns that another thread took */
} waits;

/* load.c. Sets r->model from the options, on the CPUs that the run has moved to. A bad value ends
   the program. */
void read_load(run *r);
/* A guess, the same for every strategy, by which samples are sized. */
double nominal_turn_ns(const load *l);
enum { FEWEST_ARRIVALS = 1000 }; /* for a p99.9 */
const char *load_text(const load *l);
/* "20 KiB" */
const char *size_text(double bytes);

/* entrants.c. Finds who can carry the load, and what the user has now. */
void find_entrants(run *r);
/* Those that the verdict may speak of. */
strategy_list strategies_to_probe(const run *r);
/* Ends the program if what the user has now cannot be timed. */
void require_current(const run *r);
kind kind_of(const strategy *s);
/* Those that were timed, fastest first, without the variants and other ABIs. */
cell_list moves(const run *r);

/* rounds.c. The first checks that the load fits the machine, and calibrates its work. */
void inspect_load(run *r);
void choose_rate(run *r);
void measure_load(run *r);

/* tables.c */
void compose_model_tables(run *r);
/* How many times the current strategy's turns a second. */
estimate gain_of(const run *r, const cell *one);
/* "+21%", "tie" or "unclear". */
const char *gain_text(estimate gain);
const char *percent_text(double ratio);

/* decision.c and hazards.c add the verdict to r->headline. */
void compose_decision(run *r);
void compose_hazards(run *r);
/* "a, b or c" */
const char *any_of(words names);

#endif
