/* Findings in words, for a terminal or as JSON. */
#ifndef REPORT_H
#define REPORT_H

#include "program.h"

typedef struct {
    const file *file;
    uint64_t address;
    source_line source;
    const char *function; /* the source's, which may have been inlined */
} place;

typedef struct {
    const char *kind; /* origin, call, switch or use */
    place place;
    const char *text;
} note;

typedef struct {
    const finding *of;
    const char *tag, *text, *cure;
    bool needs_move; /* it is harmless if coroutines stay on their threads */
    place place;
    LIST(note) notes;
    bool is_ignored;
} warning;

typedef LIST(warning) warnings;

/* In order of place. Copies of one source line, as from inlining, give one warning. */
warnings compose_warnings(program *p);
/* Returns whether the name matched any. */
bool ignore_warnings(warnings all, const char *name);
/* file:line, or else the binary's name and the address. */
const char *place_text(place at);

/* 0, 1 or 2. */
int exit_status(const program *p, warnings all);
void print_text(const program *p, warnings all);
void print_json(const program *p, warnings all);

#endif
