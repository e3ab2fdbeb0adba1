/* What moves results, and nothing that names a host or a person. */
#ifndef MACHINE_H
#define MACHINE_H

#include "run.h"

/* Confines the driver, and so every program that it starts, to the CPUs of discover/cpus.h. A base
   build's workers and those in other languages then run on the same ones as ours. */
void move_to_chosen_cpus(run *r);

/* Fills r->machine and r->started, and warns of a set-up that distorts times. */
void describe_machine(run *r);

/* Bracket the measuring. The second warns if the run was noisy. */
void watch_noise(void);
void report_noise(run *r);

#endif
