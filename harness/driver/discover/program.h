/* A worker, a prober or a conformance suite, and how it is run. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "util/process.h"
#include "util/record.h"

typedef struct {
    const char *name; /* for the report: without the user's folders */
    const char *path;
    const char *backend;  /* that it is built for, or NULL */
    const char *emulator; /* the command that runs it, or NULL */
    const record *built;  /* its record in the manifest; NULL if it is from outside the build */
    double word_bits;     /* of a worker's answers */
    unsigned layouts;    /* of a worker: how many copies of it have their code laid out otherwise */
    const char *subject; /* the one workload that a worker is to describe, or NULL */
    bool is_from_0_1;
    bool has_run;
} program;

typedef LIST(program) program_list;

/* `request.argv` holds only the arguments. */
outcome run_program(program *p, command request);

enum { MOST_LAYOUTS = 64 };
unsigned count_layouts(const program *worker);
/* The same worker, in the layout of that number. They count from 0. */
program *in_layout(const program *worker, unsigned number);

enum { DESCRIBE_SECONDS = 30 };

typedef struct {
    const record *head; /* what it says of itself */
    records records;
    const char *trouble; /* NULL if it ran and speaks the protocol */
} description;

/* A program that rejects what was linked into it ends the run, with its reason. */
description describe_program(program *p);

#endif
