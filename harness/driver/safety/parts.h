/* What the files of the safety matrix share. */
#ifndef SAFETY_PARTS_H
#define SAFETY_PARTS_H

#include "safety.h"
#include "util/remarks.h"

/* One way to run a probe: in which prober, and with which malloc. */
typedef struct {
    const char *name; /* "at -O0", "jemalloc" */
    program *prober;
    const char *preload; /* or NULL */
    const char *malloc;  /* where the prober must find that malloc comes from; NULL: anywhere */
} setting;

typedef LIST(setting) settings;

typedef struct {
    verdict verdict;
    const char *detail;
} observation;

/* A backend, with what its prober says of itself. */
typedef struct {
    strategy *backend;
    program *prober;
    description description; /* its head is NULL if the probes cannot run */
    observation otherwise;   /* of every probe, in that case */
    settings builds, allocators;
    words unloadable; /* well-known allocators that only other backends can load */
} probed_backend;

typedef LIST(probed_backend) probed_list;

/* What find_probes learnt: whom to probe in which settings, and the settings that cannot be had. */
typedef struct probe_plan {
    probed_list backends;
    size_t known_probes;                        /* chosen or not */
    remarks missing_builds, missing_allocators; /* by backend */
    words absent_allocators;                    /* well-known ones that no backend can load */
} probe_plan;

/* catalog.c: what the backend's prober says about the probe; NULL if it has no such probe. */
const record *declared(const probed_backend *s, const probe *p);

/* settings.c */
void find_builds(const run *r, probed_backend *s);
/* An allocator that was asked for and that no backend can use ends the program. */
void find_allocators(const run *r);
/* Adds to r->left_out. */
void report_missing_settings(run *r);

/* observe.c */
outcome ask_prober(const setting *how, words arguments, double seconds);
bool malloc_is_in_use(const setting *how, const record *said);
observation observe(const probed_backend *s, const probe *p, const setting *how);

/* situations.c */
/* The first, if `name` is NULL or unknown: what goes wrong there concerns every program. */
const situation *situation_named(const char *name);
/* Sets the backend's `safety` and `risks`. */
void sum_up_backend(const run *r, const probed_backend *s);
/* Adds a table with a row for each backend, and a column for each situation. */
table *add_backend_summary(run *r);

/* paper_2003.c */
void compose_2003(run *r);

#endif
