/* The forms that a finished run takes. docs/results-format.md describes the files. */
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include "run.h"

/* screen.c. The first leaves room in 80 lines for saying where the run was written. */
void print_one_screen(const run *r, FILE *to);
/* Ends with the findings, and shortens nothing. */
void print_whole_answer(const run *r, FILE *to);
void print_all(const run *r, FILE *to);
/* markdown.c */
void write_markdown(const run *r, FILE *to);
/* results_json.c */
void write_results_json(const run *r, FILE *to);
/* exports.c */
void write_csv(const run *r, FILE *to);
void write_google_benchmark(const run *r, FILE *to);

#endif
