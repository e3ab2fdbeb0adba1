/* What the files of the safety matrix share. */
#ifndef SAFETY_PARTS_H
#define SAFETY_PARTS_H

#include "safety.h"
#include "util/process.h"

/* One way to run a probe: in which prober, and with which malloc. */
typedef struct {
    const char *name; /* "at -O0", "jemalloc" */
    const char *program;
    const char *preload; /* or NULL */
    const char *malloc;  /* where the prober must find that malloc comes from; NULL: anywhere */
    bool inlines;        /* its malloc can be inlined into the probe */
} setting;

typedef LIST(setting) settings;

/* A backend, with what its prober says of itself. */
typedef struct {
    backend *backend;
    const char *description;      /* NULL if its probes cannot run */
    const char *verdict, *reason; /* of every probe, in that case */
    settings builds, allocators;
    words unloadable; /* well-known allocators that only other backends can load */
} subject;

typedef LIST(subject) subjects;

typedef struct {
    const char *verdict, *detail;
} observation;

/* Names, such as backends', collected under what there is to say of them. */
typedef struct {
    const char *text;
    words names;
} remark;

typedef LIST(remark) remarks;

/* What find_probes learnt about one run. A comparison with BASE has two. */
typedef struct {
    const run *run;
    subjects subjects;
    remarks missing_builds, missing_allocators; /* by backend */
    words absent_allocators;                    /* well-known ones that no backend can load */
} survey;

/* safety_catalog.c */
survey *survey_of(const run *r);
/* A line of what the subject's prober says about the probe; NULL if none. */
const char *declared(const subject *s, const probe *p, const char *key);

/* safety_settings.c */
void find_builds(survey *all, subject *s);
/* An allocator that was asked for and that no backend can use ends the program. */
void find_allocators(survey *all);
/* Adds to r->left_out. */
void report_missing_allocators(run *r);

/* safety_observe.c */
outcome ask_prober(const backend *b, const setting *how, words arguments, double seconds);
bool malloc_is_in_use(const setting *how, const char *prober_output);
observation observe(const subject *s, const probe *p, const setting *how);

/* safety.c */
finding *find_finding(const run *r, const probe *p, const backend *b);

/* safety_2003.c */
void compose_2003(run *r);

/* safety_remarks.c */
void add_remark(remarks *all, const char *text, const char *name);
/* Adds each to r->left_out, where the names are backends'. */
void report_remarks(run *r, remarks missing);

#endif
