/* The driver's requests to workers, of docs/protocol.md. A request that goes wrong marks its cell,
   and a cell that is not OK is left alone. */
#ifndef WORKER_CALLS_H
#define WORKER_CALLS_H

#include "run.h"

/* Has the case's input checked, and learns how it divides. Bad input ends the program. */
void inspect_case(const options *o, bench_case *c);

/* Totals for the cell's count. */
typedef struct {
    double ns, cpu_ns, context_switches;
    double bytes; /* negative if not measured */
    const record *reply;
} reading;

/* Runs the cell once, after its warm-up. False unless the answers were right. */
bool take_reading(const options *o, cell *one, unsigned seed, reading *taken);

/* The command line that runs the cell once and tells a person the time. */
words once_command(const options *o, cell *one);

#endif
